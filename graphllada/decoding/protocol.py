"""What the decoding loop needs of a model."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import torch
from torch import Tensor

from graphllada.models.prompts import Prompt
from graphllada.models.vocabulary import Vocabulary

State = TypeVar("State")


class Denoiser(Protocol[State]):
    vocabulary: Vocabulary
    device: torch.device

    def prepare(self, prompts: Sequence[Prompt], hidden: bool = False) -> State:
        """Whatever can be computed once for a batch. `hidden` masks the prompts, for guidance."""

    def logits(self, state: State, canvas: Tensor, chosen: Tensor, block: slice) -> Tensor:
        """`[chosen, vocabulary]` in row-major order. canvas, chosen: `[batch, canvas]`.

        Chosen positions lie in `block`, and everything before it is final.
        """


class Constraint(Protocol):
    def banned(self, canvas: Tensor, chosen: Tensor, width: int) -> Tensor:
        """`[chosen, width]`: the tokens that each chosen position may not take now."""
