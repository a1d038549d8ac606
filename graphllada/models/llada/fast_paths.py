"""What makes a pass of Graph-LLaDA cheaper in decoding: merged LoRA, int8, and fewer words to choose from."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn
from torch_geometric.nn import Linear as GraphLinear

from graphllada.graphs.clauses import relation_words
from graphllada.graphs.names import plain_triple
from graphllada.models.backbones.kernels import (
    Int8Kernel,
    Kernel,
    float_kernel,
    has_int8,
    is_plain,
    merged_weight,
    wide_kernel,
)
from graphllada.models.backbones.mapped import release_pages
from graphllada.models.llada.network import LLaDANetwork
from graphllada.models.llada.word_families import WordFamilies
from graphllada.models.sequences.layout import Layout
from graphllada.models.sequences.prompts import Prompt
from graphllada.models.sequences.vocabulary import IMPOSSIBLE

# Merging copies the weights. Beside more than this many, the copy is dear and LoRA's own work is slight.
_MOST_MERGED = 500_000_000
_TYPICAL_FACTS = (("River Avon", "length", "96 km"), ("River Avon", "named after", "Mary O'Neill"))
_TYPICAL_TEXT = " The river, which is 96 km long, was named after a writer. It flows into the sea."


@dataclass(frozen=True)
class RareWords:
    """The tokens beyond the shortlist that a batch may write."""

    tokens: Tensor
    allowed: Tensor
    """`[batch, tokens]`"""
    head: Kernel
    """Gives their logits."""


class FastPaths:
    """Made from the model's weights as they are, so it is stale once they are trained further."""

    def __init__(self, model: LLaDANetwork, merge: bool, int8: bool, shortlist: int) -> None:
        network: Any = model.backbone.network
        self._vocabulary, self._head = model.vocabulary, network.get_output_embeddings()
        size = self._vocabulary.size
        self._shortlist: set[int] = set()
        if 0 < shortlist < size and is_plain(self._head):
            self._shortlist = {*range(shortlist), *model.taught_tokens} & {*range(size)}
        self._families = WordFamilies(model.backbone, {*range(size)} - self._shortlist if self._shortlist else ())
        self._kept = torch.tensor(sorted(self._shortlist), device=model.device) if self._shortlist else slice(None)
        layers = [layer for layer in network.modules() if isinstance(layer, LoraLinear) and is_plain(layer)]
        int8 = int8 and is_plain(self._head)
        self._kernels: dict[nn.Module, Kernel] = {}
        self.int8 = int8 and has_int8(model.device) and model.backbone.takes_cache and bool(layers)
        """Rounding to eight bits magnifies a difference in the last bit, so the graph's layers work in float64."""
        if self.int8:
            peaks = _typical_peaks(model, [*layers, self._head])
            self._kernels = {layer: Int8Kernel(merged_weight(layer), layer.bias, peaks[layer]) for layer in layers}
            self._kernels[self._head] = Int8Kernel(*self._head_rows(self._kept), peaks[self._head])
            own: list[Any] = [] if model.graph is None else list(model.graph.modules())
            linear = (layer for layer in own if isinstance(layer, nn.Linear | GraphLinear))
            self._kernels |= {layer: wide_kernel(layer.weight, layer.bias) for layer in linear}
            release_pages([layer.weight for layer in layers])
            return
        is_small = sum(layer.weight.numel() for layer in layers) <= _MOST_MERGED
        if merge and is_small and all(layer.weight.dtype == torch.float32 for layer in layers):
            self._kernels = {layer: float_kernel(merged_weight(layer), layer.bias) for layer in layers}
        if self._shortlist:
            self._kernels[self._head] = float_kernel(*self._head_rows(self._kept))

    @property
    def words(self) -> int:
        """How many get a logit at every position."""
        return len(self._shortlist) or self._vocabulary.size

    def rare_words(self, prompts: Sequence[Prompt]) -> RareWords | None:
        """A row may always end, repeat any token of its own prompt or template, and inflect its relations' words."""
        if not self._shortlist:
            return None
        vocabulary = self._vocabulary
        own = [{*prompt.tokens, *prompt.given, *prompt.template_tokens, *vocabulary.structural} for prompt in prompts]
        for tokens, prompt in zip(own, prompts, strict=True):
            tokens.update(*(self._families.of(relation_words(triple)) for triple in prompt.triples))
        rare = sorted(token for token in set().union(*own) - self._shortlist if 0 <= token < vocabulary.size)
        allowed = [[token in tokens for token in rare] for tokens in own]
        device = self._head.weight.device
        ids = torch.tensor(rare, device=device).long()
        return RareWords(ids, torch.tensor(allowed, device=device).bool(), float_kernel(*self._head_rows(ids)))

    def kernels(self, rare: RareWords | None = None, rows: Tensor | None = None) -> dict[nn.Module, Kernel]:
        """`rows` has the batch row of each position that gets logits."""
        if rare is None or rows is None:
            return self._kernels

        def head(states: Tensor) -> Tensor:
            logits = states.new_full((*states.shape[:-1], self._vocabulary.size), IMPOSSIBLE)
            logits[..., self._kept] = self._kernels[self._head](states)
            logits[..., rare.tokens] = rare.head(states).masked_fill(~rare.allowed[rows], IMPOSSIBLE)
            return logits

        return self._kernels | {self._head: head}

    def _head_rows(self, rows: slice | Tensor) -> tuple[Tensor, Tensor | None]:
        return self._head.weight[rows], None if self._head.bias is None else self._head.bias[rows]


def _typical_peaks(model: LLaDANetwork, layers: Sequence[nn.Module]) -> dict[nn.Module, Tensor]:
    """The largest size of each layer's input features, in a pass over a fixed, half-masked text."""
    prompt = model.prompter.prompt([plain_triple(*fact) for fact in _TYPICAL_FACTS])
    text = model.prompter.encode(_TYPICAL_TEXT)[: model.prompter.room(prompt)]
    cells = [(token if index % 2 else model.vocabulary.mask, index, 0) for index, token in enumerate(text)]
    layout, peaks = Layout.stack([prompt.cells() + cells], model.device), {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].float().abs().flatten(end_dim=-2).amax(0)

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(note))
        model(layout, layout.tokens == model.vocabulary.mask, model.encode([prompt]))
    return peaks
