"""What `graphllada.load` returns."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from graphllada.graphs.cutting import unlisted
from graphllada.graphs.triples import Graph, Triple, nodes_of
from graphllada.models.entailment import Entailment
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.saving import refuse_to_overwrite, save_model
from graphllada.pipeline.guard import Guard, Passage
from graphllada.pipeline.inputs import as_graphs
from graphllada.pipeline.pieces import Cutter, Job
from graphllada.pipeline.results import Check, NodeSpan, Piece, Result
from graphllada.pipeline.writing import Writer
from graphllada.settings import DecodingSettings, override

# Enough pieces to sort into batches of like length, and few enough that results keep coming. The first come soon.
_BATCHES_AT_ONCE = 8


class Verbalizer:
    def __init__(self, model: GraphLLaDA, decoding: DecodingSettings) -> None:
        self.model, self.decoding = model, decoding
        self._judges: dict[str, Entailment] = {}

    def verbalize(self, graphs: Iterable[Any], *, trace: bool = False, **decoding: Any) -> list[Result]:
        """A result for each graph, in order.

        A graph is a list of (subject, relation, object) strings, PyG data, or a `Graph` from `graphllada.read`.
        An rdflib graph gives a result for each subject, or for each named graph. Keywords override the model's
        `DecodingSettings`, and `trace` records a trajectory for each piece.
        """
        return list(self.stream(list(as_graphs(graphs)), trace=trace, **decoding))

    def stream(self, graphs: Iterable[Any], *, trace: bool = False, **decoding: Any) -> Iterator[Result]:
        """As `verbalize`, reading only a little ahead, and giving each result when it is ready."""
        guard, cutter = self.prepare(**decoding), self.cutter(**decoding)
        open_graphs: deque[tuple[Graph, int]] = deque()

        def jobs() -> Iterator[Job]:
            for graph in as_graphs(graphs):
                own = cutter(graph.triples)
                open_graphs.append((graph, len(own)))
                yield from own

        waiting, batches = jobs(), 1
        written: deque[list[Passage]] = deque()
        while chunk := list(islice(waiting, batches * guard.settings.batch_size)):
            written += guard.write(chunk)
            batches = min(2 * batches, _BATCHES_AT_ONCE)
            while open_graphs and open_graphs[0][1] <= len(written):
                graph, count = open_graphs.popleft()
                passages = [passage for _ in range(count) for passage in written.popleft()]
                yield _result(graph, passages, guard.writer if trace else None)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        if not overwrite:
            refuse_to_overwrite(Path(folder), "or pass overwrite=True")
        save_model(self.model, self.decoding, Path(folder))

    def cutter(self, **decoding: Any) -> Cutter:
        return Cutter(self.model.settings, override(self.decoding, **decoding), self.model.relations)

    def prepare(self, **decoding: Any) -> Guard:
        """Loads what these settings need, so that a failure to do so comes before any output."""
        settings = override(self.decoding, **decoding)
        if settings.verify and settings.verifier not in self._judges:
            self._judges[settings.verifier] = Entailment(settings.verifier, self.model.device)
        return Guard(self.model, settings, self._judges[settings.verifier] if settings.verify else None)


def _result(graph: Graph, passages: Sequence[Passage], tracer: Writer | None) -> Result:
    spans: list[NodeSpan] = []
    checks: dict[Triple, Check] = {}
    offset = 0
    for passage in passages:
        spans += [NodeSpan(offset + m.start, offset + m.end, m.node.term) for m in passage.mentions]
        offset += len(passage.text) + 1
        checks |= {fact: _check(passage, triple) for triple in passage.triples for fact in unlisted(triple)}
    mentioned = {span.term for span in spans}
    return Result(
        id=graph.id,
        text=" ".join(passage.text for passage in passages),
        triples=tuple(triple.names for triple in graph.triples),
        terms=tuple(triple.terms for triple in graph.triples),
        checks=tuple(checks[triple] for triple in graph.triples),
        spans=tuple(spans),
        pieces=tuple(
            Piece(
                text=passage.text,
                triples=tuple(fact.names for triple in passage.triples for fact in unlisted(triple)),
                method=passage.method,
                rejected=tuple(dict.fromkeys(passage.rejected)),
                trajectory=tracer.trajectory(passage.draft) if tracer and passage.draft else None,
            )
            for passage in passages
        ),
        fallback=any(passage.method == "template" for passage in passages),
        problems=tuple(dict.fromkeys(problem.message for passage in passages for problem in passage.problems)),
        missing=tuple(n.name for n in nodes_of(graph.triples) if n.term not in mentioned and not n.implied),
        finished=all(passage.draft.decoded.ended for passage in passages if passage.draft),
    )


def _check(passage: Passage, triple: Triple) -> Check:
    if passage.method != "model":
        return passage.method
    if any(problem.fact == triple for problem in passage.problems):
        return "failed"
    return "verified" if passage.verified else "found"
