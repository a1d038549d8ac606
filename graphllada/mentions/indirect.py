"""Mentions that only a model with forms can write: part of a name that holds another, a demonym, a pronoun."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from graphllada.english.demonyms import DEMONYMS
from graphllada.english.people import PRONOUNS
from graphllada.graphs.triples import Node
from graphllada.mentions.finding import Mention
from graphllada.mentions.forms import heads


def with_indirect(
    mentions: Sequence[Mention], nodes: Sequence[Node], text: str, people: Mapping[str, str]
) -> list[Mention]:
    named, genders = {mention.node for mention in mentions}, Counter(people.values())
    unfound, names = {node.name: node for node in nodes if node not in named}, {node.name for node in nodes}
    found = [part for mention in mentions for part in _parts(mention, text, unfound)]
    for node in nodes:
        words = [] if node in named else [f"(?i:{re.escape(head)})" for head, _ in heads(node.name, names)]
        words += [DEMONYMS[node.name]] if node.name in DEMONYMS else []
        if (gender := people.get(node.term)) in PRONOUNS and genders[gender] == 1:
            words.append(rf"(?<=\. ){PRONOUNS[gender][0].title()}(?= )")
        for match in (own for word in words for own in re.finditer(rf"\b{word}\b", text)):
            if not any(other.start < match.end() and match.start() < other.end for other in found):
                found.append(Mention(*match.span(), node))
    return sorted(found, key=lambda mention: mention.start)


def _parts(mention: Mention, text: str, unfound: dict[str, Node]) -> Iterator[Mention]:
    """ "Atlanta, Georgia" names two nodes, if nothing else names Georgia."""
    for head, tail in heads(text[mention.start : mention.end], unfound):
        yield Mention(mention.start, mention.start + len(head), mention.node)
        yield Mention(mention.end - len(tail), mention.end, unfound.pop(tail))
        return
    yield mention
