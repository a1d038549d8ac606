"""Cutting a graph into connected pieces of a size that a model handles well."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphllada.english.claims import NEGATION
from graphllada.english.inflection import listing
from graphllada.english.topics import topic_of
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of

Facts = tuple[Triple, ...]

_SMALL_GRAPH = 7


def cut(triples: Sequence[Triple], limit: int, large_limit: int | None = None) -> list[Facts]:
    """A connected graph within `limit` stays whole. Any other is cut to `large_limit`, a subject at a time.

    Facts about one subject are connected however they are divided. A group of them joins the piece before it if that
    has their subject, and room.
    """
    if len(triples) <= limit and _is_connected(triples):
        return [tuple(triples)] if triples else []
    size = limit if len(triples) <= limit else min(limit, large_limit or limit)
    pieces: list[Facts] = []
    for star in _stars(triples):
        for group in by_topic(star) if len(star) > size else [star]:
            for part in evenly(group, size):
                if pieces and len(pieces[-1]) + len(part) <= size and _has(pieces[-1], part[0].subject):
                    pieces[-1] += part
                else:
                    pieces.append(part)
    return pieces


def by_topic(triples: Sequence[Triple]) -> list[list[Triple]]:
    groups: dict[int, list[Triple]] = defaultdict(list)
    for triple in triples:
        groups[topic_of(triple.relation)].append(triple)
    return [groups[topic] for topic in sorted(groups)]


def halves(triples: Sequence[Triple]) -> list[Facts]:
    """Two pieces, or more where two could not both be connected."""
    return cut(triples, (len(triples) + 1) // 2)


def evenly(triples: Sequence[Triple], limit: int) -> list[Facts]:
    if len(triples) <= limit:
        return [tuple(triples)]
    count = -(-len(triples) // limit)
    bounds = [-(-len(triples) * number // count) for number in range(count + 1)]
    return [tuple(triples[bounds[number] : bounds[number + 1]]) for number in range(count)]


def with_lists(triples: Sequence[Triple], shortest: int, longest: int | None = None) -> list[Triple]:
    """Makes one fact of `shortest` or more that differ only in their objects. It takes the place of the first."""
    if not shortest or len({(triple.subject.term, triple.relation) for triple in triples}) == len(triples):
        return list(triples)
    alike: dict[tuple[Node, str, str, str] | int, list[Triple]] = defaultdict(list)
    subjects = {triple.subject for triple in triples}
    for number, triple in enumerate(triples):
        value = triple.object
        # "Only A or B" and "no" do not mix with other values.
        alone = value.implied or value.kind is Kind.LIST or value.name.startswith(("only ", "exactly ", "at "))
        # "Does not orbit A and B" could deny only the pair.
        alone = alone or bool(triple.qualifiers or NEGATION.search(triple.clause))
        alike[number if alone else (triple.subject, triple.relation, triple.predicate, triple.clause)].append(triple)
    places = {triple: number for number, triple in enumerate(triples)}
    merged = []
    for group in alike.values():
        # In a small graph, a value with facts of its own is better stated where they can follow it.
        leads_on = len(triples) <= _SMALL_GRAPH and any(triple.object in subjects for triple in group)
        if len(group) < max(2, shortest) or leads_on:
            merged += [(places[triple], triple) for triple in group]
        else:
            merged += [(places[part[0]], _listed(part)) for part in evenly(group, longest or len(group))]
    return [triple for _, triple in sorted(merged, key=lambda pair: pair[0])]


def unlisted(triple: Triple) -> list[Triple]:
    """The facts of the input that a fact of a piece stands for."""
    values = triple.object.members or [replace(triple.object, copy=0)]
    return [replace(triple, object=value) for value in values]


def _listed(group: Sequence[Triple]) -> Triple:
    members = tuple(triple.object for triple in group)
    name = listing([member.name for member in members])
    return replace(group[0], object=Node("list", name, Kind.LIST, members=members)) if len(group) > 1 else group[0]


def _has(piece: Facts, node: Node) -> bool:
    return any(node == triple.subject or node == triple.object for triple in piece)


def _is_connected(triples: Sequence[Triple]) -> bool:
    if all(triple.subject == triples[0].subject for triple in triples):
        return True
    reached = set(nodes_of(triples[:1]))
    left = list(triples[1:])
    while linked := [triple for triple in left if triple.subject in reached or triple.object in reached]:
        reached.update(nodes_of(linked))
        left = [triple for triple in left if triple not in linked]
    return not left


def _stars(triples: Sequence[Triple]) -> Iterator[list[Triple]]:
    """Each subject's facts, followed by those of the nodes that they lead to."""
    leaving: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        leaving[triple.subject.term].append(triple)
    objects = {node.term for triple in triples for node in triple.object.values}
    for root in sorted(leaving, key=lambda term: term in objects and term != triples[0].subject.term):
        stack = [root]
        while stack:
            if star := leaving.pop(stack.pop(), None):
                yield star
                stack += [node.term for triple in star for node in triple.object.values][::-1]
