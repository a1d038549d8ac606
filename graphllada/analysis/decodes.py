"""One piece's trajectory, with a class and a time for each token."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from graphllada.errors import InputError
from graphllada.graphs.readers.records import to_triples
from graphllada.graphs.triples import Graph
from graphllada.mentions.classes import TokenClass, classify
from graphllada.pipeline.results import Commit, Piece, Result

_MOST_STEPS = 1 << 20


@dataclass(frozen=True)
class Token:
    text: str
    token_class: TokenClass
    step: int
    confidence: float
    time: float | None
    """The share of the text's other tokens that were committed before it, with ties as half. None if it was given.

    Unlike its step, this does not depend on how many steps went to the canvas beyond the text's end.
    """


@dataclass(frozen=True)
class Decode:
    graph: Graph
    text: str
    tokens: list[Token]
    length_fixed: float | None
    """The time of the end token, if the model chose one."""


def decodes_of(result: Result, source: str) -> Iterator[Decode]:
    """A piece that was written by rule has no trajectory, and so gives none."""
    for number, piece in enumerate(result.pieces, 1):
        if piece.trajectory:
            id_ = result.id if len(result.pieces) == 1 else f"{result.id}, piece {number}"
            yield _decode(piece, id_, f"{source}: {id_}")


def _decode(piece: Piece, id_: str, where: str) -> Decode:
    commits = [commit for commit in piece.trajectory or () if commit.role != "filler"]
    in_range = all(-1 <= commit.step <= _MOST_STEPS and 0 <= commit.confidence <= 1.001 for commit in commits)
    if not (piece.triples and in_range):
        raise InputError(f"{where}: its trajectory is damaged. Write the trace again.")
    graph = Graph(id_, to_triples(piece.triples, where))
    text, spans = _spelled(commits)
    names = [span for span, commit in zip(spans, commits, strict=True) if commit.term is not None]
    steps, tokens = sorted(commit.step for commit in commits if commit.step >= 0), []
    for commit, span, found in zip(commits, spans, classify(text, spans, graph.triples, names), strict=True):
        rank = (bisect_left(steps, commit.step) + bisect_right(steps, commit.step) - 1) / 2
        time = None if commit.step < 0 else rank / (len(steps) - 1) if len(steps) > 1 else 0.5
        if commit.role == "end":
            tokens.append(Token(" " + commit.token, "structural", commit.step, commit.confidence, time))
        else:
            tokens.append(Token(text[slice(*span)], found, commit.step, commit.confidence, time))
    return Decode(graph, piece.text, tokens, tokens[-1].time if commits and commits[-1].role == "end" else None)


def _spelled(commits: list[Commit]) -> tuple[str, list[tuple[int, int]]]:
    """The tokens in a row, and where each lies. A node token carries no spaces."""
    text, spans, after_name = "", [], False
    for commit in commits:
        part, is_name = "" if commit.role == "end" else commit.token, commit.term is not None
        spaced = " " * (is_name or (after_name and part[:1].isalnum())) + part
        spans.append((len(text), len(text) + len(spaced)))
        text, after_name = text + spaced, is_name
    return text, spans
