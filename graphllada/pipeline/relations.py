"""Which relations a model has met, and the mistakes that a small one makes in wording the others."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from graphllada.graphs.names import IS_A
from graphllada.graphs.phrasing import is_noun
from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.mentions.words import content_words, is_form_of
from graphllada.pipeline.checks import COVERED, Problem, own_words

_FOREIGN_SHARE = 0.5
_CLASSIFYING = ("occupation", "profession", "job title", "role", "type")
# What a verb follows, and a noun cannot.
_BEFORE_A_VERB = rf"(?:{COVERED}|\b(?:[Ii]t|is|was|are|were|who|which|that|and))"
_POSSESSIVE = r"\b(?:[Ii]ts|[Hh]is|[Hh]er|whose)\b|'s"


class Relations:
    """A model may word a new relation as one that it has met, such as "age" as "was born in".

    So a new relation's own words must stand in the sentence with its object. So must any relation's in a foreign
    graph, where a familiar name is no sign of a familiar sense: the "genre" of a writer is not performed.
    """

    def __init__(self, trained: Collection[str], strict_rdf: bool = False) -> None:
        self._strict_rdf, self._trained = strict_rdf, set(map(_key, trained))

    def is_familiar(self, relation: str) -> bool:
        return relation == IS_A or _key(relation) in self._trained

    def is_foreign(self, triples: Sequence[Triple]) -> bool:
        """Whether the graph is unlike those of training: half its relations are new, as any is under `strict_rdf`."""
        relations = {(t.relation, self._strict_rdf and "://" in t.predicate) for t in triples}
        new = sum(strict or not self.is_familiar(relation) for relation, strict in relations)
        return new >= _FOREIGN_SHARE * len(relations)

    def misworded(
        self, text: str, mentions: Sequence[Mention], triples: Sequence[Triple], foreign: bool = False
    ) -> Iterator[Problem]:
        own = own_words(text, mentions)
        facts = Counter(end.term for t in triples for end in (t.subject, *(t.object.members or [t.object])))
        named = Counter(mention.node.term for mention in mentions)
        for triple in triples:
            value, familiar = (triple.object.members or [triple.object])[0], self.is_familiar(triple.relation)
            starts = [mention.start for mention in mentions if mention.node == value]
            strict = not familiar or (foreign and bool(content_words(triple.relation)))
            if strict and not (_has_words(triple.relation, _sentences_at(starts, own)) or _is_one(triple, starts, own)):
                yield Problem(f"does not state the relation “{triple.relation}”", triple)
            elif starts and _is_reversed(triple, own[: starts[0]]):
                yield Problem(f"states the relation “{triple.relation}” the wrong way round", triple)
            elif strict and any(_lacks_verb(triple.relation, own[:start].rpartition(". ")[2]) for start in starts):
                yield Problem(f"has no verb for the relation “{triple.relation}”", triple)
            elif starts and _takes_over(triple, own[: starts[0]], triples):
                yield Problem(f"gives other facts to the object of “{triple.relation}”")
            elif not familiar and _stutters(triple.relation, own, triples):
                yield Problem(f"repeats words of the relation “{triple.relation}”", triple)
            elif named[value.term] > facts[value.term] or named[triple.subject.term] > facts[triple.subject.term]:
                yield Problem("names a node more often than it has facts")


@lru_cache(maxsize=1 << 12)
def _key(relation: str) -> frozenset[str]:
    """The same for "birth place" and "place of birth"."""
    return frozenset(content_words(relation, generic=True))


def _has_words(relation: str, sentence: str) -> bool:
    wanted = content_words(relation) or content_words(relation, generic=True)
    words = re.findall(r"\w+", sentence.lower())
    found = sum(any(is_form_of(word, stem) for word in words) for stem in wanted)
    # A long label lists alternatives, and no sentence needs them all.
    lenient = len(wanted) > 3 or re.search(r" or |/|\(", relation)
    return found >= ((len(wanted) + 1) // 2 if lenient else len(wanted))


def _is_one(triple: Triple, starts: Sequence[int], text: str) -> bool:
    """ "Ann is a pilot" states an occupation without the word."""
    said = (re.search(r"\b(is|was|served as) an? $", text[:start]) for start in starts)
    return triple.relation.lower() in _CLASSIFYING and any(said)


def _lacks_verb(relation: str, before: str) -> bool:
    """As in "Ann given name Bea", "It pollinator is", "was illustrator by" or "Ann also known as Bea".

    `before` is the sentence up to the object.
    """
    if relation.endswith((" by", "known as")) and not relation.startswith(("is ", "was ", "has ")):
        return bool(re.fullmatch(rf"(It|(The )?{COVERED}+) {re.escape(relation)} (the )?", before))
    if not is_noun(relation) or relation.endswith(("ing", "ed")):
        return False
    head, _, kind = relation.partition(" of ")
    noun = "|".join(map(re.escape, [relation, f"{kind} {head}"] if kind else [relation]))
    if not (found := re.search(rf"({_BEFORE_A_VERB}) (?:{noun})s? ((?:[a-z]+ ){{0,2}})$", before)):
        return False
    # After "and" it may share what came before: "Its colour is red and size is", "It has a roof and door count of".
    shared = _POSSESSIVE if re.match(r"(is|was|are|were) ", found[2]) else r"\bha[sd] an? "
    return not (found[1] == "and" and found[2] and re.search(shared, before))


def _stutters(relation: str, text: str, triples: Sequence[Triple]) -> bool:
    """The pull towards a relation's words can give "sport is sport", or "synonymonym"."""
    given = " ".join(triple.relation for triple in triples).lower()
    return any(
        text.lower().count(word) > given.count(word) or word + word[-4:] in text
        for word in content_words(relation, generic=True)
        if len(word) > 3
    )


def _is_reversed(triple: Triple, before: str) -> bool:
    """ "Abacab is an artist of Genesis", where Genesis is the artist. `before` is the text up to the object."""
    noun = triple.relation.removeprefix("has ")
    claim = rf"\b(is|was|are|were) (an? |the )?{re.escape(noun)}s? (of |in |for |from |called )?(the )?$"
    return is_noun(noun) and bool(re.search(claim, before[-len(noun) - 30 :]))


def _takes_over(triple: Triple, before: str, triples: Sequence[Triple]) -> bool:
    """ "The architect of the stadium, Populous, has a capacity", where the object has no facts of its own."""
    apposition = re.search(rf"\bThe {re.escape(triple.relation)}s? of (the )?{COVERED}+, (the )?$", before)
    return bool(apposition) and all(other.subject != triple.object for other in triples)


def _sentences_at(places: Sequence[int], text: str) -> str:
    """All of them, if there is no place."""
    sentences = re.finditer(r"[^.]+", text)
    return " ".join(s[0] for s in sentences if not places or any(s.start() <= place < s.end() for place in places))
