"""Reading texts against their facts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import torch
from peft.tuners.lora import Linear as LoraLinear
from torch import Tensor, nn

from graphllada.english.sentences import Span
from graphllada.graphs.names import plain_triple
from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.models.backbones.kernels import (
    Int8Kernel,
    Kernel,
    float_kernel,
    has_int8,
    merged_weight,
    wide_kernel,
)
from graphllada.models.backbones.mapped import release_pages
from graphllada.models.checker.disguise import disguised, sure_mentions
from graphllada.models.checker.network import VERDICTS, CheckerNetwork, Question
from graphllada.models.checker.storage import load_network
from graphllada.models.checker.windows import windows_of
from graphllada.models.storage.shipped import CHECKER

_CLAIMS_AT_ONCE = 10
_TOKENS_AT_ONCE = 2048
_LENGTH_STEP = 8
_TYPICAL_FACTS = (("River Avon", "length", "96 km"), ("River Avon", "named after", "Mary O'Neill"))
_TYPICAL_TEXT = "The River Avon, which is 96 km long, was named after a writer. It flows into the sea."


class Case(NamedTuple):
    text: str
    triples: Sequence[Triple]
    mentions: Sequence[Mention] | None = None
    """By default they are looked for."""


class Finding(NamedTuple):
    score: float
    """The probability that the fact is stated."""
    otherwise: str
    """The likelier of "missing" and "contradicted"."""
    sentence: Span


@dataclass(frozen=True)
class Reading:
    facts: list[Finding]
    words: dict[Span, float]
    """For each word, the probability that the facts account for it."""

    @property
    def score(self) -> float:
        return min([*(fact.score for fact in self.facts), *self.words.values()], default=0.0)

    def additions(self, threshold: float) -> list[tuple[Span, float]]:
        """Each run of words that are below it, with its lowest probability."""
        runs = (list(run) for is_low, run in groupby(sorted(self.words), lambda w: self.words[w] < threshold) if is_low)
        return [((run[0][0], run[-1][1]), min(self.words[word] for word in run)) for run in runs]


class _Asked(NamedTuple):
    case: int
    window: Span
    evidence: list[tuple[int, Span]]
    question: Question


class Checker:
    def __init__(self, folder: Path, device: torch.device | str = "cpu") -> None:
        self._network, config = load_network(folder, device)
        self.threshold, self._lock = config.threshold, Lock()
        for layer, kernel in _kernels(self._network, torch.device(device)).items():
            vars(layer)["forward"] = kernel

    def read(self, cases: Sequence[Case | tuple[str, Sequence[Triple], None]]) -> list[Reading]:
        """A case's reading does not depend on the others."""
        with self._lock:
            return self._read([Case(*own) for own in cases])

    def _read(self, cases: Sequence[Case]) -> list[Reading]:
        asked = [own for number, case in enumerate(cases) for own in self._questions(number, case)]
        facts = [[Finding(0.0, "missing", (0, 0))] * len(case.triples) for case in cases]
        tokens = [dict[Span, float]() for _ in cases]
        for (case, window, evidence, question), (verdicts, added) in zip(asked, self._answers(asked), strict=True):
            for (number, sentence), own, fits in zip(evidence, verdicts, question.fits, strict=True):
                contradicted, stated, missing = own
                best = facts[case][number]
                if fits and stated > best.score:
                    best = best._replace(score=stated, sentence=sentence if stated >= self.threshold else best.sentence)
                if fits and contradicted > max(stated, missing) and best.score < self.threshold:
                    best = best._replace(otherwise=VERDICTS[0], sentence=sentence)
                facts[case][number] = best if best.sentence != (0, 0) else best._replace(sentence=sentence)
            for span, probability in zip(question.spans, added, strict=False):
                if window[0] <= span[0] < span[1]:  # A word is accounted for if any group of facts does so.
                    tokens[case][span] = max(tokens[case].get(span, 0.0), 1 - probability)
        return [Reading(own, _by_word(case.text, found)) for case, own, found in zip(cases, facts, tokens, strict=True)]

    def _questions(self, number: int, case: Case) -> Iterator[_Asked]:
        text, triples, mentions = case
        mentions = sure_mentions(triples, text) if mentions is None else mentions
        for window in windows_of(text, mentions, triples) if text.strip() else ():
            stretches, evidence = [*window.context, window.span], list(window.evidence.items())
            near = [own for own in mentions if any(start <= own.start < end for start, end in stretches)]
            for start in range(0, max(1, len(evidence)), _CLAIMS_AT_ONCE):
                group = evidence[start : start + _CLAIMS_AT_ONCE]
                hidden = disguised(text, stretches, near, [triples[own] for own, _ in group])
                yield from (_Asked(number, window.span, group, own) for own in self._network.questions(hidden))

    @torch.no_grad()
    def _answers(self, asked: Sequence[_Asked]) -> list[tuple[list[list[float]], list[float]]]:
        """A question's own length decides its padding, since rounding magnifies a change in the last bit."""
        by_length, answers = defaultdict[int, list[int]](list), {}
        for number, own in enumerate(asked):
            by_length[-(-len(own.question.tokens) // _LENGTH_STEP) * _LENGTH_STEP].append(number)
        for length, numbers in by_length.items():
            size = max(1, _TOKENS_AT_ONCE // length)
            for batch in (numbers[start : start + size] for start in range(0, len(numbers), size)):
                questions = [asked[number].question for number in batch]
                verdicts, additions = self._network(questions, length)
                own_verdicts = verdicts.double().softmax(-1).split([len(own.fits) for own in questions])
                for number, own, added in zip(batch, own_verdicts, additions.double().sigmoid(), strict=True):
                    answers[number] = own.round(decimals=4).tolist(), added.round(decimals=4).tolist()
        return [answers[number] for number in range(len(asked))]


@cache
def shipped_checker(device: torch.device) -> Checker:
    return Checker(CHECKER, device)


def _by_word(text: str, tokens: dict[Span, float]) -> dict[Span, float]:
    """A word takes the mean of its characters."""
    characters = [1.0] * len(text)
    for (start, end), probability in tokens.items():
        characters[start:end] = [probability] * (end - start)
    words = (word.span() for word in re.finditer(r"\w+", text))
    return {(start, end): round(sum(characters[start:end]) / (end - start), 4) for start, end in words}


@torch.no_grad()
def _kernels(network: CheckerNetwork, device: torch.device) -> dict[nn.Module, Kernel]:
    layers = [layer for layer in network.modules() if isinstance(layer, LoraLinear)]
    if not has_int8(device):
        return {layer: float_kernel(merged_weight(layer), layer.bias) for layer in layers}
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[layer] = inputs[0].abs().flatten(end_dim=-2).amax(0)

    typical = disguised(_TYPICAL_TEXT, [(0, len(_TYPICAL_TEXT))], [], [plain_triple(*own) for own in _TYPICAL_FACTS])
    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(note))
        network(list(network.questions(typical)))
    kernels: dict[nn.Module, Kernel] = {own: Int8Kernel(merged_weight(own), own.bias, peaks[own]) for own in layers}
    for head in (network.hidden, network.verdict, network.addition):
        kernels[head] = wide_kernel(head.weight, head.bias)
    release_pages([layer.weight for layer in layers])
    return kernels
