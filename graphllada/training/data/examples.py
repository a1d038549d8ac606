"""From (graph, text) pairs to examples: mentions become nodes, and facts take the order of the text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graphllada.english.marks import NODE_MARK, Marks
from graphllada.english.sentences import sentences
from graphllada.graphs.qualifiers import adjoined, spread
from graphllada.graphs.triples import Graph, Node, Triple, facts_per_node, nodes_of, untangle
from graphllada.mentions.finding import find_mentions
from graphllada.mentions.indirect import with_indirect
from graphllada.mentions.wording import Wording, to_wording
from graphllada.pipeline.people import people_of
from graphllada.settings import DataSettings, ModelSettings
from graphllada.training.data.pronouns import remove_pronouns
from graphllada.training.data.typicality import typicality
from graphllada.training.forms import Aligned

# Capitalised words in references that name nothing.
_PLAIN_CAPITALS = {"I", "A"}


@dataclass(frozen=True)
class Example:
    triples: tuple[Triple, ...]
    wording: Wording
    text: str
    source: str = ""

    def answer(self, model: ModelSettings) -> Wording:
        """What the model is to write: nodes as node tokens, or spelled as the reference has them."""
        return self.wording if model.node_tokens else (self.text,)


@dataclass
class Examples:
    kept: list[Example] = field(default_factory=list)
    left_out: list[tuple[str, str, str]] = field(default_factory=list)
    """Source, reason and text of each pair that is not learned from. A reason may give details after a colon."""
    doubted: list[tuple[str, str, str]] = field(default_factory=list)
    """The same of each pair whose text the checker finds to disagree with its graph. That leaves none out."""
    nodes: int = 0
    missed: Counter[str] = field(default_factory=Counter)
    """The names of the nodes that were not found in their texts."""
    aligned: list[Aligned] = field(default_factory=list)
    """The texts that forms are learned from. One that is left out still shows how its names are written."""


def build_examples(graphs: Iterable[Graph], data: DataSettings, model: ModelSettings) -> Examples:
    examples = Examples()
    for graph in graphs:
        triples = untangle(spread(dict.fromkeys(graph.triples)), where=lambda node: node.implied)
        named = [node for node in nodes_of(triples) if not node.implied]
        if not graph.texts:
            examples.left_out.append((graph.source, "no text", ""))
        for text in graph.texts:
            if len(triples) > model.piece_triples:
                examples.left_out.append((graph.source, f"more than piece_triples = {model.piece_triples}", text))
                continue
            mentions = find_mentions(named, text)
            if data.forms:
                mentions = with_indirect(mentions, named, text, people_of(graph.triples))
                examples.aligned.append(Aligned(graph.triples, text, mentions))
            wording = to_wording(text, mentions)
            examples.nodes += len(named)
            examples.missed.update(node.name for node in named if node not in wording)
            outcome = _cleaned(wording, triples, data)
            if isinstance(outcome, str):
                examples.left_out.append((graph.source, outcome, text))
            else:
                own, outcome = _with_copies(triples, outcome) if model.copies else (triples, outcome)
                examples.kept.append(Example(own, _with_implied(outcome, own), text, graph.source))
    if data.texts_per_graph is not None:
        _keep_typical(examples, data.texts_per_graph)
    return examples


def in_text_order(triples: Sequence[Triple], wording: Wording) -> tuple[Triple, ...]:
    """A fact counts as stated once both its ends have been named."""
    return adjoined(sorted(triples, key=lambda triple: _stated_at(triple, wording)))


def _stated_at(triple: Triple, wording: Wording) -> list[int]:
    ends = (triple.subject, triple.object)
    return sorted((wording.index(end) if end in wording else len(wording) for end in ends), reverse=True)


def _with_copies(triples: Sequence[Triple], wording: Wording) -> tuple[tuple[Triple, ...], Wording]:
    """A node that is named again as another fact's object becomes a copy there, as it does in decoding.

    Otherwise that fact would count as stated as soon as its subject is named, before its words are written.
    """
    parts, own = list(wording), list(triples)
    first = {part: place for place, part in reversed(list(enumerate(wording))) if isinstance(part, Node)}
    order = sorted(range(len(own)), key=lambda number: _stated_at(own[number], wording))
    spare = untangle([own[number] for number in order], every=True)
    for number, copied in reversed(list(zip(order, spare, strict=True))):
        fact = own[number]
        if copied.object == fact.object or fact.subject not in first or fact.object not in first:
            continue
        subjects = [place for place, part in enumerate(wording) if part == fact.subject]
        later = [place for place, part in enumerate(parts) if part == fact.object and place > first[fact.object]]
        # The mention that follows one of the subject, with no full stop between. Failing that, "it" may be the subject.
        near = [place for place in later if any(_share_a_sentence(wording, start, place) for start in subjects)]
        if places := near[:1] or (later[-1:] if first[fact.subject] < first[fact.object] else []):
            parts[places[0]], own[number] = copied.object, copied
    return tuple(own), tuple(parts)


def _share_a_sentence(wording: Wording, start: int, end: int) -> bool:
    return start < end and not any(isinstance(part, str) and ". " in part for part in wording[start:end])


def _with_implied(wording: Wording, triples: Sequence[Triple]) -> Wording:
    """An implied node gets a silent token after the words that state it: its fact's own, or else the text's last."""
    for triple in triples:
        if triple.object.implied:
            marks = Marks(nodes_of(triples))
            text = marks.write(wording)
            words = f"{triple.relation} {triple.object.name}".split()
            stems = [re.escape(word[:5]) for word in words if len(word) > 3]
            ends = [word.end() for stem in stems for word in re.finditer(rf"\b{stem}\w*", text, re.IGNORECASE)]
            place = max(ends, default=len(text.rstrip(".!? ")))
            wording = marks.read(text[:place] + marks.of(triple.object) + text[place:])
    return wording


def _keep_typical(examples: Examples, per_graph: int) -> None:
    scores = typicality([(example.triples, example.wording) for example in examples.kept])
    ranked = sorted(zip(scores, examples.kept, strict=True), key=lambda pair: -pair[0])
    taken: Counter[frozenset[Triple]] = Counter()
    examples.kept = []
    for _, example in ranked:
        taken[frozenset(example.triples)] += 1
        if taken[frozenset(example.triples)] <= per_graph:
            examples.kept.append(example)
        else:
            examples.left_out.append((example.source, "its graph has more typical texts", example.text))


def _cleaned(wording: Wording, triples: Sequence[Triple], data: DataSettings) -> Wording | str:
    """The wording to learn, or the reason why there is none."""
    nodes = nodes_of(triples)
    unfound = [node.name for node in nodes if node not in wording and not node.implied]
    if unfound and (data.all_nodes or data.strict):
        return f"a node is not found in the text: {'; '.join(unfound)}"
    if data.strict:
        marks = Marks(nodes)
        text = _tidy(marks.write(wording))
        if flaw := _flaw(text, triples):
            return flaw
        wording = marks.read(text)
        facts = facts_per_node(triples)
        if any(wording.count(node) > facts[node] for node in nodes):
            return "the text names a node more often than it has facts"
    if data.pronouns == "remove":
        return remove_pronouns(wording, triples) or "a pronoun cannot be rewritten"
    return wording


def _tidy(text: str) -> str:
    text = text.replace("’", "'")
    text = re.sub(rf"""["“”‘']+({NODE_MARK})([.,]?)["“”']+(?!s\b)""", r"\1\2", text)
    text = re.sub(rf"({NODE_MARK})( ?\(\1\)|,? in \1)", r"\1", text)
    text = re.sub(rf"({NODE_MARK})'(?= )", r"\1's", text)
    text = re.sub(r" +([,.;)])", r"\1", text.rstrip(" .,") + ".")
    text = re.sub(rf"([,.;])(?=[A-Za-z]{{2}}|{NODE_MARK})", r"\1 ", re.sub(r"\.{2,}", ".", text))
    return text[0].upper() + text[1:]


def _flaw(text: str, triples: Sequence[Triple]) -> str | None:
    supported = " ".join(triple.relation for triple in triples).lower()
    # What is capitalised inside a sentence, or has a digit, is a name or number of its own.
    for word in re.findall(r"(?<!^)(?<!\. )\b[A-Z]\w*|\b\d\w*", text):
        if word.lower().removesuffix("s") not in supported and word not in _PLAIN_CAPITALS:
            return "the text has a name or number that the graph lacks"
    broken = (
        re.search(rf"""\b(\w+) \1\b|({NODE_MARK}),? \2|\. [a-z]|["“”]|\w{NODE_MARK}|{NODE_MARK}\w""", text)
        or text.count("(") != text.count(")")
        or not all(re.search("[a-z]", sentence) and re.search(NODE_MARK, sentence) for sentence in sentences(text))
    )
    return "the text has a doubled word or a broken sentence" if broken else None
