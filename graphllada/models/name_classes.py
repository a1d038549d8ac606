"""What a text needs to know of a name: whether it is a person, whether it is plural, and its article.

A linear probe reads that off a backbone's embeddings of the name. train/name_classes.py fits it to the corpus's names.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from safetensors.numpy import load_file

from graphllada.models.storage.shipped import NAME_CLASSES

if TYPE_CHECKING:  # A dry run counts shapes without importing torch.
    from graphllada.models.graph_model import GraphModel

TRAITS = ("person", "plural", "the", "a")
# A missing "the" reads better than a wrong one.
_LEAST_LOGITS = np.array([0.0, 0.5, 0.5, 0.0])
_MOST_TOKENS = 16
_ROWS_AT_ONCE = 4096


class NameClass(NamedTuple):
    person: bool = False
    plural: bool = False
    the: bool = False
    a: bool = False


def probe_file(backbone: str) -> Path:
    return NAME_CLASSES / f"{backbone.replace('/', '--')}.safetensors"


def features(table: np.ndarray, tokens: Sequence[int]) -> np.ndarray:
    """`[3, width]`: the rows of the name's first token, of its last, and the mean of all."""
    rows = table[list(tokens[:_MOST_TOKENS]) or [0]]
    return np.stack([rows[0], rows[-1], rows.mean(0)])


def name_classifier(model: "GraphModel") -> Callable[[str], NameClass]:
    """With a backbone that has no probe, every name is a singular thing with no article."""
    if model.settings.family_name != "llada" or not (path := probe_file(model.settings.backbone)).is_file():
        return lambda name: NameClass()
    probe = load_file(path)
    # Each token's share of every logit, in float64 so that no machine's order of summing turns a class.
    weight, parts = probe["weight"].astype(np.float64), model.embeddings.weight.detach().split(_ROWS_AT_ONCE)
    table = np.concatenate([part.cpu().double().numpy() @ weight for part in parts])

    def class_of(name: str) -> NameClass:
        shares = features(table, model.prompter.name_tokens(name)).reshape(3, 3, len(TRAITS))
        return NameClass(*(shares.trace() + probe["bias"] > _LEAST_LOGITS).tolist())

    return class_of
