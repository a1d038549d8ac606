"""Choosing the order in which facts are stated, so that the language model is left only with their wording."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Triple
from graphllada.settings import EncoderSettings

_WIDTH = 64
_LINKS = 11


class Planner(nn.Module):
    """Scores each unstated fact as the next one, from its own state, the last fact's and how they are linked."""

    def __init__(self, settings: EncoderSettings) -> None:
        super().__init__()
        inputs = 2 * settings.node_width + settings.relation_width
        self.fact = nn.Sequential(nn.Dropout(0.3), nn.Linear(inputs, _WIDTH), nn.GELU())
        self.links = nn.Linear(_LINKS, _WIDTH)
        self.score = nn.Sequential(nn.Linear(4 * _WIDTH, 2 * _WIDTH), nn.GELU(), nn.Linear(2 * _WIDTH, 1))

    def loss(self, triples: Sequence[Triple], facts: Tensor) -> Tensor:
        """The mean negative log-likelihood of the given order. facts: `[triples, features]`."""
        states, count = self.fact(facts), len(triples)
        choices = [self._scores(triples, states, range(step), range(step, count)) for step in range(count)]
        return -torch.stack([scores.log_softmax(0)[0] for scores in choices]).mean()

    def order(self, triples: Sequence[Triple], facts: Tensor) -> tuple[Triple, ...]:
        states = self.fact(facts)
        stated: list[int] = []
        left = list(range(len(triples)))
        while left:
            best = left[int(self._scores(triples, states, stated, left).argmax())]
            # A reader wants to know what a thing is before anything else about it.
            types = (n for n in left if triples[n].relation == IS_A and triples[n].subject == triples[best].subject)
            stated.append(next(types, best))
            left.remove(stated[-1])
        return tuple(triples[number] for number in stated)

    def _scores(self, triples: Sequence[Triple], states: Tensor, stated: Sequence[int], left: Sequence[int]) -> Tensor:
        before, rest = [triples[number] for number in stated], [triples[number] for number in left]
        links = states.new_tensor([_links(triple, before, rest) for triple in rest])
        candidates = states[list(left)]
        last = states[stated[-1]].expand_as(candidates) if stated else torch.zeros_like(candidates)
        return self.score(torch.cat([candidates, last, candidates * last, self.links(links)], dim=-1))[:, 0]


def _links(triple: Triple, stated: Sequence[Triple], left: Sequence[Triple]) -> list[bool]:
    known = {end for earlier in stated for end in (earlier.subject, earlier.object)}
    last = stated[-1] if stated else None
    return [
        last is None,
        triple.subject in known,
        triple.object in known,
        any(other.object == triple.subject for other in left),
        any(other.subject == triple.object for other in left),
        sum(other.subject == triple.subject for other in left) > 1,
        last is not None and last.subject == triple.subject,
        last is not None and last.object == triple.subject,
        last is not None and last.subject == triple.object,
        last is not None and last.object == triple.object,
        last is not None and last.relation == triple.relation,
    ]
