"""A graph as the pieces that are written one by one. Needs a model's settings, but not the model."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from graphllada.graphs.cutting import Facts, cut, halves, unlisted, with_lists
from graphllada.graphs.phrasing import is_passage
from graphllada.graphs.templates import Template, parse_template
from graphllada.graphs.triples import Graph, Triple
from graphllada.pipeline.anchors import anchors
from graphllada.pipeline.passages import Job
from graphllada.pipeline.people import people_of
from graphllada.pipeline.relations import Relations
from graphllada.pipeline.results import Result
from graphllada.pipeline.revising import revise
from graphllada.settings import DecodingSettings, ModelSettings

# Twice what a triple of a benchmark takes.
_TOKENS_PER_TRIPLE = 24
_CHARACTERS_PER_TOKEN = 4
_LONGEST_SPELLED_LIST = 6
_LONGEST_OPENING = 100
_MOST_ANCHORED = 1000


@dataclass(frozen=True)
class Cutter:
    model: ModelSettings
    decoding: DecodingSettings
    relations: Collection[str]
    """Those that the model was trained on."""

    def __call__(self, graph: Graph, earlier: Result | None = None) -> list[Job]:
        foreign = self.decoding.literal > 0 and self._known.is_foreign(graph.triples)
        return [replace(job, foreign=foreign) for job in self._jobs(graph, earlier)]

    @cached_property
    def _known(self) -> Relations:
        return Relations(self.relations, self.decoding.strict_rdf)

    def _jobs(self, graph: Graph, earlier: Result | None) -> list[Job]:
        people, where = people_of(graph.triples), graph.place
        written = graph.template or self.decoding.template
        if earlier:
            jobs = revise(earlier, graph.triples, lambda triples: self._plain(triples, people))
            # A sentence written anew would lack the template's fixed text, so the template is filled again.
            if not written or all(job.kept for job in jobs):
                return jobs
        if written:
            return self._around(parse_template(written, where), graph.triples, people, where)
        return self._plain(graph.triples, people)

    def _around(
        self, template: Template, triples: Sequence[Triple], people: Mapping[str, str], where: str
    ) -> list[Job]:
        """A template takes one piece: the facts that its fixed text shows, and then the first of the others."""
        facts, limit = list(dict.fromkeys(triples)), self.model.piece_triples
        if self.model.output == "nodes":
            text = "".join(template.fixed)
            # A list could not be told from the fixed text that names some of its members.
            apart = [triple for triple in facts if triple.object.name in text]
            facts = apart + with_lists(
                [triple for triple in facts if triple.object.name not in text], self.decoding.lists
            )
        if len(facts) > limit:
            shown = anchors(facts[:_MOST_ANCHORED], template)
            facts.sort(key=lambda triple: triple not in shown)
            limit = min(limit, max(len(shown), self.decoding.piece or limit))
        own, others = tuple(facts[:limit]), tuple(fact for triple in facts[limit:] for fact in unlisted(triple))
        if others and template.ends_open:
            return [Job(own, people, template=template, source=where), *self._plain(others, people)]
        return [Job(own, people, template=template, left_over=others, source=where)]

    def _plain(self, triples: Sequence[Triple], people: Mapping[str, str]) -> list[Job]:
        pointing = self.model.output == "nodes"
        opening, facts, closing = list[Job](), list[Triple](), list[Job]()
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
        value = len(triple.object.name) / _CHARACTERS_PER_TOKEN
        if self.model.output == "nodes":
            return len(triple.relation) / _CHARACTERS_PER_TOKEN + min(value, self.model.name_tokens)
        return (len(triple.subject.name) + len(triple.relation)) / _CHARACTERS_PER_TOKEN + value
