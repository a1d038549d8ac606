"""Picking the graphs that are about given entities."""

import difflib
import logging
from collections.abc import Iterable, Sequence

from graphllada.errors import InputError
from graphllada.graphs.names import IS_A, last_part, one_line
from graphllada.graphs.triples import Graph, Kind, Node, Triple, nodes_of

log = logging.getLogger(__name__)

_NAMES_TO_SUGGEST_FROM = 20_000


def entities_about(graphs: Iterable[Graph], wanted: Sequence[str], hops: int) -> set[str]:
    """The terms of those entities, and of all within `hops` links of them in either direction.

    `graphs` is read once, and once more for each hop.
    """
    reached = _find(graphs, wanted)
    for _ in range(hops):
        links = ({t.subject.term, t.object.term} for graph in graphs for t in graph.triples if _is_link(t))
        if not (new := {term for link in links if link & reached for term in link} - reached):
            break
        reached |= new
    return reached


def is_about(graph: Graph, terms: set[str]) -> bool:
    return graph.id in terms or any(triple.subject.term in terms for triple in graph.triples)


def _is_link(triple: Triple) -> bool:
    """A shared class, date or literal does not make two things neighbours."""
    return triple.relation != IS_A and triple.object.kind is Kind.NAME and not triple.object.term.startswith('"')


def _find(graphs: Iterable[Graph], wanted: Sequence[str]) -> set[str]:
    """By term, or failing that by name, or by the end of the IRI, as in Q42 or wd:Q42."""
    keys = {name: _keys(name) for name in wanted}
    found: dict[tuple[int, str], set[str]] = {key: set() for own in keys.values() for key in own}
    names: dict[str, None] = {}
    for graph in graphs:
        for node in (Node(graph.id, ""), *nodes_of(graph.triples)):
            if not node.term.startswith('"'):
                for key in enumerate((node.term, node.name.casefold(), last_part(node.term))):
                    if key in found:
                        found[key].add(node.term)
                if len(names) < _NAMES_TO_SUGGEST_FROM:
                    names[node.name[:100]] = None
    terms: set[str] = set()
    for name, own in keys.items():
        matches = next(filter(None, map(found.get, own)), None)
        if not matches:
            close = ", ".join(map(repr, difflib.get_close_matches(name, names)))
            advice = f"Did you mean {close}?" if close else "Give its IRI, or its name as --dry-run shows it."
            raise InputError(f"no spoken fact mentions anything called {name!r}. {advice}")
        if len(matches) > 1:
            log.warning("%d things are called %r, and all are picked: %.300s", len(matches), name, sorted(matches))
        terms |= matches
    return terms


def _keys(name: str) -> list[tuple[int, str]]:
    term = name.strip().removeprefix("<").removesuffix(">")
    return list(enumerate((term, one_line(name).casefold(), term if "://" in term else last_part(term))))
