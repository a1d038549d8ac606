"""Laying a graph out as a tree that grows to the right, a row for each leaf."""

from collections import defaultdict
from dataclasses import dataclass, field

from graphllada.pipeline.results import Result

BOX, GAP, ROW = 170, 130, 26
MOST_FACTS = 80
_COLUMNS = 3


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    name: str
    term: str


@dataclass(frozen=True)
class Arrow:
    start: Box
    end: Box
    relation: str
    check: str


@dataclass
class Drawing:
    boxes: list[Box] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    width: int = 0
    height: int = 0
    left_out: int = 0


def draw(result: Result) -> Drawing:
    """A node that several facts lead to is drawn for each, and a long chain starts again at the left."""
    doubtful_first = sorted(range(len(result.terms)), key=lambda n: result.checks[n] not in ("failed", "template"))
    leaving: dict[str, list[int]] = defaultdict(list)
    for number in sorted(doubtful_first[:MOST_FACTS]):
        leaving[result.terms[number][0]].append(number)
    drawing = Drawing(left_out=max(0, len(result.terms) - MOST_FACTS))

    def place(term: str, name: str, column: int) -> Box:
        box = Box(column * (BOX + GAP), drawing.height, name, term)
        drawing.boxes.append(box)
        drawing.width = max(drawing.width, box.x + BOX)
        facts = leaving.pop(term, []) if column + 1 < _COLUMNS else []
        for number in facts:
            _, relation, value = result.triples[number]
            end = place(result.terms[number][2], value, column + 1)
            drawing.arrows.append(Arrow(box, end, relation, result.checks[number]))
        drawing.height += 0 if facts else ROW
        return box

    while leaving:
        term, facts = next(iter(leaving.items()))
        place(term, result.triples[facts[0]][0], 0)
    return drawing
