"""Each mention in its place in a text: the forms that are open to it there, and what the choice may depend on."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from graphllada.english.dictionary import tags_of
from graphllada.english.people import PRONOUNS
from graphllada.english.sentences import capitalised
from graphllada.graphs.qualifiers import spread
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of
from graphllada.mentions.finding import Mention, fold
from graphllada.mentions.forms import DEMONYM, SURNAME, Form, forms_of, heads, says_less

PRONOUN = "pronoun"

_WORD = re.compile(r"'s\b|\w+|\S")
# A date's style is its writer's habit. Further cues made the choice worse on held-out categories.
_DATE_CUES = ("", "name", "before")
_NEAR = 40
"""How many characters on each side of a mention are looked at."""


@dataclass(frozen=True)
class Use:
    forms: tuple[tuple[str, Form], ...]
    """As each would be written here."""
    cues: tuple[str, ...]


class Uses:
    """For one graph's text, which is to be given in order."""

    def __init__(self, triples: Sequence[Triple], people: Mapping[str, str]) -> None:
        facts = spread(triples)
        self._people, self._named = people, set[str]()
        self._relations = {fact.object.term: fact.relation for fact in reversed(facts)}
        self._genders = Counter(people.values())
        nodes = {(node.term, node.name): node for node in nodes_of(facts)}.values()
        self._names = {node.name for node in nodes}
        self._owners = Counter(own for node in nodes for own in {fold(form) for form in self._forms(node)})

    def in_text(self, text: str, mentions: Sequence[Mention]) -> Iterator[Use]:
        starts = [*(mention.start for mention in mentions[1:]), len(text)]
        for last, mention, stop in zip([None, *mentions], mentions, starts, strict=False):
            start = last.end if last else 0
            before = _WORD.findall(text[max(start, mention.start - _NEAR) : mention.start].lower())
            after = _WORD.findall(text[mention.end : min(stop, mention.end + _NEAR)].lower())
            yield self._use(mention.node, ["<name>" if last else ".", *before], [*after, "<name>"])
            self._named.add(mention.node.term)

    def _forms(self, node: Node) -> dict[str, Form]:
        forms = forms_of(node.name, node.kind, node.term if node.kind is Kind.NUMBER else "")
        return forms | {head: ("before another node",) for head, _ in heads(node.name, self._names)}

    def _use(self, node: Node, before: Sequence[str], after: Sequence[str]) -> Use:
        is_named, opens, gender = node.term in self._named, before[-1] in ".!?", self._people.get(node.term)
        forms: dict[str, Form] = {}
        for written, steps in self._forms(node).items():
            # A form that another node has too would not say which is meant.
            is_clear = self._owners[fold(written)] <= 1 or fold(written) == fold(node.name) or DEMONYM in steps
            if is_clear and (is_named or not says_less(steps)):
                forms.setdefault(capitalised(written) if opens and steps else written, steps)
        if is_named and opens and gender in PRONOUNS and self._genders[gender] == 1 and after[0].isalpha():
            forms[capitalised(PRONOUNS[gender][0])] = (PRONOUN,)
        # Which of the two is needed depends on the form.
        before = ["a" if word == "an" else word for word in before[-2:]]
        words, relation = node.name.split(), self._relations.get(node.term, "")
        shape = " ".join(map(_shape, words[:3]))
        cues = {
            "": "",
            "name": node.name,
            "relation": relation,
            "shape": shape,
            "relation, shape": f"{relation}, {shape}",
            "last word": words[-1] if words else "",
            "before": before[-1],
            "two before": " ".join(before),
            "after": after[0],
            "around": f"{before[-1]} _ {after[0]}",
            "before, shape": f"{before[-1]}, {shape}",
            "place": f"{'named' if is_named else 'new'} {'thing' if gender is None else 'person'}",
        }
        wanted = _DATE_CUES if node.kind is Kind.DATE else cues
        return Use(tuple(forms.items()), tuple(f"{name}: {cues[name]}" for name in wanted))


def refers_back(written: str, node: Node) -> bool:
    return written != node.name and (
        written in ("He", "She") or SURNAME in forms_of(node.name, node.kind).get(written, ())
    )


def _shape(word: str) -> str:
    """Its case, and whether the dictionary has it. Of a number, how long it is."""
    if word[0].isdigit():
        return f"{len(re.sub(r'[.].*|,', '', word))} digits"
    case = "upper" if word.isupper() else "lower" if word.islower() else "title"
    return f"{case} word" if word.isalpha() and tags_of(word.lower()) else case
