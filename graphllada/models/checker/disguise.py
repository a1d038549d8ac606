"""A text and its facts with stand-ins for their names, so that the checker cannot answer from what it knows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from graphllada.english.sentences import Span, ends_sentence
from graphllada.graphs.names import IS_A
from graphllada.graphs.plain import sentence_for
from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.mentions.finding import Mention, find_mentions
from graphllada.mentions.values import leading_number, states_amount

# Each is one token, and could be a person, a place or a firm.
_NAMES = """Jordan Morgan Taylor Parker Madison Lincoln Phoenix Dakota Austin Hudson Carter Milton Sydney Kelly Logan
    Bailey Preston Quinn Riley Harper Dallas Chester Avery Blake Cameron Devon Franklin Graham Hamilton Kent""".split()  # noqa: SIM905
_STAND_INS = {
    Kind.NAME: _NAMES,
    Kind.NUMBER: [str(23 + 17 * number % 76) for number in range(30)],
    Kind.DATE: [str(1951 + 13 * number % 48) for number in range(30)],
}
_AMOUNT = re.compile(r"[^\w\s]?\d[\d.,]* ?\S{0,4}")
_DESCRIPTION_WORDS = 16
_COMMON_NOUN_WORDS = 4


@dataclass(frozen=True)
class Disguised:
    text: str
    origins: list[Span]
    """For each of its characters, what it stands for in the real text."""
    claims: list[str]
    """A plain sentence for each fact."""


def values_of(triple: Triple) -> tuple[Node, ...]:
    return triple.subject, triple.object, *(value for _, value in triple.qualifiers)


def sure_mentions(triples: Iterable[Triple], text: str) -> list[Mention]:
    """A misspelt name or a nearby number may be another value, which is for the checker to say."""
    nodes = list(dict.fromkeys(node for triple in triples for node in values_of(triple)))
    return [
        mention
        for mention in find_mentions(nodes, text, misspelt=False)
        if mention.node.kind is not Kind.NUMBER or states_amount(mention.node.name, text[mention.start : mention.end])
    ]


def disguised(
    text: str, stretches: Sequence[Span], mentions: Sequence[Mention], triples: Sequence[Triple], shift: int = 0
) -> Disguised:
    """The `stretches` of the text, joined. `shift` picks other stand-ins."""
    classes = {triple.object.name for triple in triples if triple.relation == IS_A}
    given = [*(text[start:end] for start, end in stretches), *(name for triple in triples for name in triple.names)]
    taken = set(re.findall(r"\w+", " ".join(given)))
    spare = {kind: _unused(own, taken, shift) for kind, own in _STAND_INS.items()}
    stand_ins: dict[str, str | None] = {}
    parts, origins = list[str](), list[Span]()

    def keep(start: int, end: int) -> None:
        parts.append(text[start:end])
        origins.extend((place, place + 1) for place in range(start, end))

    for cursor, last in stretches:
        for mention in (own for own in mentions if cursor <= own.start and own.end <= last):
            node = mention.node
            if node.name not in stand_ins:
                stand_ins[node.name] = None if _has_meaning(node, classes) else next(spare[_looks(node)], None)
            if stand_in := stand_ins[node.name]:
                end = _hidden_end(mention, text)
                keep(cursor, mention.start)
                parts.append(stand_in)
                origins += [(mention.start, end)] * len(stand_in)
                cursor = end
        keep(cursor, last)
        parts.append(" ")
        origins.append((last, last))

    def hidden(node: Node) -> Node:
        if not (stand_in := stand_ins.get(node.name)):
            return node
        return replace(node, name=stand_in + node.name[leading_number(node.name) :] * (node.kind is Kind.NUMBER))

    def claim(triple: Triple) -> str:
        qualifiers = tuple((name, hidden(value)) for name, value in triple.qualifiers)
        sentence = sentence_for(
            replace(triple, subject=hidden(triple.subject), object=hidden(triple.object), qualifiers=qualifiers)
        )
        meaning = " ".join(triple.description.split()[:_DESCRIPTION_WORDS])
        return f"{sentence} [{meaning}]" if meaning and not triple.clause else sentence

    return Disguised("".join(parts)[:-1], origins[:-1], list(map(claim, triples)))


def _unused(stand_ins: list[str], taken: set[str], shift: int) -> Iterator[str]:
    start = shift % len(stand_ins)
    return (own for own in stand_ins[start:] + stand_ins[:start] if own not in taken)


def _looks(node: Node) -> Kind:
    """ "£3,200" and "640 MW" are names to the generator, but must not read as a person here."""
    return Kind.NUMBER if node.kind is Kind.NAME and _AMOUNT.fullmatch(node.name) else node.kind


def _has_meaning(node: Node, classes: set[str]) -> bool:
    """A text may state "colour: red" by the word alone, so a class or a common noun stays."""
    if node.kind is not Kind.NAME:
        return node.kind not in _STAND_INS
    return node.name in classes or (node.name.islower() and node.name.count(" ") < _COMMON_NOUN_WORDS)


def _hidden_end(mention: Mention, text: str) -> int:
    """A number's unit stays, to be compared, and so does a full stop that also ends the sentence."""
    written = text[mention.start : mention.end]
    if mention.node.kind is Kind.NUMBER and (length := leading_number(written)):
        return mention.start + length
    return mention.end - ends_sentence(written, text[mention.end : mention.end + 2])
