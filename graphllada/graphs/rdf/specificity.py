"""Of a subject's types, the few that say the most."""

from collections import Counter, deque
from collections.abc import Sequence
from functools import cached_property, lru_cache

from graphllada.graphs.rdf import yago
from graphllada.graphs.rdf.labels import is_readable
from graphllada.graphs.rdf.naming import Names
from graphllada.graphs.rdf.store import Row, Store
from graphllada.graphs.rdf.terms import RDFS, TYPE, is_iri

MOST_TYPES = 5
_MOST_ANCESTORS = 500


class Types:
    def __init__(self, store: Store, names: Names) -> None:
        self._store, self._names = store, names
        self._ancestors = lru_cache(maxsize=1 << 12)(self._find_ancestors)

    def surplus(self, rows: Sequence[Row]) -> list[Row]:
        """Of the statements about one subject, the types to leave out."""
        typing = [row for row in rows if row.predicate == TYPE and is_iri(row.object)]
        if len(typing) < 2:
            return []
        types = dict.fromkeys(row.object for row in typing)
        # Two classes that are kinds of each other are equally specific.
        implied = {a for own in types for a in self._ancestors(own) if a in types and own not in self._ancestors(a)}
        narrowed = {yago.kind_of(own) for own in types if yago.is_class(own)}
        kept = [own for own in types if own not in implied and not (narrowed and self._name(own) in narrowed)]
        kept = [own for own in kept if self._says_something(own)] or kept
        if len(kept) > MOST_TYPES:
            kept.sort(key=self._sizes.__getitem__)
            names = [*dict.fromkeys(map(self._name, kept))][:MOST_TYPES]
            kept = [own for own in kept if self._name(own) in names]
        chosen = set(kept)
        return [row for row in typing if row.object not in chosen]

    @cached_property
    def _sizes(self) -> Counter[str]:
        """Where the input gives no hierarchy, the class with fewer members says more."""
        return self._store.counts(TYPE)

    def _name(self, iri: str) -> str:
        return self._names.common_noun(iri).node.name

    def _says_something(self, iri: str) -> bool:
        if yago.is_class(iri):
            return not yago.is_general(iri)
        return is_readable(iri) or bool(self._names.common_noun(iri).rows)

    def _find_ancestors(self, iri: str) -> frozenset[str]:
        found, waiting = set[str](), deque([iri])
        while waiting and len(found) < _MOST_ANCESTORS:
            parents = self._store.values(waiting.popleft(), [RDFS + "subClassOf"], most=_MOST_ANCESTORS)
            new = [row.object for row in parents if is_iri(row.object) and row.object not in found]
            found.update(new)
            waiting += new
        return frozenset(found)
