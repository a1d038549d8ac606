"""A text as words and nodes: what a model with node tokens reads and writes."""

import re
from collections.abc import Iterable, Sequence

from graphllada.graphs.triples import Node
from graphllada.mentions.finding import Mention

Wording = tuple[str | Node, ...]


def to_wording(text: str, mentions: Sequence[Mention]) -> Wording:
    parts: list[str | Node] = []
    cursor = 0
    for mention in mentions:
        parts += [text[cursor : mention.start], mention.node]
        cursor = mention.end
    return joined([*parts, text[cursor:]])


def joined(parts: Iterable[str | Node]) -> Wording:
    """The same parts with neighbouring strings merged and empty ones gone."""
    merged: list[str | Node] = []
    for part in parts:
        if isinstance(part, str) and merged and isinstance(merged[-1], str):
            merged[-1] += part
        elif part != "":
            merged.append(part)
    return tuple(merged)


# Private-use characters stand for nodes, so that one regular expression can span words and nodes.
_FIRST_MARK = 0xF0000
NODE_MARK = "[\U000f0000-\U000f0fff]"


class Marks:
    """Turns a wording into one string, with a single character for each node, and back."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = list(nodes)

    def of(self, node: Node) -> str:
        if node not in self.nodes:
            self.nodes.append(node)
        return chr(_FIRST_MARK + self.nodes.index(node))

    def node(self, mark: str) -> Node:
        return self.nodes[ord(mark) - _FIRST_MARK]

    def write(self, wording: Wording) -> str:
        return "".join(re.sub(NODE_MARK, "", part) if isinstance(part, str) else self.of(part) for part in wording)

    def read(self, marked: str) -> Wording:
        parts = re.split(f"({NODE_MARK})", marked)
        return joined(self.node(part) if index % 2 else part for index, part in enumerate(parts))
