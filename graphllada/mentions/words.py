"""The words of a text that carry its relations: those that are neither part of a name nor function words."""

import re
from collections.abc import Sequence
from itertools import takewhile

from graphllada.mentions.finding import Mention
from graphllada.mentions.values import Span

FUNCTION_WORDS = frozenset(
    """a about also although an and are as at be been being both but by did do does during for from had has have he her
    here him his however in into is it its of on onto or s she than that the their them there these they this those
    to under was were when where which while who whom whose with within""".split()  # noqa: SIM905
)
GENDERED = re.compile(r"\b(he|she|his|her|him|hers|himself|herself)\b", re.IGNORECASE)
# A sentence can carry these by a preposition, as "born in" does the "place" of "place of birth".
_GENERIC = {"place", "date", "year", "time", "number", "count", "total", "country", "location", "site", "language"}
_GENERIC |= {"kind", "type", "company"}
_FAMILIES = (
    "birth born", "death died dies", "burial buried", "spouse married", "author writer written wrote writing",
    "residence resides lives lived", "located location based situated", "speaks spoken", "child children",
    "citizenship citizen national", "cast starring stars starred", "inception founded established created",
    "employer employed worked works", "educated studied attended graduated", "award awarded won received",
    "alma mater studied attended graduated", "military branch served",
    "occupation worked works", "instrument plays played", "architect designed", "capacity holds seats",
    "publication published released", "owner owned owns", "member belongs", "runtime runs running",
    "duration long lasts", "height tall high", "alternative known",
)  # fmt: skip
_RELATED = {(word, other) for family in _FAMILIES for word in family.split() for other in family.split()}


def content_words(relation: str, generic: bool = False) -> list[str]:
    words = re.findall(r"[^\W_]+", relation.lower())
    return [word for word in words if word not in FUNCTION_WORDS and (generic or word not in _GENERIC)]


def is_form_of(word: str, other: str) -> bool:
    """Whether two words in lower case share a stem, as "performed" and "performer" do, or a sense."""
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(word, other, strict=False)))
    return shared >= min(len(other), max(4, min(len(word), len(other)) - 3)) or (word, other) in _RELATED


def relation_words(text: str, mentions: Sequence[Mention]) -> list[Span]:
    return [
        word.span()
        for word in re.finditer(r"[^\W\d_]+", text)
        if word[0].lower() not in FUNCTION_WORDS and not any(m.start <= word.start() < m.end for m in mentions)
    ]
