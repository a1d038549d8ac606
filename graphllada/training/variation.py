"""Varying examples into forms that real RDF has and a benchmark lacks: types, lists, booleans, other relations."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of
from graphllada.mentions.wording import NODE_MARK, Marks
from graphllada.settings import DataSettings
from graphllada.training.examples import Example

_CLASSES = (
    "person", "organization", "place", "product", "event", "project", "document", "service", "concept", "device",
    "species", "protein", "data set", "museum", "river", "island", "software library", "vehicle", "award", "article",
    "class", "property", "human", "agent", "collection", "programme", "mineral", "language", "hotel", "charity",
)  # fmt: skip
_QUALITIES = (
    "active", "open to the public", "wheelchair accessible", "discontinued", "in stock", "verified", "protected",
    "listed", "free of charge", "available", "deprecated", "retired", "pet friendly", "edible", "toxic", "extinct",
    "licensed", "certified", "vegetarian", "waterproof", "endangered", "archived", "open source", "insured", "public",
)  # fmt: skip
_FEATURES = ("parking", "a garden", "warranty", "subtitles", "wifi", "a lift", "children", "a permit", "delivery")
_NOUN = re.compile(r" [a-z]{3,}(?:[^aeiou]er|[st]or|ion|ment|ity|ist|[ae]nce|age|ship|ure|ogy)")


class Variation:
    """Each change is made to the graph and the text together, so that the pair stays faithful."""

    def __init__(
        self, examples: Sequence[Example], settings: DataSettings, max_triples: int, words: Iterable[str]
    ) -> None:
        """`words` is the backbone's vocabulary, a source of nouns that no training relation uses."""
        self.settings, self.max_triples = settings, max_triples
        self.phrases = _relation_phrases(examples)
        self.nouns = sorted(
            {t.relation for example in examples for t in example.triples if f"he {t.relation} of " in example.text}
        )
        self.new_nouns = [word.strip() for word in words if _NOUN.fullmatch(word)]

    def __call__(self, example: Example, rng: random.Random) -> Example:
        marks = Marks(nodes_of(example.triples))
        triples, text = list(example.triples), marks.write(example.wording)
        if rng.random() < self.settings.lists:
            triples, text = _merge_lists(triples, text, marks)
        for relation in dict.fromkeys(triple.relation for triple in triples):
            if rng.random() < self.settings.reword_relations:
                triples, text = self._reword(relation, triples, text, rng)
        if rng.random() < self.settings.types and len(triples) < self.max_triples:
            triples, text = _add_type(triples, text, marks, rng)
        for _ in range(rng.randint(1, 2) if rng.random() < self.settings.booleans else 0):
            if len(triples) < self.max_triples:
                triples, text = _add_boolean(triples, text, marks, rng)
        return replace(example, triples=tuple(triples), wording=marks.read(text))

    def _reword(self, relation: str, triples: list[Triple], text: str, rng: random.Random) -> tuple[list[Triple], str]:
        options: list[tuple[str, bool, str]] = []
        # Words that this text uses for the relation: "birth place" becomes "born in", "leader" becomes "leader of".
        for phrase, inverse in self.phrases[relation]:
            bare = re.sub(r"^(is|was|are|were) (an? |the )?", "", phrase)
            if bare and f" {bare} " in text:
                options += [(bare, inverse, text), (re.sub(r" (an?|the) ", " ", phrase), inverse, text)]
        options = rng.sample(options, min(2, len(options)))
        if relation in self.nouns:
            turned = re.sub(r"^(\w+) (place|date|year|name|length|area|site|type|count)$", r"\2 of \1", relation)
            options.append((turned if turned != relation else f"has {relation}", False, text))
            # Another noun in both places teaches the model to copy a relation that it has never met.
            own_words = re.compile(rf"(?:(?<=[Tt]he |Its | an |its )|(?<='s | a )){re.escape(relation)}\b")
            other = rng.choice(rng.choice([self.nouns, self.new_nouns]) or self.nouns)
            if own_words.search(text) and all(other != triple.relation for triple in triples):
                swapped = own_words.sub(lambda _: other, text)
                swapped = re.sub(rf" an? (?={re.escape(other)})", f" {_article(other)} ", swapped)
                options += [(other, False, swapped)] * 2
        if not options:
            return triples, text
        words, inverse, text = rng.choice(options)

        def reworded(triple: Triple) -> Triple:
            return (
                Triple(triple.object, words, triple.subject)
                if inverse
                else Triple(triple.subject, words, triple.object)
            )

        return [reworded(triple) if triple.relation == relation else triple for triple in triples], text


def _article(noun: str) -> str:
    return "an" if noun[0] in "aeio" else "a"


def _relation_phrases(examples: Sequence[Example]) -> dict[str, list[tuple[str, bool]]]:
    """For each relation, what one-triple texts put between its two nodes, and whether the object comes first."""
    phrases: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for example in examples:
        marks = Marks(nodes_of(example.triples))
        pattern = rf"(?:The )?({NODE_MARK}) ([a-z]+(?: [a-z]+){{0,4}}?)(?: the)? ({NODE_MARK})\."
        if len(example.triples) == 1 and (match := re.fullmatch(pattern, marks.write(example.wording))):
            triple = example.triples[0]
            phrase, inverse = match[2], marks.node(match[1]) == triple.object
            # As a relation, "has a publisher of" would teach "publisher of" the wrong way round.
            misleading = not inverse and phrase.endswith((" of", " is")) and not triple.relation.endswith(" of")
            if not misleading and phrase not in ("is", "was", "are", "has"):
                phrases[triple.relation][phrase, inverse] += 1
    # A phrase that one text alone uses is often its writer's slip.
    return defaultdict(list, {name: sorted(p for p in found if found[p] > 1) for name, found in phrases.items()})


def _merge_lists(triples: list[Triple], text: str, marks: Marks) -> tuple[list[Triple], str]:
    """Values of one relation that the text lists together become one node."""
    for listing in re.findall(rf"{NODE_MARK}(?:, {NODE_MARK})*,? and {NODE_MARK}", text):
        members = re.findall(NODE_MARK, listing)
        touching = [t for t in triples if marks.of(t.object) in members or marks.of(t.subject) in members]
        alike = len({(triple.subject, triple.relation) for triple in touching}) == 1 and len(touching) == len(members)
        if (
            alike
            and all(text.count(member) == 1 for member in members)
            and marks.of(touching[0].subject) not in members
        ):
            *most, last = (marks.node(member).name for member in members)
            name = f"{', '.join(most)} and {last}"
            merged = replace(touching[0], object=Node(f"list: {name}", name, Kind.LIST))
            triples = [triple for triple in triples if triple not in touching] + [merged]
            text = text.replace(f"both {listing}", listing).replace(listing, marks.of(merged.object))
    return triples, text


def _add_type(triples: list[Triple], text: str, marks: Marks, rng: random.Random) -> tuple[list[Triple], str]:
    first = re.search(NODE_MARK, text)
    if not first or all(marks.of(triple.subject) != first[0] for triple in triples):
        return triples, text
    subject = first[0]
    # The text may say what its subject is already: "X is a dish from".
    said = re.match(rf"(?:The )?{subject} is an? ([a-z]+)(?= (?:from|in|that|which|located|found|with)\b)", text)
    name = said[1] if said else rng.choice(_CLASSES)
    node = Node(f"class: {name}", name)
    is_a = f"is {_article(name)} {marks.of(node)}"
    if said:
        text = text[: said.start(1)] + marks.of(node) + text[said.end(1) :]
    elif start := re.match(
        rf"((?:The )?{subject}) (?:is|was) (?=(?:located|born|based|[a-z]+ed) (?:in|by|on|at)\b)", text
    ):
        text = f"{start[1]} {is_a} {text[start.end() :]}"
    elif start := re.match(rf"((?:The )?{subject}) (?=(?:is|was|has|had|[a-z]+ed|plays|serves|comes) )", text):
        text = f"{start[1]} {is_a} {'who' if name in ('person', 'human') else 'that'} {text[start.end() :]}"
    else:
        text = f"{subject} {is_a}. {text}"
    return [*triples, Triple(marks.node(subject), IS_A, node)], text


def _add_boolean(triples: list[Triple], text: str, marks: Marks, rng: random.Random) -> tuple[list[Triple], str]:
    subject, holds = rng.choice(triples).subject, rng.random() < 0.5
    if rng.random() < 0.75:
        quality = rng.choice(_QUALITIES)
        relation, clause = rng.choice(["", "", "is "]) + quality, f"is {'' if holds else 'not '}{quality}"
    else:
        feature = rng.choice(_FEATURES)
        relation, clause = f"has {feature.removeprefix('a ')}", f"{'has' if holds else 'does not have'} {feature}"
    value = "yes" if holds else "no"
    fact = Triple(subject, relation, Node(value, value, Kind.BOOLEAN, copy=len(marks.nodes)))
    clause += marks.of(fact.object)
    if rng.random() < 0.15:
        return [fact], f"{marks.of(subject)} {clause}."
    if text.startswith(marks.of(subject) + " ") and ". " not in text and not re.search(",| and ", text):
        return [*triples, fact], f"{text.removesuffix('.')} and {clause}."
    return [*triples, fact], f"{text} {marks.of(subject)} {clause}."
