"""The decoding loop: predict every masked position of a block, commit the first few in some order, and repeat."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from graphllada.decoding.blanks import Blanks
from graphllada.decoding.constraints import Constraint
from graphllada.decoding.orders import Proposals, by_confidence
from graphllada.models.protocols import Denoiser
from graphllada.models.sequences.prompts import Prompt, starting_canvas
from graphllada.models.sequences.vocabulary import Vocabulary
from graphllada.registries import ORDERS
from graphllada.settings.decoding import LoopSettings

GIVEN = -1
"""The step of a token that a template fixes."""


@dataclass(frozen=True)
class Decoded:
    """A canvas up to and including its first end token, or all of it if the text did not fit."""

    tokens: list[int]
    steps: list[int]
    """The step, from 0, at which each position was committed."""
    confidences: list[float]
    """The model's probability for each token at that step, before λ."""
    ended: bool


@torch.no_grad()  # Tensors made in inference mode could not be used again by FSDP, which trains on between evaluations.
def decode(
    model: Denoiser[Any], prompts: Sequence[Prompt], settings: LoopSettings, constraints: Sequence[Constraint] = ()
) -> list[Decoded]:
    """Each row has its own canvas length, step count and random numbers, so its batch never changes it.

    Either every prompt has a template or none has. CAR is blocks of one position.
    """
    vocabulary, order = model.vocabulary, ORDERS[settings.order]
    lengths = torch.tensor([prompt.canvas for prompt in prompts], device=model.device)
    index = torch.arange(int(lengths.max()), device=model.device)
    canvas, blanks = starting_canvas(prompts, vocabulary, model.device), Blanks(prompts, vocabulary, model.device)
    steps, confidences = torch.full_like(canvas, GIVEN), torch.ones_like(canvas, dtype=torch.float32)
    clock = torch.zeros_like(lengths)
    generators = [row_generator(prompt, settings.seed) for prompt in prompts]
    state = model.prepare(prompts)
    unguided = model.prepare(prompts, hidden=True) if settings.guidance else None

    # A template's constraint counts its free positions, so they go one at a time.
    threshold = 0 if prompts[0].given else settings.threshold
    size = 1 if settings.generation == "car" else len(index) if prompts[0].given else settings.block or len(index)
    for start in range(0, len(index), size):
        block, in_block = slice(start, start + size), (start <= index) & (index < start + size)
        steps_left = settings.steps // -(-lengths // size) if settings.steps else torch.full_like(lengths, size)
        while (chosen := blanks.ready(_unfinished(canvas, vocabulary)) & in_block).any():
            logits = model.logits(state, canvas, chosen, block)
            if unguided is not None:
                unconditional = model.logits(unguided, canvas, chosen, block)
                logits = unconditional + (settings.guidance + 1) * (logits - unconditional)

            masks = chosen.sum(1)
            draws = [_uniform(*pair) for pair in zip(masks.tolist(), generators, strict=True)]
            noise = torch.cat(draws).to(logits.device)
            banned = [constraint.banned(canvas, chosen, logits.size(1)) for constraint in constraints]
            tokens, confidence, overruled = _propose(
                logits, blanks.possible(logits, chosen), banned, settings.temperature, noise[:, 0]
            )
            positions = index.expand_as(canvas)[chosen]
            structural = torch.isin(tokens, tokens.new_tensor(vocabulary.structural))
            priority = order(
                proposals := Proposals(tokens, confidence, positions, noise[:, 1], structural, settings.lambda_)
            )
            # Rounding up gives the remainder to the first steps, as LLaDA's sampler does.
            quota = -(-masks // steps_left.clamp(min=1))
            commit = _first(priority, overruled, chosen, quota)
            if threshold:
                commit[chosen] |= _sure(proposals, threshold, chosen, commit) & ~overruled

            taken = commit[chosen]
            canvas[commit], confidences[commit] = tokens[taken], confidence[taken].float()
            closed = blanks.closed(canvas)
            canvas[closed] = vocabulary.filler
            steps[commit | closed] = clock[:, None].expand_as(canvas)[commit | closed]
            clock += masks > 0
            steps_left = steps_left - 1

    rows = zip(canvas.tolist(), steps.tolist(), confidences.tolist(), prompts, strict=True)
    return [_trimmed(*row, vocabulary) for row in rows]


def _unfinished(canvas: Tensor, vocabulary: Vocabulary) -> Tensor:
    """The masked positions of rows that still have one before their first end token."""
    masked = canvas == vocabulary.mask
    before_end = torch.isin(canvas, canvas.new_tensor(vocabulary.ends)).cumsum(1) == 0
    return masked & (masked & before_end).any(1, keepdim=True)


def _propose(
    logits: Tensor, allowed: Tensor, banned: Sequence[Tensor], temperature: float, noise: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The token for each position, its probability, and whether a constraint overruled the model's favourite."""
    tokens = _favourites(allowed)
    overruled = torch.zeros_like(tokens, dtype=torch.bool)
    for ban in banned:
        overruled |= ban.gather(1, tokens)
    # Each sweep of the vocabulary is dear, and a ban seldom touches a favourite.
    rows = slice(None) if temperature else overruled[:, 0]
    allowed = allowed[rows]
    for ban in banned:
        allowed.masked_fill_(ban[rows], -torch.inf)
    if temperature:
        # One draw against the cumulative distribution: unlike Gumbel noise, it ignores the batch's widest row.
        cumulative = (allowed.double() / temperature).softmax(1).cumsum(1)
        tokens = torch.searchsorted(cumulative, noise[:, None] * cumulative[:, -1:], right=True)
    else:
        tokens[rows] = _favourites(allowed)
    log_confidence = logits.float().log_softmax(1).gather(1, tokens)[:, 0].double()
    return tokens[:, 0], log_confidence.exp(), overruled[:, 0]


def _favourites(logits: Tensor) -> Tensor:
    """`[rows, 1]`. On a CPU, NumPy's argmax is several times as quick as PyTorch's."""
    return (torch.from_numpy(logits.numpy().argmax(1)) if logits.is_cpu else logits.argmax(1))[:, None]


def _first(priority: Tensor, overruled: Tensor, chosen: Tensor, quota: Tensor) -> Tensor:
    """`[batch, canvas]`: each row's `quota` positions of highest priority.

    An overruled position waits, since other commits may lift its ban. If all wait, the leftmost goes alone.
    """
    ranked = torch.full_like(chosen, -2, dtype=torch.float64)
    ranked[chosen] = priority.double().masked_fill(overruled, -1)
    rank = ranked.argsort(dim=1, descending=True, stable=True).argsort(dim=1)
    return chosen & ((rank == 0) | ((rank < quota[:, None]) & (ranked >= 0)))


def _sure(proposals: Proposals, threshold: float, chosen: Tensor, first: Tensor) -> Tensor:
    """`[chosen]`: the positions at the threshold after λ, or without λ once a structural token is among a row's first.

    Else a λ below the threshold would take a pass for each of the end tokens that fill a canvas.
    """
    structural = torch.zeros_like(chosen).masked_scatter(chosen, proposals.structural)
    is_due = (structural & first).any(1, keepdim=True).expand_as(chosen)[chosen]
    return torch.where(is_due, proposals.confidence, by_confidence(proposals)) >= threshold


def row_generator(prompt: Prompt, seed: int) -> torch.Generator:
    digest = hashlib.sha256(repr((seed, prompt.tokens)).encode()).digest()
    return torch.Generator().manual_seed(int.from_bytes(digest[:7]))


def _uniform(count: int, generator: torch.Generator) -> Tensor:
    return torch.rand(count, 2, generator=generator, dtype=torch.float64)


def _trimmed(
    tokens: list[int], steps: list[int], confidences: list[float], prompt: Prompt, vocabulary: Vocabulary
) -> Decoded:
    end = next((index + 1 for index, token in enumerate(tokens) if token in vocabulary.ends), None)
    length = end or prompt.canvas
    return Decoded(tokens[:length], steps[:length], confidences[:length], ended=end is not None)
