"""The units that a text is written in: a job goes in, and passages come out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphllada.graphs.cutting import Facts
from graphllada.graphs.templates import Template
from graphllada.mentions.finding import Mention
from graphllada.pipeline.checks import Problem
from graphllada.pipeline.results import Method

if TYPE_CHECKING:
    from graphllada.pipeline.writing import Draft


@dataclass(frozen=True)
class Passage:
    """The text of one piece."""

    triples: Facts
    text: str
    mentions: list[Mention]
    method: Method
    draft: "Draft | None" = None
    problems: tuple[Problem, ...] = ()
    verified: bool = False
    """Whether the entailment model has read it. Facts that it doubted are among the problems."""
    rejected: tuple[str, ...] = ()
    """What was wrong with the texts that this one replaces."""


@dataclass(frozen=True)
class Job:
    triples: Facts
    people: Mapping[str, str]
    """See `people_of`. Of the whole graph."""
    foreign: bool = False
    """Whether its graph is unlike those that the model was trained on. Never with `literal` at 0."""
    quoted: bool = False
    """Whether it is one fact whose value is prose, which the model does not write."""
    template: Template | None = None
    left_over: Facts = ()
    """Facts of the graph that its template has no room for."""
    kept: Passage | None = None
    """In a revision, the earlier text, if it still holds."""
    source: str = ""
