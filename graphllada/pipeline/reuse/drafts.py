"""The checked passages of each shape, and putting a piece's own names into them."""

import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from graphllada.english.inflection import with_article_for
from graphllada.graphs.triples import Node, Triple
from graphllada.mentions.wording import Wording, to_wording
from graphllada.pipeline.guard.reading import whole_mentions
from graphllada.pipeline.jobs import Passage, Problem, Write, WriteJob
from graphllada.pipeline.rendering import assemble
from graphllada.pipeline.reuse.shapes import Shape, Shaper, stand_in

MOST_SHAPES = 20_000
"""That are kept, at about 10 kB each. One that was dropped is written again, to the same words."""


@dataclass(frozen=True)
class _Written:
    job: WriteJob
    nodes: Sequence[Node]
    passages: Sequence[tuple[Passage, Wording]]


class ShapeDrafts:
    def __init__(self, shaper: Shaper) -> None:
        self._shaper, self._kept = shaper, OrderedDict[Shape, _Written]()
        self.pieces = self.written = 0
        """How many it has been given, and for how many of those it had no draft."""

    def passages(self, write: Write, trace: bool, jobs: Sequence[WriteJob]) -> list[list[Passage]]:
        shaped, kept = list(map(self._shaper, jobs)), self._kept
        new = {shape: stand_in(shape) for shape in dict.fromkeys(shape for shape, _ in shaped) if shape not in kept}
        for (shape, (job, nodes)), passages in zip(new.items(), write([job for job, _ in new.values()]), strict=True):
            wordings = (to_wording(own.text, whole_mentions(own.mentions, own.triples)) for own in passages)
            kept[shape] = _Written(job, nodes, list(zip(passages, wordings, strict=True)))
        self.pieces, self.written = self.pieces + len(jobs), self.written + len(new)
        filled = [_filled(kept[shape], job, nodes, trace) for job, (shape, nodes) in zip(jobs, shaped, strict=True)]
        for shape, _ in shaped:
            kept.move_to_end(shape)
        while len(kept) > MOST_SHAPES:
            kept.popitem(last=False)
        return filled


def _filled(written: _Written, job: WriteJob, nodes: Sequence[Node], trace: bool) -> list[Passage]:
    """A stand-in's term is the number of its slot."""
    facts = {_key(own): real for own, real in zip(written.job.triples, job.triples, strict=True)}

    def real(node: Node) -> Node:
        return replace(nodes[int(node.term)], copy=node.copy) if node.copy else nodes[int(node.term)]

    def renamed(message: str) -> str:
        names = {own.name: other.name[:100] for own, other in zip(written.nodes, nodes, strict=True)}
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: names[found[0]], message)

    passages = []
    for passage, wording in written.passages:
        text, mentions, _ = assemble(_with_names(wording, real))
        problems = tuple(
            Problem(renamed(own.message), own.fact and facts[_key(own.fact.qualifies or own.fact)])
            for own in passage.problems
        )
        draft = passage.draft
        if trace and draft:
            draft = replace(draft, prompt=replace(draft.prompt, triples=_real_triples(draft.prompt.triples, real)))
        triples, rejected = tuple(facts[_key(own)] for own in passage.triples), tuple(map(renamed, passage.rejected))
        passages.append(
            Passage(
                triples, text, mentions, passage.method, draft, problems, passage.verified, rejected, passage.repairs
            )
        )
    return passages


def _key(fact: Triple) -> tuple[object, ...]:
    return fact.subject.term, fact.relation, fact.object.term, fact.qualifiers


def _with_names(wording: Wording, real: Callable[[Node], Node]) -> Wording:
    parts: list[str | Node] = []
    for part in wording:
        if isinstance(part, Node):
            part = real(part)
            if parts and isinstance(before := parts[-1], str):
                parts[-1] = with_article_for(before, part.name)
        parts.append(part)
    return tuple(parts)


def _real_triples(triples: Sequence[Triple], real: Callable[[Node], Node]) -> tuple[Triple, ...]:
    return tuple(replace(own, subject=real(own.subject), object=real(own.object)) for own in triples)
