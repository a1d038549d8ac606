"""Named trade-offs between speed and quality."""

from typing import Any, get_args

from graphllada.errors import InputError
from graphllada.settings import DecodingSettings, ModelSettings, Preset, override

_EXACT = {"int8": False, "shortlist": 0, "threshold": 0.0, "refresh": 1, "drafts": 1}
_CHEAP_PASSES = _EXACT | {"int8": True, "shortlist": 12_000}
# Chosen on the default model by eval/choose_shortcuts.py. Under full attention a pass is dear, so these save passes.
_PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "blocks": {
        "best": _EXACT | {"block": 1, "retries": 2, "drafts": 4, "draft_floor": 0.3},
        "balanced": _CHEAP_PASSES | {"block": 1, "retries": 2, "drafts": 2, "draft_floor": 0.85},
        "fast": _CHEAP_PASSES | {"block": 1, "retries": 0},
    },
    "full": {
        "best": _EXACT,
        "balanced": _EXACT | {"threshold": 0.9},
        "fast": _EXACT | {"threshold": 0.9, "refresh": 8},
    },
}


def decoding_for(
    model: ModelSettings, defaults: DecodingSettings, preset: Preset | None = None, **changes: Any
) -> DecodingSettings:
    """The model's defaults, under the preset, under the changes. A Tracformer has nothing for a preset to trade."""
    if preset is not None and preset not in get_args(Preset):
        raise InputError(f"wrong setting: preset: there is no {preset!r}. Choose from {', '.join(get_args(Preset))}.")
    if preset and not model.tracformer:
        defaults = override(defaults, **_PRESETS[model.attention][preset])
    return override(defaults, **changes)
