"""What can be found wrong with a text from its graph alone."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from graphllada.graphs.triples import Triple
from graphllada.mentions.finding import Mention
from graphllada.mentions.words import FUNCTION_WORDS, GENDERED
from graphllada.pipeline.people import PRONOUNS

_NUMBER_WORD = re.compile(r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|[mb]illion")
_NEGATION = re.compile(r"\b(?:not|no|never|without|cannot|neither|nor)\b|n't\b", re.IGNORECASE)
_OPENERS = FUNCTION_WORDS | {"one", "another", "other", "some", "all", "each", "people", "what"}
COVERED = "\0"
"""Stands for each character of a name."""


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

    own, given = own_words(text, mentions), _words_of(triples)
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
    return _unsupported(own_words(text, mentions), _words_of(triples))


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


def own_words(text: str, mentions: Sequence[Mention]) -> str:
    """The text with its names covered."""
    parts, cursor = [], 0
    for mention in mentions:
        name = text[mention.start : mention.end]
        # A name's own full stop may end the sentence too.
        ends = name.endswith(".") and re.match(r" [A-Z]|$", text[mention.end : mention.end + 2])
        parts += [text[cursor : mention.start], COVERED * (len(name) - 1), "." if ends else COVERED]
        cursor = mention.end
    return "".join([*parts, text[cursor:]])


def _is_name(word: re.Match[str], text: str) -> bool:
    """Any word may have a capital at the start of a sentence. There, a name is one that stands as the subject."""
    if word.start() and not re.search(r"[.!?]\W? $", text[max(0, word.start() - 3) : word.start()]):
        return word[0] not in ("I", "A")
    return word[0].lower() not in _OPENERS and bool(re.match(r" (is|was|has|had|[A-Z]\w+)\b|'s", text[word.end() :]))
