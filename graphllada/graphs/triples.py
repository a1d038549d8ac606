"""The one form that every reader produces."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum

from graphllada.errors import InputError
from graphllada.graphs.controls import inert_name
from graphllada.graphs.templates import parse_template


class Kind(IntEnum):
    """What a node is. Saved models index an embedding by these values, so they never change."""

    NAME = 0
    NUMBER = 1
    DATE = 2
    BOOLEAN = 3
    LIST = 4


@dataclass(frozen=True, slots=True)
class Node:
    """An entity or value. Two things with one name differ in their terms, and "5 km" and "5 kg" may in name alone."""

    term: str
    name: str
    kind: Kind = field(default=Kind.NAME, compare=False)
    copy: int = 0
    """Tells apart the stand-ins for one node that `untangle` makes."""
    members: tuple["Node", ...] = field(default=(), compare=False, repr=False)
    """The values that it lists, if it stands for several facts' objects."""

    def __post_init__(self) -> None:
        if not self.name.isprintable():
            object.__setattr__(self, "name", inert_name(self.name))

    def __hash__(self) -> int:
        return hash(self.term) + self.copy

    @property
    def values(self) -> tuple["Node", ...]:
        """Its members, or else itself."""
        return self.members or (self,)

    @property
    def implied(self) -> bool:
        """Whether the wording carries it ("is not listed") rather than its name ("no")."""
        return self.kind is Kind.BOOLEAN


@dataclass(frozen=True, slots=True)
class Triple:
    subject: Node
    relation: str
    object: Node
    predicate: str = ""
    """The relation as the source wrote it."""
    rows: tuple[int, ...] = field(default=(), compare=False, repr=False)
    """From RDF, the number of its own statement, then of those that its names come from."""
    qualifiers: tuple[tuple[str, Node], ...] = ()
    """What is said of the fact itself, such as when it held, each with its name."""
    description: str = field(default="", compare=False, repr=False)
    """What the relation means."""
    clause: str = field(default="", compare=False, repr=False)
    """The wording to follow, as in "{s} reports to {o}"."""
    past: bool = field(default=False, compare=False, repr=False)
    """Whether its subject has died or ended."""
    qualifies: "Triple | None" = field(default=None, repr=False)
    """The fact whose qualifier this stands for. See `qualifiers.spread`."""

    def __post_init__(self) -> None:
        if not self.relation.isprintable():
            object.__setattr__(self, "relation", inert_name(self.relation))

    def __hash__(self) -> int:
        return hash((self.subject.term, self.relation, self.object.term))

    @property
    def names(self) -> tuple[str, str, str]:
        return self.subject.name, self.relation, self.object.name

    @property
    def terms(self) -> tuple[str, str, str]:
        return self.subject.term, self.predicate or self.relation, self.object.term


@dataclass(frozen=True, slots=True)
class Graph:
    """The triples behind one text, with any reference texts."""

    id: str
    triples: tuple[Triple, ...]
    texts: tuple[str, ...] = ()
    category: str = ""
    source: str = field(default="", compare=False)
    """Where it was read, for messages."""
    template: str | None = None
    """Text to write around, with {} for each blank."""

    @property
    def place(self) -> str:
        """How a message points at it."""
        return self.source or f"graph {self.id}"


def nodes_of(triples: Iterable[Triple]) -> tuple[Node, ...]:
    """The distinct nodes, in order of first appearance."""
    return tuple(dict.fromkeys(node for triple in triples for node in (triple.subject, triple.object)))


def facts_per_node(triples: Iterable[Triple]) -> Counter[Node]:
    """A text that names a node more often than this repeats it for nothing."""
    return Counter(end for triple in triples for end in (triple.subject, triple.object))


def untangle(
    triples: Iterable[Triple], where: Callable[[Node], bool] = lambda _: True, every: bool = False
) -> tuple[Triple, ...]:
    """Gives a fact whose ends are both known already a copy of its object, or with `every` any whose object is.

    Each fact then brings in a node, so a text that names every node has a place for every fact: "born in Oslo and
    died in Oslo".
    """
    known: set[Node] = set()
    untangled = []
    for number, triple in enumerate(triples, 1):
        # An implied node's token marks one fact as stated, so it cannot serve a second even with a new subject.
        is_spent = triple.object in known and (every or triple.subject in known or triple.object.implied)
        if (is_spent or triple.object == triple.subject) and where(triple.object):
            triple = replace(triple, object=replace(triple.object, copy=number))
        known |= {triple.subject, triple.object}
        untangled.append(triple)
    return tuple(untangled)


def check_graph(graph: Graph) -> Graph:
    """Refuses what no reader's syntax rules out, and no model can state."""
    where = graph.place
    if not graph.triples:
        raise InputError(f"{where}: has no triples. Give it at least one.")
    parse_template(graph.template or "", where)
    texts = [
        graph.id,
        graph.template or "",
        *graph.texts,
        *(
            text
            for triple in graph.triples
            for text in (*triple.names, *triple.terms, triple.description, triple.clause)
        ),
        *(name + value.name for triple in graph.triples for name, value in triple.qualifiers),
    ]
    check_characters("".join(texts), where)
    return graph


def check_characters(text: str, where: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = ascii(error.object[error.start]).strip("'")
        raise InputError(f"{where}: {half} is half of a character. Write the whole character.") from error
