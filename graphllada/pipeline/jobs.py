"""The units that a text is written in: a job goes in, and passages come out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphllada.graphs.cutting import Facts
from graphllada.graphs.templates import Template
from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.pipeline.results import Method

if TYPE_CHECKING:  # A dry run cuts graphs into jobs without importing torch.
    from graphllada.decoding.loop import Decoded
    from graphllada.models.sequences.prompts import Prompt


@dataclass(frozen=True)
class Problem:
    message: str
    fact: Triple | None = None
    """The one that it concerns, if that can be told."""


@dataclass(frozen=True)
class Draft:
    """What a model wrote, before any check."""

    prompt: "Prompt"
    decoded: "Decoded"
    text: str
    mentions: list[Mention]
    repairs: tuple[str, ...] = ()
    bare_names: bool = False
    fixed: Sequence[tuple[int, int]] = ()
    """Where a template's own text lies."""


@dataclass(frozen=True)
class Passage:
    """The text of one piece."""

    triples: Facts
    text: str
    mentions: list[Mention]
    method: Method
    draft: Draft | None = None
    problems: tuple[Problem, ...] = ()
    verified: bool = False
    """Whether the checker or the entailment model has read it. Facts that it doubted are among the problems."""
    rejected: tuple[str, ...] = ()
    """What was wrong with the texts that this one replaces."""
    repairs: tuple[str, ...] = ()


@dataclass(frozen=True)
class WriteJob:
    """A piece for the model to word freely."""

    triples: Facts
    people: Mapping[str, str]
    """See `people_of`. Of the whole graph."""
    out_of_domain: bool = False
    """Whether its graph is unlike those that the model was trained on."""
    literal: float | None = None
    """In a retry, its prompts'."""


@dataclass(frozen=True)
class FillJob:
    """A template for the model to fill."""

    triples: Facts
    people: Mapping[str, str]
    template: Template
    source: str
    left_over: Facts = ()
    """Facts of the graph that the template has no room for."""


@dataclass(frozen=True)
class QuoteJob:
    """One fact whose value is prose, which the model does not write."""

    triples: Facts


@dataclass(frozen=True)
class KeepJob:
    """In a revision, a sentence that still holds."""

    passage: Passage

    @property
    def triples(self) -> Facts:
        return self.passage.triples


Job = WriteJob | FillJob | QuoteJob | KeepJob
Write = Callable[[Sequence[WriteJob]], list[list[Passage]]]
