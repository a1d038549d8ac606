"""Pieces and graphs on their way through the guard."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from graphllada.graphs.triples import Graph
from graphllada.pipeline.jobs import Passage, WriteJob
from graphllada.pipeline.results import Result


@dataclass
class Task:
    job: WriteJob
    to_try: list[WriteJob]
    """The job as each of its remaining attempts has it."""
    attempt: Passage | None = None
    """The latest. A piece that is too long for the model has none."""
    parts: list["Task"] = field(default_factory=list)
    """The smaller pieces that take its place."""

    @property
    def is_done(self) -> bool:
        return not any(self.waiting())

    @property
    def faults(self) -> tuple[str, ...]:
        """What was wrong with its attempts."""
        if self.attempt is None:
            return ("is too long for the model",)
        return *self.attempt.rejected, *(problem.message for problem in self.attempt.problems)

    def waiting(self) -> Iterator["Task"]:
        """It, or those of its parts, that have an attempt to come."""
        if self.to_try:
            yield self
        for part in self.parts:
            yield from part.waiting()

    def record(self, attempt: Passage) -> None:
        self.attempt = replace(attempt, rejected=self.faults) if self.attempt else attempt
        self.to_try = self.to_try[1:] if attempt.problems else []


@dataclass
class Underway:
    """A graph that `Verbalizer.advance` is writing."""

    graph: Graph
    tasks: list[Task] | None = None
    result: Result | None = None
