"""Graphs from rdflib's objects."""

import rdflib
from rdflib.term import Node as Term

from graphllada.graphs.ledger import Ledger
from graphllada.graphs.rdf.source import RdfSource
from graphllada.graphs.rdf.terms import is_blank, literal
from graphllada.graphs.rules import Rules
from graphllada.graphs.triples import Graph, check_characters
from graphllada.settings import ReadingSettings

_SOURCE = "rdflib graph"


def from_rdflib(graph: rdflib.Graph) -> list[Graph]:
    """rdflib keeps no order, so statements are sorted by their terms."""
    if isinstance(graph, rdflib.ConjunctiveGraph):
        default = graph.default_graph if hasattr(graph, "default_graph") else graph.default_context
        parts = [(part, "" if part == default else _term(part.identifier)) for part in graph.store.contexts()]
    else:
        parts = [(graph, "")]
    quads = [(_term(s), _term(p), _term(o), name) for part, name in parts for s, p, o in part]
    quads.sort(key=lambda quad: [(is_blank(term), "" if is_blank(term) else term) for term in quad[3:] + quad])
    check_characters("".join(map("".join, quads)), _SOURCE)
    source = RdfSource(ReadingSettings(), Rules(ReadingSettings()), Ledger())
    rows = source.add(quads, _SOURCE)
    source.open()
    graphs = [*source.graphs(rows, _SOURCE), *source.remaining()]
    source.close()
    return graphs


def _term(term: Term) -> str:
    if isinstance(term, rdflib.Literal):
        return literal(str(term), term.language, term.datatype and str(term.datatype))
    return f"_:{term}" if isinstance(term, rdflib.BNode) else str(term) or "#"
