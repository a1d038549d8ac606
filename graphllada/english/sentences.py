"""Where sentences end, and the spaces between words and names."""

import re
from collections.abc import Iterable
from itertools import pairwise

from graphllada.english.marks import NODE_MARK

Span = tuple[int, int]

_STOP = re.compile(r"""[.!?]["”')]*(?=\s+(\S))""")
_ABBREVIATION = re.compile(r"\b(?:[A-Z]|Dr|Mrs?|Ms|Mt|St|No|vs|etc|approx|e\.g|i\.e)$")


def sentence_spans(text: str, names: Iterable[Span] = ()) -> list[Span]:
    """No sentence ends inside one of the `names`, and one may start with a name in lower case."""
    spans = list(names)
    inside = {place for start, end in spans for place in range(start + 1, end)}
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}

    def is_end(stop: re.Match[str]) -> bool:
        abbreviated = stop.start() not in ends and _ABBREVIATION.search(text[max(0, stop.start() - 7) : stop.start()])
        opens = not stop[1].islower() or stop.start(1) in starts
        return stop.end() not in inside and opens and (stop.end() in ends or not abbreviated)

    gaps = [(0, 0), *((stop.end(), stop.start(1)) for stop in _STOP.finditer(text) if is_end(stop))]
    return [(start, end) for (_, start), (end, _) in pairwise([*gaps, (len(text), 0)])]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def ends_sentence(name: str, after: str) -> bool:
    """Whether a name's own full stop is the sentence's too, given the two characters after it."""
    return name.endswith(".") and bool(re.match(r" [A-Z]|$", after))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(marked: str) -> str:
    """A node token carries no space, so it gets those that a word would have."""

    def space_before(node: re.Match[str]) -> str:
        before = marked[: node.start()]
        opens = before.endswith(("(", "[", "“", "‘", "-", "/", "$", "£", "€", "#"))
        return node[0] if opens or (before.endswith('"') and before.count('"') % 2) else " " + node[0]

    text = " ".join(re.sub(rf"({NODE_MARK})(?=\w)", r"\1 ", re.sub(NODE_MARK, space_before, marked)).split())
    return re.sub(r" (?=[,.;:)](?!\w)|'s\b)", "", text)


def with_capitals(marked: str) -> str:
    """Only a stop after a name surely ends a sentence: after a word it may close an abbreviation."""
    return re.sub(rf"(?<={NODE_MARK}\. ).", lambda first: first[0].upper(), marked)
