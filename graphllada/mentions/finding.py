"""Where a text mentions each node: exactly, then in a shorter form, then misspelt, then by part of its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from graphllada.english.sentences import Span
from graphllada.graphs.triples import Kind, Node
from graphllada.mentions.forms import shortened
from graphllada.mentions.values import find_amount, find_date

_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
_ALIASES = {
    "unitedstates": ("unitedstatesofamerica", "usa", "us", "america"),
    "unitedkingdom": ("uk",),
    "newyorkcity": ("newyork",),
}
_LINKING_WORDS = {"the", "of", "and", "in", "a", "an", "at", "for", "on", "is", "it", "to"}
_SIMILAR = 0.86
_MAX_NAME_WORDS = 40
_MAX_WORD = 200


@dataclass(frozen=True, order=True)
class Mention:
    start: int
    end: int
    node: Node


def find_mentions(nodes: Sequence[Node], text: str, misspelt: bool = True) -> list[Mention]:
    """Mentions that do not overlap, in the order of the text. Implied nodes have none."""
    search = _Search(text)
    named = [node for node in nodes if not node.implied]
    search.claim([(span, node) for node in named for span in search.spans_of(node)])
    for node in named if misspelt else ():
        if not search.uses[node] and node.kind is Kind.NAME and len(node.name) > 3:
            search.claim([(span, node) for span in search.closest(node.name)])
    search.claim(list(search.partial([node for node in named if search.uses[node] and node.kind is Kind.NAME])))
    return sorted(search.found, key=lambda mention: mention.start)


def fold(text: str) -> str:
    """Letters and digits only, without case or accents, so that "A.C. Milán" equals "AC Milan"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.replace("ı", "i")))).casefold()


def _forms(name: str) -> set[str]:
    folded = {fold(short) for own in (name, name.replace("&", "and")) for _, short in shortened(own)}
    folded |= {alias for form in folded for alias in _ALIASES.get(form, ())}
    plurals = {form + ending for form in folded if len(form) > 3 for ending in ("s", "es")}
    return (folded | plurals) - {""}


class _Search:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [(word.start(), word.end(), fold(word[0])) for word in _WORD.finditer(text)]
        self.places: dict[str, list[int]] = {}
        for place, (_, _, word) in enumerate(self.words):
            self.places.setdefault(word, []).append(place)
        self.found: list[Mention] = []
        self.taken = bytearray(len(text))
        self.uses: Counter[Node] = Counter()

    def claim(self, candidates: list[tuple[Span, Node]]) -> None:
        """Longer spans win. Of nodes with the same span, the least mentioned and then the closest in name does."""
        by_span: dict[Span, list[Node]] = {}
        for span, node in candidates:
            by_span.setdefault(span, []).append(node)
        for start, end in sorted(by_span, key=lambda span: (span[0] - span[1], span[0])):
            if self._free(start, end):
                node = min(by_span[start, end], key=lambda n: (self.uses[n], abs(len(n.name) - (end - start))))
                self.found.append(Mention(start, end, node))
                self.taken[start:end] = b"\1" * (end - start)
                self.uses[node] += 1

    def spans_of(self, node: Node) -> Iterator[Span]:
        # The literal form serves scripts without spaces and names without letters.
        for match in re.finditer(rf"(?<![A-Za-z\d])(?<!\d[.,]){re.escape(node.name)}(?![A-Za-z\d]|[.,]\d)", self.text):
            if not (node.name.endswith(".") and self._ends_sentence(match.end() - 1)):
                yield match.span()
        if node.kind is Kind.NUMBER:
            yield from find_amount(node.name, self.text)
        elif node.kind is Kind.DATE:
            yield from find_date(node.name, self.text)
        else:
            forms = _forms(node.name)
            openings = {form[:length] for form in forms for length in range(min(len(form), _MAX_WORD) + 1)}
            firsts = sorted(place for word in openings for place in self.places.get(word, ()))
            for span, folded in self._runs(max(map(len, forms), default=0), firsts):
                if folded in forms and (len(folded) > 2 or not self.text[slice(*span)].islower()):
                    yield self._with_punctuation(span, node.name)

    def closest(self, name: str) -> list[Span]:
        target = fold(name)
        matcher = SequenceMatcher(b=target, autojunk=False)
        best, spans = _SIMILAR, []
        for span, folded in self._runs(len(target) * 4 // 3, range(len(self.words))):
            matcher.set_seq1(folded)
            promising = matcher.real_quick_ratio() > best and matcher.quick_ratio() > best
            if promising and self._free(*span) and matcher.ratio() > best and not _derived(folded, target):
                best, spans = matcher.ratio(), [self._with_punctuation(span, name)]
        return spans

    def partial(self, nodes: Sequence[Node]) -> Iterator[tuple[Span, Node]]:
        """Capitalised runs made of one node's words, such as a surname, after that node was named in full."""
        own_words = {node: {fold(word) for word in _WORD.findall(node.name.split(",")[0])} for node in nodes}
        introduced = {node: min(m.end for m in self.found if m.node == node) for node in nodes}
        for match in re.finditer(r"\b[^\W\d_a-z][\w-]+(?: [^\W\d_a-z][\w-]+)*", self.text):
            words = {fold(word) for word in _WORD.findall(match[0])}
            owners = [node for node in nodes if words <= own_words[node] and introduced[node] <= match.start()]
            common_noun = self.text[: match.start()].lower().endswith(("the ", "this "))
            if len(owners) == 1 and words - _LINKING_WORDS and not common_noun:
                yield match.span(), owners[0]

    def _runs(self, max_length: int, firsts: Iterable[int]) -> Iterator[tuple[Span, str]]:
        for first in firsts:
            start, folded = self.words[first][0], ""
            for _, end, word in self.words[first : first + _MAX_NAME_WORDS]:
                folded += word
                if len(folded) > max_length:
                    break
                yield (start, end), folded

    def _with_punctuation(self, span: Span, name: str) -> Span:
        start, end = span
        inside = self.text[start:end]
        # Folded, a possessive looks like a plural, but it is the sentence's and not the name's.
        if (owner := re.search(r"\S+['’]s$", inside)) and not fold(name).endswith(fold(owner[0])):
            return self._with_punctuation((start, end - 2), name)
        abbreviation = name.endswith(".") or re.search(r"\.[A-Za-z]$", inside)
        if abbreviation and self.text.startswith(".", end) and not self._ends_sentence(end):
            end += 1
        unclosed = inside.count("(") - inside.count(")")
        if unclosed > 0 and self.text.startswith(")", end):
            end += 1
        if unclosed < 0 and self.text[:start].endswith("("):
            start -= 1
        return start, end

    def _ends_sentence(self, full_stop: int) -> bool:
        return bool(re.match(r"\.(\s*$|\s+[A-Z])", self.text[full_stop:]))

    def _free(self, start: int, end: int) -> bool:
        return not any(self.taken[start:end])


def _derived(word: str, name: str) -> bool:
    """ "Italian" is close to "Italy", but the name cannot stand in its place."""
    return word.endswith(("an", "ans", "ish", "ese")) and word[-2:] != name[-2:]
