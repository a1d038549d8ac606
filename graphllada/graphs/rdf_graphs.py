"""Grouping RDF into graphs to verbalize: one for each named graph, and one for each subject outside them."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import rdflib
from rdflib import BNode
from rdflib.term import Node as Term

from graphllada.graphs.rdf_names import RdfNames, Statement
from graphllada.graphs.triples import Graph

log = logging.getLogger(__name__)

Quad = tuple[Term, Term, Term, Term | None]
"""The last is the named graph, if any."""


def group_quads(quads: Iterable[Quad], source: str) -> list[Graph]:
    """Graphs in the order of their first statement. A label names its node in all of them."""
    distinct = list(dict.fromkeys(quads))
    names = RdfNames(list(dict.fromkeys(quad[:3] for quad in distinct)))
    groups: dict[tuple[bool, Term], list[Statement]] = defaultdict(list)
    for subject, predicate, object_, graph in distinct:
        if not names.gives_name((subject, predicate, object_)):
            groups[(False, subject) if graph is None else (True, graph)].append((subject, predicate, object_))
    if naming := len(distinct) - sum(map(len, groups.values())):
        log.info("%s: %d of %d triples give names, and the rest are stated.", source, naming, len(distinct))

    graphs = []
    for number, (term, statements) in enumerate(_with_blanks_in_place(groups, names), 1):
        id_ = names.term(term)
        if isinstance(term, BNode) and not id_.startswith("_:"):  # A graph's name that no statement holds.
            id_ = f"_:g{number}"
        graphs.append(Graph(id_, tuple(map(names.triple, statements)), source=f"{source}, {id_}"))
    return graphs


def from_rdflib(graph: rdflib.Graph) -> list[Graph]:
    """rdflib keeps no order, so statements are sorted by their terms."""
    if isinstance(graph, rdflib.ConjunctiveGraph):
        default = graph.default_graph if hasattr(graph, "default_graph") else graph.default_context
        parts = [(part, None if part == default else part.identifier) for part in graph.store.contexts()]
    else:
        parts = [(graph, None)]
    quads = [(*statement, name) for part, name in parts for statement in part]
    quads.sort(
        key=lambda quad: [(isinstance(t, BNode), "" if isinstance(t, BNode) else str(t)) for t in quad[3:] + quad]
    )
    return group_quads(quads, "rdflib graph")


def _with_blanks_in_place(
    groups: dict[tuple[bool, Term], list[Statement]], names: RdfNames
) -> Iterator[tuple[Term, Sequence[Statement]]]:
    """A blank node's facts join the first subject that leads to it."""
    reached = {
        term
        for (named, _), statements in groups.items()
        for _, _, object_ in statements
        for term in names.members(object_)
        if not named and isinstance(term, BNode)
    }
    # Reached blank nodes come last: any that are left by then form a cycle of their own.
    for named, term in sorted(groups, key=lambda key: not key[0] and key[1] in reached):
        statements = groups.pop((named, term), [])
        for _, _, object_ in [] if named else statements:  # The list grows as it is walked.
            for member in names.members(object_):
                if isinstance(member, BNode):
                    statements += groups.pop((False, member), [])
        if statements:
            yield term, statements
