"""The order of a long description: what a thing is, how it began, its work, its ties, and how it ended."""

import re
from collections.abc import Sequence
from functools import lru_cache

from graphllada.graphs.triples import Triple

_TOPICS = (
    r"^(is a|is a kind of|type|occupation|profession|gender)$",
    r"birth(?! name)|born|inception|found(ed|er|ing)|establish|creat(ed|or|ion)|citizenship|nationality",
    r"\bname\b|pseudonym|nickname|title|known as",
    r"father|mother|parent|sibling|spouse|child|partner",
    r"educat|alma mater|degree",
    r"country|locat|address|region|residence",
    r"employer|work|genre|active|member",
    r"award|nominat",
    r"language|speaks",
    None,
    r"death|died|burial|dissol|abolish|demolish",
)


def by_topic(triples: Sequence[Triple]) -> list[list[Triple]]:
    groups: list[list[Triple]] = [[] for _ in _TOPICS]
    for triple in triples:
        groups[_topic(triple.relation)].append(triple)
    return [group for group in groups if group]


@lru_cache(maxsize=1 << 12)
def _topic(relation: str) -> int:
    return next((n for n, words in enumerate(_TOPICS) if words and re.search(words, relation)), _TOPICS.index(None))
