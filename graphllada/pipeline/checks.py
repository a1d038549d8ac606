"""What can be found wrong with a text from its graph alone."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from graphllada.graphs.names import IS_A
from graphllada.graphs.phrasing import is_noun
from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.mentions.words import FUNCTION_WORDS, GENDERED, content_words, is_form_of
from graphllada.pipeline.people import PRONOUNS

_NUMBER_WORD = re.compile(r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion")
_NEGATION = re.compile(r"\b(?:not|no|never|without|cannot|neither|nor)\b|n't\b", re.IGNORECASE)
_OPENERS = FUNCTION_WORDS | {"one", "another", "other", "some", "all", "each", "people", "what"}
_COVERED = "\0"


@dataclass(frozen=True)
class Problem:
    message: str
    fact: Triple | None = None
    """The one that it concerns, if that can be told."""


def find_problems(
    text: str,
    mentions: Sequence[Mention],
    triples: Sequence[Triple],
    people: Mapping[str, str],
    fixed: Sequence[tuple[int, int]] = (),
    is_familiar: Callable[[str], bool] = lambda _: False,
) -> Iterator[Problem]:
    """Nodes that are missing, and names, numbers, genders and denials that the triples do not support.

    What is said in the `fixed` stretches is the user's own.
    """
    mentioned = {mention.node for mention in mentions}
    for triple in triples:
        for node in (triple.subject, *(triple.object.members or [triple.object])):
            if node not in mentioned and not node.implied:
                mentioned.add(node)
                yield Problem(f"does not mention {node.name}", triple)

    own, given = _own_words(text, mentions), _words_of(triples)
    for word in _unsupported(own, given):
        if not any(start <= word.start() < end for start, end in fixed):
            yield Problem(f"has the {'number' if _is_number(word[0]) else 'name'} {word[0]}, which the graph lacks")
    supported = given | {p for triple in triples for p in PRONOUNS.get(people.get(triple.subject.term, ""), ())}
    for word in GENDERED.finditer(own):
        if word[0].lower() not in supported and not any(start <= word.start() < end for start, end in fixed):
            yield Problem(f"says “{word[0]}”, but the graph gives no such gender")

    booleans = [triple for triple in triples if triple.object.implied]
    denials = sum(triple.object.name == "no" and not is_familiar(triple.relation) for triple in booleans)
    # Training pairs may word a boolean as they like: "Leave your dogs at home".
    free = sum(is_familiar(triple.relation) for triple in booleans)
    free += sum(len(_NEGATION.findall(triple.relation)) for triple in triples)
    free += sum(len(_NEGATION.findall(own[start:end])) for start, end in fixed)
    if not denials <= len(_NEGATION.findall(own)) <= denials + free:
        yield Problem("denies what the graph affirms, or affirms what it denies")


def unsupported_words(text: str, mentions: Sequence[Mention], triples: Sequence[Triple]) -> Iterator[re.Match[str]]:
    """The names and numbers that the triples lack."""
    return _unsupported(_own_words(text, mentions), _words_of(triples))


def _unsupported(own: str, supported: set[str]) -> Iterator[re.Match[str]]:
    for word in re.finditer(r"\w+", own):
        lower = word[0].lower()
        is_known = {lower, lower.removesuffix("s")} & supported or GENDERED.fullmatch(lower)
        if not is_known and (_is_number(lower) or (word[0][0].isupper() and _is_name(word, own))):
            yield word


def _words_of(triples: Sequence[Triple]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(name[:1000] for triple in triples for name in triple.names).lower()))


def _is_number(word: str) -> bool:
    return bool(re.search(r"\d", word) or _NUMBER_WORD.fullmatch(word.lower()))


class Relations:
    """Finds the mistakes that a small model makes in wording a relation.

    It may word one that it has never met as one that it has, such as "age" as "was born in". So a new relation's own
    words must stand in the sentence with its object. With `strict_rdf`, an RDF property is new even if its words are
    not: the "genre" of a writer is not performed.
    """

    def __init__(self, trained: Collection[str], strict_rdf: bool = False) -> None:
        self._strict_rdf = strict_rdf
        self._trained = {frozenset(content_words(relation, generic=True)) for relation in trained}

    def is_familiar(self, relation: str) -> bool:
        return relation == IS_A or frozenset(content_words(relation, generic=True)) in self._trained

    def misworded(self, text: str, mentions: Sequence[Mention], triples: Sequence[Triple]) -> Iterator[Problem]:
        own = _own_words(text, mentions)
        facts = Counter(end.term for t in triples for end in (t.subject, *(t.object.members or [t.object])))
        named = Counter(mention.node.term for mention in mentions)
        for triple in triples:
            value = (triple.object.members or [triple.object])[0]
            starts = [mention.start for mention in mentions if mention.node == value]
            if not self._has_words(triple, _sentences_at(starts, own)):
                yield Problem(f"does not state the relation “{triple.relation}”", triple)
            elif starts and _is_reversed(triple, own[: starts[0]]):
                yield Problem(f"states the relation “{triple.relation}” the wrong way round", triple)
            elif starts and _lacks_verb(triple, own[: starts[0]]):
                yield Problem(f"has no verb for the relation “{triple.relation}”", triple)
            elif starts and _takes_over(triple, own[: starts[0]], triples):
                yield Problem(f"gives other facts to the object of “{triple.relation}”")
            elif not self.is_familiar(triple.relation) and _stutters(triple.relation, own, triples):
                yield Problem(f"repeats words of the relation “{triple.relation}”", triple)
            elif named[value.term] > facts[value.term] or named[triple.subject.term] > facts[triple.subject.term]:
                yield Problem("names a node more often than it has facts")

    def _has_words(self, triple: Triple, sentence: str) -> bool:
        relation, wanted = triple.relation, content_words(triple.relation)
        if self.is_familiar(relation) and not (self._strict_rdf and wanted and "://" in triple.predicate):
            return True
        wanted, words = wanted or content_words(relation, generic=True), re.findall(r"\w+", sentence.lower())
        found = sum(any(is_form_of(word, stem) for word in words) for stem in wanted)
        # A long label lists alternatives, and no sentence needs them all.
        lenient = len(wanted) > 3 or re.search(r" or |/|\(", relation)
        return found >= ((len(wanted) + 1) // 2 if lenient else len(wanted))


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


def _lacks_verb(triple: Triple, before: str) -> bool:
    """ "Ann given name Bea", "was made in 2006 and screenwriter Bob", or "was illustrator by Bob"."""
    noun, (head, _, kind) = re.escape(triple.relation), triple.relation.partition(" of ")
    turned = f"|{re.escape(f'{kind} {head}')} of" if kind else ""
    bare = rf"((^|\. |{_COVERED} and ){_COVERED}* ?({noun}s?( by)?{turned})|\bwas {noun} (by|on)) $"
    return is_noun(triple.relation) and not triple.relation.endswith("ing") and bool(re.search(bare, before))


def _takes_over(triple: Triple, before: str, triples: Sequence[Triple]) -> bool:
    """ "The architect of the stadium, Populous, has a capacity", where the object has no facts of its own."""
    apposition = re.search(rf"\bThe {re.escape(triple.relation)}s? of (the )?{_COVERED}+, (the )?$", before)
    return bool(apposition) and all(other.subject != triple.object for other in triples)


def _own_words(text: str, mentions: Sequence[Mention]) -> str:
    """The text with its names covered."""
    parts, cursor = [], 0
    for mention in mentions:
        name = text[mention.start : mention.end]
        # A name's own full stop may end the sentence too.
        ends = name.endswith(".") and re.match(r" [A-Z]|$", text[mention.end : mention.end + 2])
        parts += [text[cursor : mention.start], _COVERED * (len(name) - 1), "." if ends else _COVERED]
        cursor = mention.end
    return "".join([*parts, text[cursor:]])


def _is_name(word: re.Match[str], text: str) -> bool:
    """Any word may have a capital at the start of a sentence. There, a name is one that stands as the subject."""
    if word.start() and not re.search(r"[.!?]\W? $", text[max(0, word.start() - 3) : word.start()]):
        return word[0] not in ("I", "A")
    return word[0].lower() not in _OPENERS and bool(re.match(r" (is|was|has|had|[A-Z]\w+)\b|'s", text[word.end() :]))


def _sentences_at(places: Sequence[int], text: str) -> str:
    """All of them, if there is no place."""
    sentences = re.finditer(r"[^.]+", text)
    return " ".join(s[0] for s in sentences if not places or any(s.start() <= place < s.end() for place in places))
