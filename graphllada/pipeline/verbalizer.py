"""What `graphllada.load` returns."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

from graphllada.errors import InputError
from graphllada.graphs.templates import parse_template
from graphllada.graphs.triples import Graph, check_characters
from graphllada.mentions.uses import Uses
from graphllada.models.checker.entailment import Entailment
from graphllada.models.graph_model import GraphModel
from graphllada.models.name_classes import name_classifier
from graphllada.models.storage.saving import save_model
from graphllada.models.storage.sending import Packed, packed, unpacked
from graphllada.models.threads import Threads
from graphllada.pipeline.finishing import with_forms, with_repairs
from graphllada.pipeline.guard.rewriting import Guard
from graphllada.pipeline.guard.tasks import Underway
from graphllada.pipeline.infilling.filling import canvases, fill
from graphllada.pipeline.infilling.scoring import Score, score_texts
from graphllada.pipeline.inputs import as_graphs, take_reading
from graphllada.pipeline.jobs import FillJob, Job, KeepJob, Passage, Write, WriteJob
from graphllada.pipeline.people import people_of
from graphllada.pipeline.pieces import Cutter
from graphllada.pipeline.presets import decoding_for, idle_settings
from graphllada.pipeline.records import result_of
from graphllada.pipeline.results import Result
from graphllada.pipeline.reuse.drafts import ShapeDrafts
from graphllada.pipeline.reuse.shapes import Shaper
from graphllada.settings import DecodingSettings

# Enough pieces to sort into batches of like length and to share their retries, and few enough that results keep coming.
_BATCHES_AT_ONCE = 8
_FIRST_PIECES = 16
# Few pieces have a new shape, and those must still fill a batch.
_PIECES_WITH_REUSE = 8192
_LOCKS: WeakKeyDictionary[GraphModel, Any] = WeakKeyDictionary()
log = logging.getLogger(__name__)


class Verbalizer:
    """Threads may share one, and take turns. It can be pickled, for the workers of Spark, Ray or Dask."""

    def __init__(self, model: GraphModel, decoding: DecodingSettings, threads: int | None = None) -> None:
        self.model, self.decoding = model, decoding
        self._lock, self._threads = _LOCKS.setdefault(model, RLock()), Threads(threads)
        self._judges: dict[str, Entailment] = {}
        self._warned: set[str] = set()
        self._shapes: dict[DecodingSettings, ShapeDrafts] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return _received, (packed(self.model), self.model.device.type == "cpu", self.decoding, self._threads.fixed)

    def verbalize(self, graphs: Iterable[Any], *, trace: bool = False, **decoding: Any) -> list[Result]:
        """A result for each graph, in order.

        A graph is a list of (subject, relation, object) strings, PyG data, or a `Graph` from `graphllada.read`.
        An rdflib graph gives a result for each subject, or for each named graph. A `preset`, and then other
        keywords, override the model's `DecodingSettings`, and `trace` records a trajectory for each piece.
        A DataFrame, a networkx graph and PyG data with types give a result for each subject too. The keywords of
        `ReadingSettings`, such as `exclude`, apply to all.
        """
        return list(self._results(list(as_graphs(graphs, take_reading(decoding))), decoding, trace))

    def revise(self, earlier: Sequence[Result], graphs: Iterable[Any], **decoding: Any) -> list[Result]:
        """For each earlier result and its changed graph, a text in which only the touched sentences differ."""
        changed, results = list(as_graphs(graphs, take_reading(decoding))), iter(earlier)
        if len(changed) != len(earlier):
            raise InputError(f"there are {len(earlier)} earlier results and {len(changed)} graphs. Give one for each.")
        return list(self._results(changed, decoding, previous=lambda _: next(results)))

    def fill(self, templates: Iterable[str], **decoding: Any) -> list[str]:
        """For a Tracformer of plain text, each template with its blanks filled."""
        if self.model.settings.reads_graphs:
            raise InputError("this model writes about graphs. Pass the template to verbalize, with a graph.")
        jobs = [FillJob((), {}, parse_template(t), f"template {n}") for n, t in enumerate(templates, 1)]
        writer = self.prepare(**decoding).writer
        with self._turn():
            return [draft.text for draft in fill(writer, jobs)]

    def score(self, graphs: Iterable[Any], texts: Sequence[str] | None = None, **decoding: Any) -> list[Score]:
        """The log-likelihood of each text's blanks, given its graph and its template's fixed text.

        `texts` has one for each graph, and by default is each graph's own. With no template a whole text is one blank.
        A Tracformer of plain text takes no graphs, so pass it an empty list and the texts.
        """
        reading = take_reading(decoding)
        writer = self._guard(self.settings(**decoding | {"int8": False, "shortlist": 0, "refresh": 1})).writer
        if self.model.settings.reads_graphs:
            found = list(as_graphs(graphs, reading))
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
        with self._turn():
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
        return self._results(as_graphs(graphs, take_reading(decoding)), decoding, trace, earlier, _FIRST_PIECES)

    def advance(self, graphs: Sequence[Underway], **decoding: Any) -> list[Result | None]:
        """One attempt at every piece that waits for one. Gives None for a graph that needs another call.

        Graphs may join between calls, so that a server's batches stay full while a few texts are written again.
        """
        guard, cutter = self.prepare(**decoding), self.cutter(**decoding)
        for own in graphs:
            if own.tasks is None:
                jobs = [] if cutter.reuses else cutter(own.graph)
                own.tasks = [guard.begin(job) for job in jobs if isinstance(job, WriteJob)]
        with self._turn():
            guard.advance([task for own in graphs for task in own.tasks or ()])
        done = [own for own in graphs if own.result is None and all(task.is_done for task in own.tasks or ())]
        passages = (guard.passages(task) for own in done for task in own.tasks or ())
        results = self._results([own.graph for own in done], decoding, freely=lambda own: [*islice(passages, len(own))])
        for own, result in zip(done, results, strict=True):
            own.result = result
        return [own.result for own in graphs]

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        with self._lock:
            save_model(self.model, self.decoding, Path(folder), overwrite)

    def settings(self, **decoding: Any) -> DecodingSettings:
        return decoding_for(self.model.settings, self.decoding, **decoding)

    def cutter(self, **decoding: Any) -> Cutter:
        if not self.model.settings.reads_graphs:
            raise InputError("this Tracformer learned from plain text, and reads no graph. Use its `fill` in Python.")
        return Cutter(self.model.settings, self.settings(**decoding), self.model.relations)

    def prepare(self, **decoding: Any) -> Guard:
        """Loads what these settings need, so that a failure to do so comes before any output."""
        guard = self._guard(settings := self.settings(**decoding))
        asked = {name for name, value in decoding.items() if value is not None}
        with self._lock:
            idle = self.model.idle_settings(settings) | idle_settings(self.model.settings, settings, asked)
        if not self.model.forms.weights:
            idle |= dict.fromkeys(["forms", *["dates"] * (settings.dates == "learned")], "this model learned no forms")
        for name in sorted(asked & set(idle)):
            self._warn(f"{name.rstrip('_')} has no effect: {idle[name]}.")
        return guard

    def shape_drafts(self, **decoding: Any) -> ShapeDrafts | None:
        """The drafts that are reused under these settings, if any are. Only the latest settings' are kept."""
        settings = replace(self.settings(**decoding), template=None, dates=DecodingSettings.dates, forms=True)
        if not self.cutter(**decoding).reuses:
            return None
        with self._lock:
            if settings not in self._shapes:
                self._shapes = {settings: ShapeDrafts(Shaper(name_classifier(self.model)))}
            return self._shapes[settings]

    def require_room(self, graph: Graph, **decoding: Any) -> None:
        """Refuses a graph whose template is too long for the model."""
        jobs = [job for job in self.cutter(**decoding)(graph) if isinstance(job, FillJob)]
        writer = self._guard(self.settings(**decoding | {"plan": False})).writer
        with self._turn():
            canvases(writer, jobs)

    def _guard(self, settings: DecodingSettings) -> Guard:
        check_characters(settings.template or "", "the template")
        parse_template(settings.template or "")
        with self._turn():
            if settings.verify and settings.verifier not in self._judges:
                self._judges[settings.verifier] = Entailment(settings.verifier, self.model.device)
            return Guard(self.model, settings, self._judges[settings.verifier] if settings.verify else None)

    def _results(
        self,
        graphs: Iterable[Graph],
        decoding: Mapping[str, Any],
        trace: bool = False,
        previous: Callable[[Graph], Result | None] | None = None,
        first: int | None = None,
        freely: Write | None = None,
    ) -> Iterator[Result]:
        """The `first` pieces are written by themselves, so that some results come soon."""
        guard, cutter = self.prepare(**decoding), self.cutter(**decoding)
        open_graphs: deque[tuple[Graph, list[Job]]] = deque()

        def jobs() -> Iterator[Job]:
            for graph in graphs:
                if not self.model.settings.notes and any(triple.description for triple in graph.triples):
                    self._warn("descriptions have no effect: this model was not trained to read them.")
                own = cutter(graph, previous(graph) if previous else None)
                open_graphs.append((graph, own))
                yield from own

        shapes = self.shape_drafts(**decoding)
        freely = partial(shapes.passages, guard.write_freely, trace) if shapes else freely
        waiting, at_once = jobs(), _PIECES_WITH_REUSE if shapes else _BATCHES_AT_ONCE * guard.writer.batch_size
        sizes = chain([min(first, guard.writer.batch_size)] if first else [], repeat(at_once))
        written: deque[list[Passage]] = deque()
        while chunk := list(islice(waiting, next(sizes))):
            results = []
            with self._turn():
                written += guard.write(chunk, freely)
                while open_graphs and len(open_graphs[0][1]) <= len(written):
                    graph, own = open_graphs.popleft()
                    passages = _finished(graph, own, [written.popleft() for _ in own], guard)
                    results.append(result_of(graph, passages, self.model.prompter if trace else None))
            yield from results

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """A pass swaps the model's layers for quicker ones, so two cannot overlap."""
        with self._lock, self._threads.in_use():
            yield

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning("%s", message)


def _finished(graph: Graph, jobs: Sequence[Job], written: Sequence[Sequence[Passage]], guard: Guard) -> list[Passage]:
    people, renderer = people_of(graph.triples), guard.writer.renderer
    fixed = [isinstance(job, FillJob | KeepJob) for job in jobs]
    # Beside text that is fixed, a piece cannot lean on the one before it.
    runs = written if any(fixed) else [[passage for own in written for passage in own]]
    passages = [
        passage
        for is_fixed, run in zip(fixed, runs, strict=False)
        for passage in (run if is_fixed else with_repairs(run, people, renderer))
    ]
    dates, choose = guard.settings.dates, guard.writer.model.forms
    if guard.settings.forms and choose.weights:
        uses = Uses(graph.triples, people)
        return [with_forms(own, list(map(choose, uses.in_text(own.text, own.mentions))), dates) for own in passages]
    return passages if dates == DecodingSettings.dates else [with_forms(own, None, dates) for own in passages]


def _received(files: Packed, on_cpu: bool, decoding: DecodingSettings, threads: int | None) -> Verbalizer:
    return Verbalizer(unpacked(files, on_cpu), decoding, threads)
