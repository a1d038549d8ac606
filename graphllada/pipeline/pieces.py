"""A graph as the pieces that are written one by one. Needs a model's settings, but not the model."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from graphllada.graphs.cutting import Facts, cut, halves, with_lists
from graphllada.graphs.phrasing import is_passage
from graphllada.graphs.triples import Triple
from graphllada.pipeline.people import people_of
from graphllada.settings import DecodingSettings, ModelSettings

# Twice what a triple of a benchmark takes.
_TOKENS_PER_TRIPLE = 24
_CHARACTERS_PER_TOKEN = 4
_LONGEST_SPELLED_LIST = 6
_LONGEST_OPENING = 100


@dataclass(frozen=True)
class Job:
    triples: Facts
    people: Mapping[str, str]
    """See `people_of`. Of the whole graph."""
    quoted: bool = False
    """Whether it is one fact whose value is prose, which the model does not write."""


@dataclass(frozen=True)
class Cutter:
    model: ModelSettings
    decoding: DecodingSettings
    relations: Collection[str]
    """Those that the model was trained on."""

    def __call__(self, triples: Sequence[Triple]) -> list[Job]:
        pointing, people = self.model.output == "nodes", people_of(triples)
        opening, facts, closing = [], [], []
        for triple in dict.fromkeys(triples):
            if not is_passage(triple) or (pointing and triple.relation in self.relations):
                facts.append(triple)
            else:
                opens = triple.subject == triples[0].subject and len(triple.object.name) <= _LONGEST_OPENING
                (opening if opens else closing).append(Job((triple,), people, quoted=True))
        listed = with_lists(facts, self.decoding.lists, None if pointing else _LONGEST_SPELLED_LIST)
        pieces = cut(listed, self.model.piece_triples, self.decoding.piece)
        return [*opening, *(Job(part, people) for piece in pieces for part in self._short(piece)), *closing]

    def _short(self, piece: Facts) -> Iterator[Facts]:
        if len(piece) == 1 or sum(map(self._tokens, piece)) <= _TOKENS_PER_TRIPLE * self.model.piece_triples:
            yield piece
        else:
            for half in halves(piece):
                yield from self._short(half)

    def _tokens(self, triple: Triple) -> float:
        """A guess, so that a dry run cuts as a real one does without a tokenizer."""
        subject, relation, object_ = (len(name) / _CHARACTERS_PER_TOKEN for name in triple.names)
        return relation + (min(object_, self.model.name_tokens) if self.model.output == "nodes" else subject + object_)
