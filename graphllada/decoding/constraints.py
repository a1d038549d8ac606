"""Tokens that a position may not take, given the rest of its canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from graphllada.models.prompts import Prompt
from graphllada.models.vocabulary import Vocabulary


@dataclass(frozen=True)
class Coverage:
    """No end token until every required node is in the text, nor at a place that would cut one off.

    A name counts only in a sentence that has a word, so appending bare names cannot satisfy it.
    """

    prompts: Sequence[Prompt]
    vocabulary: Vocabulary
    is_word: Callable[[int], bool]

    def banned(self, canvas: Tensor, chosen: Tensor, width: int) -> Tensor:
        rows, index = chosen.nonzero(as_tuple=True)
        earliest_end = {row: self._earliest_end(canvas[row].tolist(), row) for row in rows.unique().tolist()}
        too_early = index < index.new_tensor([earliest_end[row] for row in rows.tolist()])
        banned = torch.zeros(len(rows), width, dtype=torch.bool, device=canvas.device)
        banned[:, list(self.vocabulary.ends)] = too_early[:, None]
        return banned

    def _earliest_end(self, tokens: list[int], row: int) -> int:
        missing = set(self.prompts[row].required)
        pending: set[int] = set()
        has_word = False
        for index, token in enumerate(tokens):
            if not missing:
                return index
            if token in self.vocabulary.full_stops:
                pending, has_word = set(), False
            elif token in missing:
                pending.add(token)
            elif 0 <= token < self.vocabulary.size and token != self.vocabulary.mask:
                has_word = has_word or self.is_word(token)
            if has_word:
                missing -= pending
        return len(tokens)
