"""Claiming the folder that a model is saved or trained into."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from graphllada.errors import InputError
from graphllada.files.claims import Unnamed, claim
from graphllada.models.storage.card import CARD
from graphllada.models.storage.config import CONFIG

CHECKPOINT = "checkpoint.safetensors"
_SIGNS_OF_OURS = (CONFIG, "baseline.json", CHECKPOINT)
_SIGNS_OF_A_MODEL = (*_SIGNS_OF_OURS, "config.json", "graph.safetensors", "adapter/adapter_model.safetensors")
_OUR_FILES = (
    CONFIG, CHECKPOINT, "graph.safetensors", "adapter/adapter_model.safetensors", "adapter/adapter_config.json",
    "relations.json", "taught-tokens.json", "trained-on.json", "tracformer.safetensors", "tokenizer.json",
    "forms.json",
)  # fmt: skip
BASELINE_FILES = (
    "baseline.json", CHECKPOINT, "trained-on.json", "config.json", "generation_config.json", "model.safetensors",
    "tokenizer.json", "tokenizer_config.json", "chat_template.jinja",
)  # fmt: skip
# A user may have put a file of one of these names beside a model that lacks it.
_SIGNATURES = {"history.json": rb'^\{\s*"best_step":'}
_SIGNATURES |= dict.fromkeys(("left-out.jsonl", "doubted.jsonl"), rb'^\{"source": ')
_NEVER = rb"(?!)"


def claim_folder(
    folder: Path, overwrite: bool, advice: str, reads: Iterable[Path | None] = (), names: Sequence[str] = _OUR_FILES
) -> AbstractContextManager[None]:
    """`overwrite` lets a model, a run or a README be replaced, and no other file."""
    for name in () if overwrite else (*_SIGNS_OF_A_MODEL, CARD):
        if (folder / name).exists():
            held = f"a {CARD}" if name == CARD else "a model or a run"
            raise InputError(f"{folder}: already holds {held}. Choose another folder, {advice}.")
    is_ours = any((folder / name).exists() for name in _SIGNS_OF_OURS)
    signatures = dict.fromkeys(names, None if is_ours else _NEVER) | _SIGNATURES | {CARD: None}
    return claim(reads, unnamed=[Unnamed(folder / name, own) for name, own in signatures.items()], folder=folder)
