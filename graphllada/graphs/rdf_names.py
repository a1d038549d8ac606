"""Naming RDF terms: by label if there is one, and otherwise from the IRI, the datatype or the place in the graph."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rdflib import RDF, RDFS, SKOS, XSD, BNode, Literal, URIRef
from rdflib.term import Node as Term

from graphllada.graphs.names import IS_A, holds_address, kind_of, last_part, one_line, split_words
from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.graphs.values import BOOLEANS, write_date, write_number, write_year_month

Statement = tuple[Term, Term, Term]

_NAME_PROPERTIES = (
    RDFS.label,
    SKOS.prefLabel,
    URIRef("http://schema.org/name"),
    URIRef("https://schema.org/name"),
    URIRef("http://xmlns.com/foaf/0.1/name"),
    URIRef("http://purl.org/dc/terms/title"),
    URIRef("http://purl.org/dc/elements/1.1/title"),
)
_ENGLISH, _UNTAGGED, _FOREIGN = range(3)
_NUMERIC = re.compile(re.escape(str(XSD)) + r"(decimal|double|float|\w*([Ii]nt|[Ii]nteger|[Ll]ong|[Ss]hort|[Bb]yte))")


class RdfNames:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._labels = _best_labels(statements)
        self._classes = {object_ for _, predicate, object_ in statements if predicate == RDF.type}
        self._lists, self._list_cells = _lists(statements)
        # rdflib's ids for blank nodes differ on every run.
        blanks = dict.fromkeys(term for statement in statements for term in statement if isinstance(term, BNode))
        self._blank_ids: dict[Term, str] = {blank: f"_:b{number}" for number, blank in enumerate(blanks, 1)}
        self._blank_roles: dict[Term, Term] = {o: p for _, p, o in reversed(statements) if isinstance(o, BNode)}
        self._blank_roles |= {s: o for s, p, o in reversed(statements) if isinstance(s, BNode) and p == RDF.type}

    def gives_name(self, statement: Statement) -> bool:
        """Whether it is a label, a translation of one, or part of a list that is named by its members."""
        subject, predicate, object_ = statement
        if subject in self._list_cells:
            return True
        label = self._labels.get(subject)
        if label is None or predicate not in _NAME_PROPERTIES or not isinstance(object_, Literal):
            return False
        translation = _language_rank(object_) == _FOREIGN and object_.language != label.language
        return translation or str(object_) == str(label)

    def members(self, term: Term) -> list[Term]:
        """The members of a list, or else the term itself."""
        return self._lists.get(term, [term])

    def term(self, term: Term) -> str:
        if isinstance(term, Literal):
            return f'"{term}"' + (
                f"@{term.language}" if term.language else f"^^<{term.datatype}>" * bool(term.datatype)
            )
        return self._blank_ids.get(term) or str(term)

    def triple(self, statement: Statement) -> Triple:
        subject, predicate, object_ = statement
        relation = IS_A if predicate == RDF.type else self._common_noun(predicate)
        return Triple(self._node(subject, ""), relation, self._node(object_, relation), str(predicate))

    def _common_noun(self, term: Term) -> str:
        if term in self._labels:
            label = one_line(self._labels[term])
            return label if " " in label else split_words(label)
        return "thing" if isinstance(term, BNode) else split_words(last_part(str(term)))

    def _node(self, term: Term, relation: str) -> Node:
        id_ = self.term(term)
        if isinstance(term, Literal):
            return Node(id_, *_name_literal(term, relation))
        if term in self._labels:
            return Node(id_, one_line(self._labels[term]))
        if term in self._lists:
            *most, last = (self._node(member, relation).name for member in self._lists[term])
            return Node(id_, f"{', '.join(most)} and {last}", Kind.LIST) if most else Node(id_, last)
        if isinstance(term, BNode):
            role = self._common_noun(self._blank_roles.get(term, term))
            return Node(id_, "unnamed " + role.removeprefix("has "))
        if holds_address(relation):
            return Node(id_, str(term))
        return Node(id_, self._common_noun(term) if term in self._classes else last_part(str(term)))


def _language_rank(label: Literal) -> int:
    language = (label.language or "mul").lower().partition("-")[0]
    return {"en": _ENGLISH, "mul": _UNTAGGED}.get(language, _FOREIGN)


def _best_labels(statements: Sequence[Statement]) -> dict[Term, Literal]:
    candidates: dict[Term, list[tuple[int, int, int, Literal]]] = defaultdict(list)
    for subject, predicate, object_ in statements:
        if predicate in _NAME_PROPERTIES and isinstance(object_, Literal) and object_.strip():
            rank = _language_rank(object_), _NAME_PROPERTIES.index(predicate), len(object_.language or "")
            candidates[subject].append((*rank, object_))
    return {term: min(labels, key=lambda label: label[:3])[3] for term, labels in candidates.items()}


def _lists(statements: Sequence[Statement]) -> tuple[dict[Term, list[Term]], set[Term]]:
    """The members of each plain RDF list, by its head, and the cells that those lists are made of."""
    facts = Counter(subject for subject, _, _ in statements)
    uses = Counter(object_ for _, _, object_ in statements)
    first: dict[Term, Term] = {
        s: o for s, p, o in statements if p == RDF.first and isinstance(s, BNode) and (facts[s], uses[s]) == (2, 1)
    }
    rest: dict[Term, Term] = {s: o for s, p, o in statements if p == RDF.rest and s in first}
    lists: dict[Term, list[Term]] = {}
    cells: set[Term] = set()
    # Each cell is pointed at once, so a walk from a head cannot enter a cycle.
    for head in rest.keys() - rest.values():
        chain = [head]
        while rest[chain[-1]] in rest:
            chain.append(rest[chain[-1]])
        if rest[chain[-1]] == RDF.nil and not any(first[cell] in first for cell in chain):
            lists[head] = [first[cell] for cell in chain]
            cells.update(chain)
    return lists, cells


def _name_literal(literal: Literal, relation: str) -> tuple[str, Kind]:
    value = one_line(literal)
    if literal.datatype == XSD.boolean and (word := (BOOLEANS | {"1": "yes", "0": "no"}).get(value.lower())):
        return word, Kind.BOOLEAN
    if written := write_date(value):
        return written, Kind.DATE
    if literal.datatype in (XSD.gYear, XSD.gYearMonth) and (written := write_year_month(value)):
        return written, kind_of(written)
    if _NUMERIC.fullmatch(literal.datatype or "") and (written := write_number(value, relation)):
        return written, Kind.NUMBER
    return value or '""', kind_of(value)
