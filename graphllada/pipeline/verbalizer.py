"""What `graphllada.load` returns."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from graphllada.errors import InputError
from graphllada.graphs.cutting import unlisted
from graphllada.graphs.templates import parse_template
from graphllada.graphs.triples import Graph, Triple, check_characters, nodes_of
from graphllada.models.entailment import Entailment
from graphllada.models.graph_model import GraphModel
from graphllada.models.prompts import Prompter
from graphllada.models.saving import refuse_to_overwrite, save_model
from graphllada.pipeline.flow import with_pronouns
from graphllada.pipeline.guard import Guard
from graphllada.pipeline.inputs import as_graphs
from graphllada.pipeline.passages import Job, Passage
from graphllada.pipeline.pieces import Cutter
from graphllada.pipeline.presets import decoding_for
from graphllada.pipeline.results import Check, NodeSpan, Piece, Result
from graphllada.pipeline.scoring import Score, score_texts
from graphllada.pipeline.trajectories import trajectory
from graphllada.settings import DecodingSettings

# Enough pieces to sort into batches of like length and to share their retries, and few enough that results keep coming.
_BATCHES_AT_ONCE = 8
_FIRST_PIECES = 16


class Verbalizer:
    def __init__(self, model: GraphModel, decoding: DecodingSettings) -> None:
        self.model, self.decoding = model, decoding
        self._judges: dict[str, Entailment] = {}

    def verbalize(self, graphs: Iterable[Any], *, trace: bool = False, **decoding: Any) -> list[Result]:
        """A result for each graph, in order.

        A graph is a list of (subject, relation, object) strings, PyG data, or a `Graph` from `graphllada.read`.
        An rdflib graph gives a result for each subject, or for each named graph. A `preset`, and then other
        keywords, override the model's `DecodingSettings`, and `trace` records a trajectory for each piece.
        """
        return list(self._results(list(as_graphs(graphs)), decoding, trace))

    def revise(self, earlier: Sequence[Result], graphs: Iterable[Any], **decoding: Any) -> list[Result]:
        """For each earlier result and its changed graph, a text in which only the touched sentences differ."""
        changed, results = list(as_graphs(graphs)), iter(earlier)
        if len(changed) != len(earlier):
            raise InputError(f"there are {len(earlier)} earlier results and {len(changed)} graphs. Give one for each.")
        return list(self._results(changed, decoding, earlier=lambda _: next(results)))

    def fill(self, templates: Iterable[str], **decoding: Any) -> list[str]:
        """For a Tracformer of plain text, each template with its blanks filled."""
        if self.model.settings.reads_graphs:
            raise InputError("this model writes about graphs. Pass the template to verbalize, with a graph.")
        jobs = [Job((), {}, template=parse_template(t), source=f"template {n}") for n, t in enumerate(templates, 1)]
        return [draft.text for draft in self.prepare(**decoding).writer.fill(jobs)]

    def score(self, graphs: Iterable[Any], texts: Sequence[str] | None = None, **decoding: Any) -> list[Score]:
        """The log-likelihood of each text's blanks, given its graph and its template's fixed text.

        `texts` has one for each graph, and by default is each graph's own. With no template a whole text is one blank.
        A Tracformer of plain text takes no graphs, so pass it an empty list and the texts.
        """
        writer = self.prepare(**decoding | {"int8": False, "shortlist": 0, "refresh": 1}).writer
        if self.model.settings.reads_graphs:
            found = list(as_graphs(graphs))
        else:
            found = [replace(graph, triples=()) for graph in as_graphs(graphs)]
            found = found or [Graph(str(number), ()) for number in range(1, len(texts or ()) + 1)]
        if texts is not None and (isinstance(texts, str) or len(texts) != len(found)):
            raise InputError(f"there are {len(found)} graphs. Give a list with a text for each.")
        cases = []
        for number, graph in enumerate(found):
            where = graph.place
            if not (own := graph.texts if texts is None else [texts[number]]):
                raise InputError(f"{where}: has no text to score. Give it a `text`.")
            template = parse_template(graph.template or writer.settings.template or "{}", where)
            cases += [(graph, template, text) for text in own]
        return list(score_texts(writer, cases))

    def stream(
        self,
        graphs: Iterable[Any],
        *,
        trace: bool = False,
        earlier: Callable[[Graph], Result | None] | None = None,
        **decoding: Any,
    ) -> Iterator[Result]:
        """As `verbalize`, reading only a little ahead, and giving each result when it is ready.

        `earlier` finds the result to revise for a graph, if it has one.
        """
        return self._results(as_graphs(graphs), decoding, trace, earlier, _FIRST_PIECES)

    def _results(
        self,
        graphs: Iterable[Graph],
        decoding: Mapping[str, Any],
        trace: bool = False,
        earlier: Callable[[Graph], Result | None] | None = None,
        first: int | None = None,
    ) -> Iterator[Result]:
        """The `first` pieces are written by themselves, so that some results come soon."""
        guard, cutter = self.prepare(**decoding), self.cutter(**decoding)
        open_graphs: deque[tuple[Graph, list[Job]]] = deque()

        def jobs() -> Iterator[Job]:
            for graph in graphs:
                own = cutter(graph, earlier(graph) if earlier else None)
                open_graphs.append((graph, own))
                yield from own

        waiting, at_once = jobs(), _BATCHES_AT_ONCE * guard.writer.batch_size
        sizes = chain([min(first, guard.writer.batch_size)] if first else [], repeat(at_once))
        written: deque[list[Passage]] = deque()
        while chunk := list(islice(waiting, next(sizes))):
            written += guard.write(chunk)
            while open_graphs and len(open_graphs[0][1]) <= len(written):
                graph, own = open_graphs.popleft()
                passages = [passage for _ in own for passage in written.popleft()]
                if not any(job.template or job.kept for job in own):
                    passages = with_pronouns(passages, own[0].people)
                yield _result(graph, passages, self.model.prompter if trace else None)

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        if not overwrite:
            refuse_to_overwrite(Path(folder), "or pass overwrite=True")
        save_model(self.model, self.decoding, Path(folder))

    def settings(self, **decoding: Any) -> DecodingSettings:
        return decoding_for(self.model.settings, self.decoding, **decoding)

    def cutter(self, **decoding: Any) -> Cutter:
        if not self.model.settings.reads_graphs:
            raise InputError("this Tracformer learned from plain text, and reads no graph. Use its `fill` in Python.")
        return Cutter(self.model.settings, self.settings(**decoding), self.model.relations)

    def prepare(self, **decoding: Any) -> Guard:
        """Loads what these settings need, so that a failure to do so comes before any output."""
        settings = self.settings(**decoding)
        check_characters(settings.template or "", "the template")
        parse_template(settings.template or "")
        if settings.verify and settings.verifier not in self._judges:
            self._judges[settings.verifier] = Entailment(settings.verifier, self.model.device)
        return Guard(self.model, settings, self._judges[settings.verifier] if settings.verify else None)


def _result(graph: Graph, passages: Sequence[Passage], tracer: Prompter | None) -> Result:
    spans: list[NodeSpan] = []
    checks: dict[Triple, Check] = {}
    offset = 0
    for passage in passages:
        spans += [NodeSpan(offset + m.start, offset + m.end, m.node.term) for m in passage.mentions]
        offset += len(passage.text) + 1
        failed = {problem.fact for problem in passage.problems}
        checks |= {fact: _check(passage, triple in failed) for triple in passage.triples for fact in unlisted(triple)}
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
                trajectory=trajectory(draft.decoded, draft.prompt, tracer)
                if tracer and (draft := passage.draft)
                else None,
            )
            for passage in passages
        ),
        fallback=any(passage.method == "template" for passage in passages),
        problems=tuple(dict.fromkeys(problem.message for passage in passages for problem in passage.problems)),
        missing=tuple(n.name for n in nodes_of(graph.triples) if n.term not in mentioned and not n.implied),
        finished=all(passage.draft.decoded.ended for passage in passages if passage.draft),
    )


def _check(passage: Passage, failed: bool) -> Check:
    if passage.method != "model":
        return passage.method
    if failed:
        return "failed"
    return "verified" if passage.verified else "found"
