"""A graph as the pieces that are written one by one. Needs a model's settings, but not the model."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from graphllada.graphs.cutting import Facts, cut, halves, unlisted, with_lists
from graphllada.graphs.plain import is_prose
from graphllada.graphs.qualifiers import size_of
from graphllada.graphs.templates import Template, parse_template
from graphllada.graphs.triples import Graph, Triple
from graphllada.pipeline.guard.relations import Relations
from graphllada.pipeline.infilling.anchors import anchors
from graphllada.pipeline.infilling.revising import revise
from graphllada.pipeline.jobs import FillJob, Job, KeepJob, QuoteJob, WriteJob
from graphllada.pipeline.people import people_of, with_endings_noted
from graphllada.pipeline.results import Result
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

    def __call__(self, graph: Graph, previous: Result | None = None) -> list[Job]:
        """`previous` is the result to revise."""
        triples = with_endings_noted(graph.triples) if self.model.notes else graph.triples
        out_of_domain = self.decoding.checks_relations and self._known.is_out_of_domain(triples)
        people, written = people_of(triples), graph.template or self.decoding.template
        free = partial(self._free, job=partial(WriteJob, people=people, out_of_domain=out_of_domain))
        if previous:
            jobs = revise(previous, triples, free)
            # A sentence written anew would lack the template's fixed text, so the template is filled again.
            if not written or all(isinstance(job, KeepJob) for job in jobs):
                return jobs
        if not written:
            return free(triples)
        template = parse_template(written, graph.place)
        own, others = self._for_template(template, triples)
        if others and template.ends_open:
            return [FillJob(own, people, template, graph.place), *free(others)]
        return [FillJob(own, people, template, graph.place, left_over=others)]

    @property
    def reuses(self) -> bool:
        return bool(self.decoding.reuse and self.model.node_tokens)

    @cached_property
    def _known(self) -> Relations:
        return Relations(self.relations, self.decoding.strict_rdf)

    def _for_template(self, template: Template, triples: Sequence[Triple]) -> tuple[Facts, Facts]:
        """A template takes one piece: the facts that its fixed text shows, and then the first of the others."""
        facts, limit = list(dict.fromkeys(triples)), self.model.piece_triples
        if self.model.node_tokens:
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
        while size_of(facts[:limit]) > self.model.piece_triples:
            limit -= 1
        return tuple(facts[:limit]), tuple(fact for triple in facts[limit:] for fact in unlisted(triple))

    def _free(self, triples: Sequence[Triple], job: Callable[[Facts], WriteJob]) -> list[Job]:
        node_tokens = self.model.node_tokens
        opening, facts, closing = list[Job](), list[Triple](), list[Job]()
        for triple in dict.fromkeys(triples):
            if not is_prose(triple) or (node_tokens and self._is_worded(triple)):
                facts.append(triple)
            else:
                opens = triple.subject == triples[0].subject and len(triple.object.name) <= _LONGEST_OPENING
                (opening if opens else closing).append(QuoteJob((triple,)))
        listed = with_lists(facts, self.decoding.lists, None if node_tokens else _LONGEST_SPELLED_LIST)
        limit = self.model.piece_triples
        if self.reuses:  # Each further fact in a piece multiplies the number of shapes.
            limit = min(limit, self.decoding.piece or limit)
        pieces = cut(listed, limit, self.decoding.piece)
        return [*opening, *(job(part) for piece in pieces for part in self._short(piece)), *closing]

    def _is_worded(self, prose: Triple) -> bool:
        """Whether training has taught the model what to do with prose of this relation."""
        return prose.relation in self.relations and not self.decoding.quote_prose

    def _short(self, piece: Facts) -> Iterator[Facts]:
        most, named = self.model.piece_triples, [triple for triple in piece if not triple.object.implied]
        if self.model.copies and len({(t.subject, t.object) for t in named}) > len({t.object for t in named}):
            # Two subjects share an object. The model would write "A and B both", and then have the copy left over.
            for part in cut(piece, len(piece) - 1):
                yield from self._short(part)
        elif len(piece) == 1 or (sum(map(self._tokens, piece)) <= _TOKENS_PER_TRIPLE * most and size_of(piece) <= most):
            yield piece
        else:
            for half in halves(piece):
                yield from self._short(half)

    def _tokens(self, triple: Triple) -> float:
        """A guess, so that a dry run cuts as a real one does without a tokenizer."""
        value = len(triple.object.name) / _CHARACTERS_PER_TOKEN
        if self.model.node_tokens:
            return len(triple.relation) / _CHARACTERS_PER_TOKEN + min(value, self.model.name_tokens)
        return (len(triple.subject.name) + len(triple.relation)) / _CHARACTERS_PER_TOKEN + value
