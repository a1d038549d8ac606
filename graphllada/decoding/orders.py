"""Which positions are committed first. An order ranks positions, and never changes the token that one gets."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from graphllada.models.vocabulary import Vocabulary
from graphllada.settings import DecodingSettings


@dataclass(frozen=True)
class Proposals:
    """What a step would commit at each masked position. Every tensor is `[chosen]`."""

    tokens: Tensor
    confidence: Tensor
    index: Tensor
    noise: Tensor
    """Uniform, from the row's own generator."""


CommitOrder = Callable[[Proposals], Tensor]
"""Gives each proposal a priority in [0, 1]."""


@dataclass(frozen=True)
class ByConfidence:
    """cᵢ = p(x̂ᵢ) · (λ if x̂ᵢ is structural, else 1)."""

    lambda_: float
    structural: tuple[int, ...]

    def __call__(self, proposals: Proposals) -> Tensor:
        is_structural = torch.isin(proposals.tokens, proposals.tokens.new_tensor(self.structural))
        return torch.where(is_structural, self.lambda_ * proposals.confidence, proposals.confidence)


def left_to_right(proposals: Proposals) -> Tensor:
    return 1 / (1 + proposals.index.double())


def at_random(proposals: Proposals) -> Tensor:
    return proposals.noise


def commit_order(settings: DecodingSettings, vocabulary: Vocabulary) -> CommitOrder:
    orders: dict[str, CommitOrder] = {
        "confidence": ByConfidence(settings.lambda_, vocabulary.structural),
        "left-to-right": left_to_right,
        "random": at_random,
    }
    return orders[settings.order]
