"""Telling apart nodes that share a name within one text."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from graphllada.graphs.names import IS_A, is_web_address, last_part
from graphllada.graphs.triples import Node, Triple

Qualifier = Callable[[Node], str]
"""What could follow a node's name in brackets, or nothing."""


def _from_address(node: Node) -> str:
    """The album in …/Abacab_(album) or in …/album/Abacab."""
    own = last_part(node.term)
    if own.startswith(node.name + " ("):
        return own.removeprefix(node.name).strip(" ()")
    return last_part(node.term.rstrip("/#").replace("#", "/").rpartition("/")[0])


def keep_apart(triples: Sequence[Triple], qualifiers: Sequence[Qualifier] = ()) -> tuple[Triple, ...]:
    """Uses the first qualifier that tells all the namesakes apart, and else numbers them."""
    named: dict[str, dict[str, Node]] = defaultdict(dict)
    for triple in triples:
        for node in (triple.subject,) if triple.relation == IS_A else (triple.subject, triple.object):
            named[node.name][node.term] = node
    renamed: dict[tuple[str, str], Node] = {}
    for name, by_term in named.items():
        if len(by_term) > 1 and len(nodes := [node for node in by_term.values() if _is_entity(node)]) > 1:
            options = ([qualify(node) for node in nodes] for qualify in (*qualifiers, _from_address))
            numbers = [str(number) for number in range(1, len(nodes) + 1)]
            chosen = next((words for words in options if len(set(words)) == len(nodes)), numbers)
            for node, words in zip(nodes, chosen, strict=True):
                renamed[node.term, name] = replace(node, name=f"{name} ({words})") if words else node
    if not renamed:
        return tuple(triples)

    def distinct(node: Node) -> Node:
        return renamed.get((node.term, node.name), node)

    return tuple(replace(t, subject=distinct(t.subject), object=distinct(t.object)) for t in triples)


def _is_entity(node: Node) -> bool:
    return is_web_address(node.term) or node.term.startswith(("_:", "urn:", "file:"))
