"""Writing a wording out. Repairs are made around the names, never inside them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from graphllada.english.inflection import separators
from graphllada.english.marks import NODE_MARK, Marks, joined
from graphllada.english.repairs import FOR_BENCHMARK_MODELS, NAMES, repaired
from graphllada.english.repairs.context import Context, Noun, Statement
from graphllada.english.sentences import capitalised, sentences, spaced, with_capitals
from graphllada.errors import InputError
from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Node, Triple, nodes_of
from graphllada.mentions.finding import Mention
from graphllada.mentions.wording import Wording
from graphllada.settings.decoding import WordingSettings


class Rendered(NamedTuple):
    text: str
    mentions: list[Mention]
    repairs: tuple[str, ...] = ()
    """Those that changed it."""


def repairs_for(settings: WordingSettings) -> frozenset[str]:
    names = FOR_BENCHMARK_MODELS if settings.repairs is None else settings.repairs
    if unknown := set(names) - set(NAMES):
        raise InputError(f"wrong setting: repairs: there is no {min(unknown)!r}. Choose from {', '.join(NAMES)}.")
    kinds = set() if settings.guess_kinds else {"guessed-kind"}
    return frozenset({*names} - {"guessed-kind"} | kinds if settings.repair else ())


@dataclass(frozen=True)
class Renderer:
    repairs: Collection[str] = FOR_BENCHMARK_MODELS
    is_familiar: Callable[[str], bool] = lambda _: True
    """Whether the model was trained on a relation."""

    def draft(
        self,
        wording: Wording,
        triples: Sequence[Triple] = (),
        people: Mapping[str, str] | None = None,
        out_of_domain: bool = False,
    ) -> Rendered:
        marks = Marks(nodes_of(triples))
        marked = capitalised(with_capitals(spaced(marks.write(_spoken(wording)))))
        context = self.context(marks, triples, people or {}, out_of_domain=out_of_domain)
        marked, made = repaired(marked, context, self.repairs, "words", "draft")
        return assemble(marks.read(capitalised(with_capitals(marked))))._replace(repairs=made)

    def blank(self, wording: Wording, before: str, after: str) -> Rendered:
        """One blank of a template, between text that may not be changed."""
        marks, opens = Marks[Node](), before.rstrip()[-1:] in ".!?"
        marked = spaced(marks.write(_spoken(wording)))
        context = self.context(marks, (), {}, before=before, after=after)
        marked, made = repaired(marked, context, self.repairs, "words", "blank")
        marked = with_capitals(capitalised(marked) if opens else marked)
        return assemble(marks.read(marked), opens)._replace(repairs=made)

    def context(self, marks: Marks[Node], triples: Sequence[Triple], people: Mapping[str, str], **more: Any) -> Context:
        statements = self.statements(marks, triples, people)
        return Context({marks.of(node): _noun(node, marks, people) for node in marks.nodes}, statements, **more)

    def statements(self, marks: Marks[Node], triples: Sequence[Triple], people: Mapping[str, str]) -> list[Statement]:
        return [
            Statement(
                _noun(triple.subject, marks, people),
                triple.relation,
                _noun(triple.object, marks, people),
                triple.relation == IS_A,
                self.is_familiar(triple.relation),
            )
            for triple in triples
            if triple.qualifies is None
        ]


def _noun(node: Node, marks: Marks[Node], people: Mapping[str, str]) -> Noun:
    kind: Any = node.kind.name.lower()
    return Noun(marks.of(node), node.name, node.term, kind, people.get(node.term))


def assemble(wording: Wording, opens_sentence: bool = True) -> Rendered:
    """The text, with a mention for each node, or for each member of a list."""
    parts: list[str] = []
    mentions: list[Mention] = []
    length = 0
    for part in wording:
        last = parts[-1] if parts else "" if opens_sentence else " "
        if isinstance(part, str):  # "Acme Inc." ends its sentence with its own full stop.
            written = part.removeprefix(".") if last.endswith((".", "!", "?")) else part
        else:
            members, start = part.values, length
            for member, separator in zip(members, separators([member.name for member in members]), strict=True):
                mentions.append(Mention(start, start + len(member.name), member))
                start += len(member.name) + len(separator)
            # "the address of Ann" is a description and not a name, so it may take a capital.
            opens = part.term.startswith("_:") and re.match("(the|an?) ", part.name) and last[-2:] in ("", ". ")
            written = capitalised(part.name) if opens else part.name
        parts.append(written)
        length += len(written)
    return Rendered("".join(parts), mentions)


def has_bare_names(wording: Wording) -> bool:
    """Whether some sentence has a node and no word, and so states nothing."""
    found = sentences(with_capitals(spaced(Marks[Node]().write(_spoken(wording)))))
    return any(re.search(NODE_MARK, sentence) and not re.search(r"\w", sentence) for sentence in found)


def has_bare_copy(wording: Wording) -> bool:
    """Whether a node's copy merely follows it, as in "born in Oslo, Oslo", which leaves the copy's fact unstated."""
    spoken = _spoken(wording)
    nodes = [(place, part) for place, part in enumerate(spoken) if isinstance(part, Node)]
    return any(
        first.term == second.term
        and first != second
        and "".join(map(str, spoken[start + 1 : end])).strip(", ") in ("", "and", "in")
        for (start, first), (end, second) in pairwise(nodes)
    )


def _spoken(wording: Wording) -> Wording:
    """An implied node's token only marks its fact as stated."""
    return joined(part for part in wording if not (isinstance(part, Node) and part.implied))
