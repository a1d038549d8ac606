"""Checking a text's facts with an entailment model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphllada.graphs.names import IS_A
from graphllada.graphs.plain import sentence_for
from graphllada.graphs.triples import Kind, Triple
from graphllada.mentions.finding import Mention
from graphllada.models.checker.entailment import Entailment

ENTAILED = 2.0
"""In log-odds, chosen by eval/faithfulness/choose_verifier.py."""
# With real names the model answers from what it knows of the world, and hardly sees which way a fact runs.
_SUBJECT, _OBJECT = "Zorba", "Milten"
_SYMMETRIC = re.compile(
    r"\b(?:spouse|married|sibling|partner|friend|knows|associated|related|similar|comparable|same as|equivalent"
    r"|disjoint|different|inverse|border|neighbou?r|adjacent|twin|known as)(?:s|ned|ship)?\b|name$"
)
_LONGEST_NAME = 120

Case = tuple[str, Sequence[Mention], Triple]
"""A text, its mentions, and a fact that it should state."""


def fact_scores(judge: Entailment, cases: Sequence[Case]) -> list[tuple[float, float]]:
    """The log-odds that each text entails its fact, and that it entails the fact reversed."""
    pairs: list[tuple[str, str]] = []
    for text, mentions, triple in cases:
        premise, fact = _disguised(text, mentions, triple)
        pairs.append((premise, sentence_for(fact)))
        if is_directed(triple):
            pairs.append((premise, sentence_for(replace(fact, subject=fact.object, object=fact.subject))))
    scores = iter(judge.log_odds(pairs))
    return [(next(scores), next(scores) if is_directed(triple) else float("-inf")) for _, _, triple in cases]


def verify(judge: Entailment, cases: Sequence[Case]) -> list[bool]:
    """A fact must be entailed, and more surely than its reverse."""
    return [forward > max(ENTAILED, backward) for forward, backward in fact_scores(judge, cases)]


def is_directed(triple: Triple) -> bool:
    named = triple.object.kind in (Kind.NAME, Kind.LIST) and triple.object.term != triple.subject.term
    return named and triple.relation != IS_A and not _SYMMETRIC.search(triple.relation)


def _disguised(text: str, mentions: Sequence[Mention], triple: Triple) -> tuple[str, Triple]:
    """Text and fact with made-up names for the fact's ends. The model wrote no name, so a long one can be cut."""
    found = {mention.node.term for mention in mentions}
    value, *others = triple.object.values
    names = {triple.subject.term: _SUBJECT}
    if value.kind is Kind.NAME and triple.relation != IS_A and not value.name.islower():
        names.setdefault(value.term, _OBJECT)
    names = {term: name for term, name in names.items() if term in found}
    # A list was written out by rule, so its first member speaks for the rest, which go with what joins them.
    dropped = {other.term for other in others} - {value.term, triple.subject.term}
    parts, cursor = [], 0
    for mention in mentions:
        between, name = text[cursor : mention.start], text[mention.start : mention.end]
        if not (mention.node.term in dropped and between.strip(",; ") in ("", "and")):
            parts += [between, names.get(mention.node.term, name[:_LONGEST_NAME])]
        cursor = mention.end
    subject, value = (replace(n, name=names.get(n.term, n.name[:_LONGEST_NAME])) for n in (triple.subject, value))
    return "".join([*parts, text[cursor:]]), replace(triple, subject=subject, object=value)
