"""What Graph-LLaDA needs of a language model."""

from collections.abc import Sequence
from typing import Protocol

from torch import Tensor, nn

from graphllada.models.backbones.cache import CacheView
from graphllada.models.vocabulary import Vocabulary


class Backbone(Protocol):
    network: nn.Module
    """The transformers model, which LoRA is added to in place."""
    vocabulary: Vocabulary
    embeddings: nn.Embedding
    heads: int
    max_positions: int
    opening: Sequence[int]
    """Tokens before the triples of a prompt."""
    closing: Sequence[int]
    """Tokens between the triples and the answer."""

    def encode(self, text: str) -> list[int]:
        """Tokens of plain text: "<mask>" in a name is spelled, never special."""

    def decode(self, tokens: Sequence[int]) -> str: ...

    def run(
        self, inputs: Tensor, positions: Tensor, attends: Tensor, chosen: Tensor, cache: CacheView | None
    ) -> tuple[Tensor, Tensor]:
        """Hidden states `[batch, length, width]`, and logits `[chosen, vocabulary]`.

        inputs: `[batch, length, width]`. positions, chosen: `[batch, length]`.
        attends: `[batch, heads or 1, length, keys]`.
        """
