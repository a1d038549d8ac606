"""Learning from the training texts how their nodes are written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from graphllada.graphs.triples import Triple
from graphllada.mentions.choosing import FormChooser, features
from graphllada.mentions.finding import Mention
from graphllada.mentions.uses import Use, Uses
from graphllada.pipeline.people import people_of

_DECAY = 0.5
_LEAST_WEIGHT = 0.02
_STEPS = 60


@dataclass(frozen=True)
class Aligned:
    triples: Sequence[Triple]
    text: str
    mentions: Sequence[Mention]


def learn_forms(texts: Sequence[Aligned], start: FormChooser) -> FormChooser:
    """What the texts say nothing of stays as `start` has it."""
    choices = Counter[tuple[Use, int]]()
    for own in texts:
        uses = Uses(own.triples, people_of(own.triples)).in_text(own.text, own.mentions)
        for mention, use in zip(own.mentions, uses, strict=True):
            written, forms = own.text[mention.start : mention.end], [form for form, _ in use.forms]
            if len(forms) > 1 and written in forms:
                choices[use, forms.index(written)] += 1
    weights = {step: dict(own) for step, own in start.weights.items()}
    for (step, cue), weight in _fitted(choices, start).items():
        if abs(weight) >= _LEAST_WEIGHT:
            weights.setdefault(step, {})[cue] = round(weight, 2)
        else:
            weights.get(step, {}).pop(cue, None)
    return FormChooser(weights)


def _fitted(choices: Counter[tuple[Use, int]], start: FormChooser) -> dict[tuple[str, str], float]:
    """The likeliest weights, under a prior that draws them to those of `start`."""
    taken = {*start.weights, *(step for use, chosen in choices for step in use.forms[chosen][1])}
    numbers: dict[tuple[str, str], int] = {}
    bags, owners, answers = list[list[int]](), list[int](), list[int]()
    for owner, (use, chosen) in enumerate(choices):
        for place, (_, steps) in enumerate(use.forms):
            if taken.issuperset(steps):
                answers += [len(bags)] * (place == chosen)
                bags.append([numbers.setdefault(feature, len(numbers)) for feature in features(steps, use)])
                owners.append(owner)
    if not numbers:
        return {}
    flat = torch.tensor([number for bag in bags for number in bag])
    bag_of = torch.repeat_interleave(torch.tensor(list(map(len, bags))))
    groups, right, counts = torch.tensor(owners), torch.tensor(answers), _counts(choices)
    prior = torch.tensor([start.weights.get(step, {}).get(cue, 0.0) for step, cue in numbers], dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        scores = prior.new_zeros(len(bags)).index_add(0, bag_of, weights[flat])
        totals = prior.new_zeros(len(choices)).index_add(0, groups, scores.exp())
        value = counts @ (totals.log() - scores[right]) + _DECAY * (weights - prior).square().sum()
        value.backward()
        return value

    with torch.enable_grad():
        optimizer.step(loss)
    return dict(zip(numbers, weights.tolist(), strict=True))


def _counts(choices: Counter[tuple[Use, int]]) -> Tensor:
    """A name that is met n times counts √n times, so that the common ones leave room to learn about new ones."""
    met = Counter[str]()
    for (use, _), count in choices.items():
        met[use.forms[0][0]] += count
    return torch.tensor(
        [count / met[use.forms[0][0]] ** 0.5 for (use, _), count in choices.items()], dtype=torch.float64
    )
