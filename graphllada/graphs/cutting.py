"""Cutting a graph into pieces of a size that the model was trained on."""

from collections import defaultdict
from collections.abc import Sequence

from graphllada.graphs.triples import Node, Triple


def cut(triples: Sequence[Triple], limit: int) -> list[tuple[Triple, ...]]:
    """Pieces of nearly equal size, in depth-first order so that neighbouring facts stay together."""
    if len(triples) <= limit:
        return [tuple(triples)]
    ordered = _depth_first(triples)
    count = -(-len(ordered) // limit)
    bounds = [-(-len(ordered) * number // count) for number in range(count + 1)]
    return [tuple(ordered[bounds[number] : bounds[number + 1]]) for number in range(count)]


def _depth_first(triples: Sequence[Triple]) -> list[Triple]:
    leaving: dict[Node, list[Triple]] = defaultdict(list)
    for triple in triples:
        leaving[triple.subject].append(triple)
    objects = {triple.object for triple in triples}
    ordered = []
    for root in sorted(leaving, key=objects.__contains__):
        stack = leaving.pop(root, [])[::-1]
        while stack:
            ordered.append(stack.pop())
            stack += leaving.pop(ordered[-1].object, [])[::-1]
    return ordered
