"""A dry run: the pieces that would be written, and about how long that would take."""

import random
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy

from graphllada.graphs.names import one_line
from graphllada.graphs.triples import Graph, Triple
from graphllada.models.name_classes import NameClass
from graphllada.models.storage.config import read_relations, read_settings
from graphllada.models.storage.shipped import SHIPPED
from graphllada.pipeline.jobs import KeepJob, QuoteJob, WriteJob
from graphllada.pipeline.pieces import Cutter
from graphllada.pipeline.presets import decoding_for
from graphllada.pipeline.results import Result
from graphllada.pipeline.reuse.shapes import Shaper

if TYPE_CHECKING:
    from graphllada.pipeline.verbalizer import Verbalizer

_HOW = {QuoteJob: ", quoted", KeepJob: ", kept"}
_SAMPLE = 32
# The default model's time for a fact, retries included, as the time of so many operations of a matrix product.
_OPERATIONS_PER_FACT = 1.2e10
# Classes of names need the model. They multiply the shapes that are counted without them by about this much.
_SHAPES_BY_CLASS = 2
# What a fact costs that reuses a draft, to one that is written.
_REUSED_COST = 0.005


@dataclass
class Preview:
    texts: int
    pieces: int
    facts: int
    """That the model would word. A list is one."""
    sample: list[Graph]
    facts_of_shapes: int | None = None
    """Under reuse, those of one piece of each shape."""

    @property
    def work(self) -> float:
        """In facts that are written."""
        if self.facts_of_shapes is None:
            return self.facts
        return min(self.facts, _SHAPES_BY_CLASS * self.facts_of_shapes + _REUSED_COST * self.facts)


def default_cutter(**decoding: Any) -> Cutter:
    """Without loading the model, or torch."""
    model, defaults = read_settings(SHIPPED["default"])
    return Cutter(model, decoding_for(model, defaults, **decoding), read_relations(SHIPPED["default"]))


def preview(
    graphs: Iterable[Graph],
    cutter: Cutter,
    write: Callable[[str], object],
    previous: Callable[[Graph], Result | None] | None,
) -> Preview:
    found, rng, worded = Preview(0, 0, 0, []), random.Random(0), 0
    shaper, shape_sizes = Shaper(lambda name: NameClass()), dict[int, int]()
    for graph in graphs:
        lines = [one_line(graph.id)]
        for number, job in enumerate(cutter(graph, previous(graph) if previous else None), 1):
            lines.append(f"  piece {number}{_HOW.get(type(job), '')}")
            lines += [f"    {_line(triple)}" for triple in job.triples]
            found.pieces += 1
            if type(job) not in _HOW:
                if cutter.reuses:  # A template shares no draft, so it counts as a shape of its own.
                    shape_sizes[hash(shaper(job)[0]) if isinstance(job, WriteJob) else found.pieces] = len(job.triples)
                found.facts, worded = found.facts + len(job.triples), worded + 1
                # A reservoir, so that each piece is as likely as any other to be timed.
                if (place := worded - 1 if worded <= _SAMPLE else rng.randrange(worded)) < _SAMPLE:
                    found.sample[place : place + 1] = [Graph(graph.id, job.triples)]
        found.texts += 1
        write("\n".join(lines) + "\n")
    found.facts_of_shapes = sum(shape_sizes.values()) if cutter.reuses else None
    return found


def _line(triple: Triple) -> str:
    return " | ".join([*triple.names, *(f"{name}: {value.name}" for name, value in triple.qualifiers)])


def seconds_by_trial(found: Preview, verbalizer: "Verbalizer", **decoding: Any) -> float:
    if decoding.get("reuse"):  # `work` allows for it already.
        decoding["reuse"] = False
    verbalizer.prepare(**decoding)
    started = time.perf_counter()
    verbalizer.verbalize(found.sample, **decoding)
    return (time.perf_counter() - started) * found.work / max(1, sum(len(graph.triples) for graph in found.sample))


def seconds_by_arithmetic(found: Preview) -> float:
    """For the default model on this CPU."""
    rows, weights = numpy.ones((256, 768), numpy.float32), numpy.ones((768, 3072), numpy.float32)

    def timed() -> float:
        started = time.perf_counter()
        rows @ weights
        return time.perf_counter() - started

    return found.work * _OPERATIONS_PER_FACT * min(timed() for _ in range(5)) / (2 * len(rows) * weights.size)


def in_words(seconds: float) -> str:
    for unit, size in ("days", 86_400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
