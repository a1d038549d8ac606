"""From a model's defaults and what the user asks for to the settings of a run."""

from collections.abc import Collection
from typing import Any, get_args

from graphllada.errors import InputError
from graphllada.settings import DecodingSettings, ModelSettings, Preset, override

# The widest that the shipped models were often trained on.
WIDER_BLOCK = 4
_EXACT = {"int8": False, "shortlist": 0, "threshold": 0.0, "refresh": 1, "drafts": 1}
_CHEAP_PASSES = _EXACT | {"int8": True, "shortlist": 12_000}
# Chosen by eval/settings/choose_presets.py. Under full attention a pass is dear, so these save passes.
_PRESETS: dict[tuple[str, str], dict[str, dict[str, Any]]] = {
    ("llada", "blocks"): {
        "best": _EXACT | {"block": 1, "retries": 2, "drafts": 4, "draft_floor": 0.3},
        "balanced": _CHEAP_PASSES | {"block": 1, "retries": 2, "drafts": 2, "draft_floor": 0.85},
        "fast": _CHEAP_PASSES | {"block": 1, "retries": 0},
    },
    ("llada", "full"): {
        "best": _EXACT,
        "balanced": _EXACT | {"threshold": 0.9},
        "fast": _EXACT | {"threshold": 0.9, "refresh": 8},
    },
}


def decoding_for(
    model: ModelSettings, defaults: DecodingSettings, preset: Preset | None = None, **changes: Any
) -> DecodingSettings:
    """The model's defaults, under the preset, under the changes. An order or a λ widens blocks of one."""
    if preset is not None and preset not in get_args(Preset):
        raise InputError(f"wrong setting: preset: there is no {preset!r}. Choose from {', '.join(get_args(Preset))}.")
    if preset and (presets := _PRESETS.get((model.family_name, model.attention))):
        defaults = override(defaults, **presets[preset])
    if defaults.block == 1 and any(changes.get(name) is not None for name in ("order", "lambda_")):
        defaults = override(defaults, block=WIDER_BLOCK)
    return override(defaults, **changes)


def idle_settings(model: ModelSettings, settings: DecodingSettings, asked: Collection[str]) -> dict[str, str]:
    """Those of the `asked` that cannot take effect beside the others, each with the reason."""
    one_at_a_time = settings.generation == "car" or (settings.block == 1 and not settings.template)
    in_order = "car fills one position at a time" if settings.generation == "car" else "a block is one position"
    is_random = settings.temperature or settings.order == "random"
    rules = [
        ("preset", (model.family_name, model.attention) not in _PRESETS, "this family of models has no presets"),
        ("order lambda_ steps threshold", one_at_a_time, in_order),
        ("block", settings.generation == "car", in_order),
        ("block threshold", settings.template, "a template is one block, filled a position at a time"),
        ("lambda_", settings.order != "confidence" and not settings.threshold, "it scales the order by confidence"),
        ("seed", not is_random, "nothing is random without a temperature or the random order"),
        (
            "coverage literal check_relations strict_rdf guess_kinds reuse",
            not model.node_tokens,
            "this model spells its names",
        ),
        ("plan drafts draft_floor length_reward", not model.planner, "this model has no planner"),
        ("drafts draft_floor length_reward", not settings.plan, "drafts differ in their plans, and plan is off"),
        ("draft_floor length_reward", settings.drafts == 1, "there is only one draft"),
        ("strict_rdf", not settings.checks_relations, "check_relations is off"),
        ("repairs guess_kinds", not settings.repair, "repair is off"),
        ("dates", settings.dates == "learned" and not settings.forms, "forms is off"),
        ("rewrite", not settings.guard, "the guard is off"),
        ("least_score", not (settings.check and settings.rewrites), "check or rewrite is off"),
        ("verifier", not settings.verify, "verify is off"),
    ]
    return {name: reason for names, idle, reason in reversed(rules) if idle for name in names.split() if name in asked}
