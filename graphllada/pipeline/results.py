"""What verbalizing a graph gives."""

from dataclasses import asdict, dataclass
from typing import Any

RESULT_FORMAT_VERSION = 1


@dataclass(frozen=True)
class NodeSpan:
    """Where a text names a node: `text[start:end]`."""

    start: int
    end: int
    term: str


@dataclass(frozen=True)
class Commit:
    """One position of a canvas, with the step (from 0) and the confidence at which it was decided."""

    token: str
    """A node token is given as the node's name."""
    step: int
    confidence: float
    term: str | None = None
    """The node's term, if this is a node token."""


@dataclass(frozen=True)
class Piece:
    """A part of the graph that was decoded by itself."""

    text: str
    triples: tuple[tuple[str, str, str], ...]
    """In the order planned for the text."""
    trajectory: tuple[Commit, ...] | None = None


@dataclass(frozen=True)
class Result:
    id: str
    text: str
    triples: tuple[tuple[str, str, str], ...]
    """Subject, relation and object, as they were named for the model."""
    terms: tuple[tuple[str, str, str], ...]
    """The same triples as the source wrote them."""
    spans: tuple[NodeSpan, ...]
    pieces: tuple[Piece, ...]
    missing: tuple[str, ...]
    """Names of the nodes that the text does not mention."""
    finished: bool
    """False if a piece was still going at the end of the longest canvas."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"format_version": RESULT_FORMAT_VERSION}
