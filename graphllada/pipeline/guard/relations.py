"""Which relations a model has met, and whether it has misworded the others."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from graphllada.english import relation_checks as patterns
from graphllada.english.words import content_words
from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.pipeline.guard.checks import own_words
from graphllada.pipeline.jobs import Problem

_NEW_SHARE = 0.5


class Relations:
    """A model may word a new relation as one that it has met, such as "age" as "was born in".

    So a new relation's own words must stand in the sentence with its object. So must any relation's in a graph
    that is out of domain, where a familiar name is no sign of a familiar sense.
    """

    def __init__(self, trained: Collection[str], strict_rdf: bool = False) -> None:
        self._strict_rdf, self._trained = strict_rdf, _keys(frozenset(trained))

    def is_familiar(self, relation: str) -> bool:
        return relation == IS_A or _key(relation) in self._trained

    def is_out_of_domain(self, triples: Sequence[Triple]) -> bool:
        """Whether the graph is unlike those of training: half its relations are new, as any is under `strict_rdf`."""
        relations = {(t.relation, self._strict_rdf and "://" in t.predicate) for t in triples}
        new = sum(strict or not self.is_familiar(relation) for relation, strict in relations)
        return new >= _NEW_SHARE * len(relations)

    def misworded(
        self, text: str, mentions: Sequence[Mention], triples: Sequence[Triple], out_of_domain: bool = False
    ) -> Iterator[Problem]:
        own, relations = own_words(text, mentions), [triple.relation for triple in triples]
        for triple in triples:
            relation, value = triple.relation, triple.object.values[0]
            starts, familiar = [m.start for m in mentions if m.node == value], self.is_familiar(relation)
            strict = not familiar or (out_of_domain and bool(content_words(relation)))
            stated = patterns.has_words(relation, patterns.sentences_at(starts, own))
            is_leaf = all(other.subject != triple.object for other in triples)
            if strict and not (stated or patterns.classifies(relation, starts, own)):
                yield Problem(f"does not state the relation “{relation}”", triple)
            elif starts and patterns.is_reversed(relation, own[: starts[0]]):
                yield Problem(f"states the relation “{relation}” the wrong way round", triple)
            elif strict and any(patterns.lacks_verb(relation, own[:start]) for start in starts):
                yield Problem(f"has no verb for the relation “{relation}”", triple)
            elif starts and is_leaf and patterns.is_in_apposition(relation, own[: starts[0]]):
                yield Problem(f"gives other facts to the object of “{relation}”")
            elif not familiar and patterns.stutters(relation, own, relations):
                yield Problem(f"repeats words of the relation “{relation}”", triple)


@lru_cache(maxsize=4)
def _keys(relations: frozenset[str]) -> frozenset[frozenset[str]]:
    """A model has many thousands, and every call of `verbalize` asks for them."""
    return frozenset(map(_key, relations))


@lru_cache(maxsize=1 << 12)
def _key(relation: str) -> frozenset[str]:
    """The same for "birth place" and "place of birth"."""
    return frozenset(content_words(relation, generic=True))
