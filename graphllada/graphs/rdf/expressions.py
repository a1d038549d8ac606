"""The structures that RDF builds of blank nodes: lists, and OWL's restrictions and class expressions."""

from collections.abc import Container
from dataclasses import dataclass

from graphllada.graphs.rdf.store import Row, Store
from graphllada.graphs.rdf.terms import OWL, RDF, RDFS, TYPE, is_blank, is_iri

NIL = RDF + "nil"
_CONNECTIVES = {OWL + "unionOf": "or", OWL + "oneOf": "or", OWL + "intersectionOf": "and"}
_QUANTIFIERS = {
    OWL + "someValuesFrom": "",
    OWL + "hasValue": "",
    OWL + "allValuesFrom": "only ",
    OWL + "cardinality": "exactly ",
    OWL + "qualifiedCardinality": "exactly ",
    OWL + "minCardinality": "at least ",
    OWL + "minQualifiedCardinality": "at least ",
    OWL + "maxCardinality": "at most ",
    OWL + "maxQualifiedCardinality": "at most ",
}
_STRUCTURAL_TYPES = (OWL + "Class", OWL + "Restriction", RDFS + "Class", RDFS + "Datatype", RDF + "List")


@dataclass(frozen=True)
class Expression:
    """Reads as `opening`, then the `members` joined by `conjunction`. A restriction applies that to a `property`."""

    rows: list[Row]
    members: list[str]
    conjunction: str = "and"
    opening: str = ""
    property: str = ""


class Expressions:
    def __init__(self, store: Store, named: Container[str]) -> None:
        """`named` holds the blank nodes that have been described already."""
        self._store, self._named = store, named
        self._broken_cells: set[str] = set()

    def of(self, blank: str, rows: list[Row]) -> Expression | None:
        """None unless this node is such a structure and nothing more, and has one use."""
        parts = _parts(rows)
        if self._store.uses(blank) != 1 or not parts:
            return None
        if RDF + "first" in parts:
            return self._list(blank)
        if parts.keys() == {OWL + "complementOf"}:
            return Expression(rows, [parts[OWL + "complementOf"]], opening="anything but ")
        if len(parts) == 1 and (conjunction := _CONNECTIVES.get(next(iter(parts)))):
            found = self._list(next(iter(parts.values())))
            return found and Expression(rows + found.rows, found.members, conjunction)
        restricted, counted = parts.pop(OWL + "onProperty", "_:"), parts.pop(OWL + "onClass", None)
        if is_iri(restricted) and len(parts) == 1 and (quantifier := next(iter(parts))) in _QUANTIFIERS:
            members = [parts[quantifier], *([counted] if counted else [])]
            return Expression(rows, members, "of the kind", _QUANTIFIERS[quantifier], restricted)
        return None

    def _list(self, cell: str) -> Expression | None:
        rows, members, visited = [], [], set[str]()
        while cell != NIL:
            usable = is_blank(cell) and not any(cell in cells for cells in (self._broken_cells, visited, self._named))
            own = self._store.about(cell) if usable and self._store.uses(cell) == 1 else []
            parts = _parts(own)
            visited.add(cell)
            if parts.keys() != {RDF + "first", RDF + "rest"}:
                self._broken_cells |= visited  # Or the walk would be made again from each of them.
                return None
            rows += own
            members.append(parts[RDF + "first"])
            cell = parts[RDF + "rest"]
        return Expression(rows, members) if members else None


def _parts(rows: list[Row]) -> dict[str, str]:
    """The value of each predicate. Empty if one has two."""
    pairs = {(r.predicate, r.object) for r in rows if r.predicate != TYPE or r.object not in _STRUCTURAL_TYPES}
    return parts if len(parts := dict(pairs)) == len(pairs) else {}
