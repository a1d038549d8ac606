"""A piece's shape: all that its wording may depend on, which leaves out the names themselves.

The shape's draft is written for stand-in names, which the shape alone decides. So a text is the same whichever piece of
its shape came first.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from graphllada.english.inflection import listing
from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.mentions.values import leading_number
from graphllada.models.name_classes import NameClass
from graphllada.pipeline.jobs import WriteJob

_STAND_INS = {
    "person": "Lena Marsh|Tomas Reyes|Ada Okafor|Ivan Holt|Mira Sato|Paul Verne|Nora Quinn|Omar Lind",
    "thing": "Valmora|Kestrin|Orlane|Brixa|Tessaly|Dunmore|Halvern|Quorra",
    "the thing": "Valmora Institute|Kestrin Union|Orlane Centre|Brixa Council|Tessaly League|Dunmore Academy",
    "the things": "Valmora Islands|Kestrin Rovers|Orlane Hills|Brixa Games|Tessaly Alps|Dunmore Giants",
    "titled": "The Long Road|The Glass Hour|The Red Door|The Last Light|The Open Sea|The Far Shore",
    "code": "KX-204|B7713|TR-58|M4410|QZ-9|H2036|VN-77|D9152",
    # Real words would bring their own sense, and "is a standard" would become "is a black".
    "word": "velmar|tessil|orlen|brixal|quelm|dunnet|halven|kestal",
    "words": "sensors|filters|valves|panels|cables|brackets|reports|samples",
    "a word": "module|device|component|vessel|structure|unit|facility|system",
    "the word": "main unit|north wing|upper deck|control room|second stage|outer layer",
}
_DATE = re.compile(r"(\d\d? )?([A-Z][a-z]+ )?[12]\d{3}")
_LONGEST_UNIT = 30


class Slot(NamedTuple):
    """What the shape knows of a node."""

    sort: str
    """A key of `_STAND_INS`, or "number", "date", or "itself" for a name that stays."""
    kind: Kind
    detail: str = ""
    """A number's unit, the form of a date, or the name that stays."""
    is_list: bool = False
    gender: str | None = None


class Fact(NamedTuple):
    subject: int
    relation: str
    object: int
    qualifiers: tuple[tuple[str, int], ...]
    description: str
    clause: str
    past: bool
    is_rdf: bool


class Shape(NamedTuple):
    slots: tuple[Slot, ...]
    facts: tuple[Fact, ...]
    out_of_domain: bool


class Shaper:
    def __init__(self, class_of: Callable[[str], NameClass]) -> None:
        self._class_of, self._slot = class_of, lru_cache(maxsize=1 << 16)(self._slot_of)

    def __call__(self, job: WriteJob) -> tuple[Shape, list[Node]]:
        """Also gives the node in each slot."""
        numbers: dict[Node, int] = {}

        def number(node: Node) -> int:
            return numbers.setdefault(node, len(numbers))

        facts = tuple(
            Fact(
                number(own.subject),
                own.relation,
                number(own.object),
                tuple((name, number(value)) for name, value in own.qualifiers),
                own.description,
                own.clause,
                own.past,
                "://" in own.predicate,
            )
            for own in job.triples
        )
        return Shape(tuple(self._slot_for(node, job.people) for node in numbers), facts, job.out_of_domain), [*numbers]

    def _slot_for(self, node: Node, people: Mapping[str, str]) -> Slot:
        if not node.members:
            return self._slot(node.name, node.kind, people.get(node.term))
        first = self._slot(node.members[0].name, node.members[0].kind, None)
        return (Slot("thing", Kind.NAME) if first.sort == "itself" else first)._replace(is_list=True)

    def _slot_of(self, name: str, kind: Kind, gender: str | None) -> Slot:
        if kind is Kind.BOOLEAN or name in ("0", "1") or name.startswith(("only ", "at ", "exactly ", "a ", "an ")):
            return Slot("itself", kind, name)
        if date := _DATE.fullmatch(name):
            return Slot("date", kind, f"{'{} ' * bool(date[1])}{'March ' * bool(date[2])}19{{}}")
        if (length := leading_number(name)) and kind is Kind.NUMBER and len(name) - length <= _LONGEST_UNIT:
            return Slot("number", kind, name[length:])
        if kind is not Kind.NAME:
            return Slot("itself", kind, name)
        if length and re.fullmatch(r" ?(%|°?[A-Z]{1,3}[a-z]?)", name[length:]):
            return Slot("number", kind, name[length:])
        return Slot(self._sort_of(name, gender is not None), kind, gender=gender)

    def _sort_of(self, name: str, is_person: bool) -> str:
        if is_person:
            return "person"
        if name.startswith(("The ", "the ", "A ", "An ")):
            return "titled"
        if " " not in name and re.search(r"[\d_/@]", name):
            return "code"
        if name[-1:].isdigit():  # The probe, which reads a name's last token, would class these at random.
            return "thing"
        found = self._class_of(name)
        if name.islower():
            return "words" if found.plural else "a word" if found.a else "the word" if found.the else "word"
        return "person" if found.person else f"{'the ' * found.the}thing{'s' * (found.plural and found.the)}"


def stand_in(shape: Shape) -> tuple[WriteJob, list[Node]]:
    """The piece that is written for the shape, and the node in each slot."""
    used = Counter[str]()

    def node_for(number: int, slot: Slot, member: str = "") -> Node:
        if slot.is_list:
            members = tuple(node_for(number, slot._replace(is_list=False), own) for own in "ab")
            return Node(str(number), listing([own.name for own in members]), Kind.LIST, members=members)
        used[slot.sort] += 1
        return Node(f"{number}{member}", _name_for(slot, used[slot.sort] - 1), slot.kind)

    nodes = [node_for(number, slot) for number, slot in enumerate(shape.slots)]
    triples = tuple(
        replace(
            Triple(nodes[fact.subject], fact.relation, nodes[fact.object], "rdf://" * fact.is_rdf + fact.relation),
            qualifiers=tuple((name, nodes[value]) for name, value in fact.qualifiers),
            description=fact.description,
            clause=fact.clause,
            past=fact.past,
        )
        for fact in shape.facts
    )
    people = {node.term: slot.gender for node, slot in zip(nodes, shape.slots, strict=True) if slot.gender is not None}
    return WriteJob(triples, people, shape.out_of_domain), nodes


def _name_for(slot: Slot, turn: int) -> str:
    if slot.sort == "itself":
        return slot.detail
    if slot.sort == "number":
        return f"{24 + 13 * turn}{slot.detail}"
    if slot.sort == "date":
        return slot.detail.format(*[str(12 + turn)] * (slot.detail.count("{}") - 1), 61 + 2 * turn)
    names = _STAND_INS[slot.sort].split("|")
    return names[turn % len(names)] + f" {turn}" * (turn >= len(names))
