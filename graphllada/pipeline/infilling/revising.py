"""Revising an earlier text for a changed graph: the sentences that the change does not touch stay as they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import get_args

from graphllada.english.dates import restyled
from graphllada.english.inflection import with_article_for
from graphllada.english.sentences import capitalised, sentence_spans
from graphllada.english.words import content_words, is_form_of
from graphllada.graphs.names import kind_of
from graphllada.graphs.qualifiers import spread
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of
from graphllada.mentions.finding import Mention, find_mentions
from graphllada.mentions.uses import refers_back
from graphllada.pipeline.jobs import Job, KeepJob, Passage
from graphllada.pipeline.results import Method, Result
from graphllada.settings.decoding import DateStyle


@dataclass
class _Sentence:
    text: str
    mentions: list[Mention]
    method: Method = "model"
    facts: list[Triple] = field(default_factory=list)
    verified: bool = True
    touched: bool = False

    def names(self, node: Node) -> bool:
        return any(mention.node == node for mention in self.mentions)

    def is_plain(self, mention: Mention) -> bool:
        """Whether it has no form that the model chose."""
        name = mention.node.name
        styled = (restyled(name, style) for style in get_args(DateStyle))
        return self.text[mention.start : mention.end] in (capitalised(name), *styled)

    def leans_on(self) -> set[Node]:
        """The nodes that it first names by a surname or a pronoun, which needs the whole name earlier."""
        first = {own.node: self.text[own.start : own.end] for own in reversed(self.mentions)}
        return {node for node, written in first.items() if refers_back(written, node)}


def revise(old: Result, triples: Sequence[Triple], cut: Callable[[Sequence[Triple]], list[Job]]) -> list[Job]:
    """Jobs for the new text. `cut` makes them for facts that must be written."""
    now = {_identity(triple.terms, triple.names, _named_qualifiers(triple)): triple for triple in triples}
    nodes = {(node.term, node.name): node for node in nodes_of(spread(triples))}
    before = [
        now.get(_identity(terms, names, qualifiers)) or _fact(terms, names, qualifiers, nodes)
        for terms, names, qualifiers in zip_longest(old.terms, old.triples, old.qualifiers, fillvalue=())
    ]
    sentences, current = list(_sentences(old, before)), set(triples)
    stated = {fact for sentence in sentences for fact in sentence.facts}
    # A new value goes where the subject's other values of that relation are, or were.
    homes = {_slot(fact): sentence for sentence in sentences for fact in sentence.facts}
    homes |= {_slot(fact): sentence for sentence in sentences for fact in sentence.facts if fact not in current}
    arrivals: dict[int, list[Triple]] = defaultdict(list)
    for triple in dict.fromkeys(triples):
        if triple not in stated:
            arrivals[id(homes.get(_slot(triple)))].append(triple)

    subjects = {triple.subject for triple in before}
    jobs: list[Job] = []
    previous: _Sentence | None = None
    introduced: set[Node] = set()
    for sentence in sentences:
        gone, new = [fact for fact in sentence.facts if fact not in current], arrivals[id(sentence)]
        if len(gone) == len(new) == 1 and gone[0].object not in subjects and _swap(sentence, gone[0], new[0]):
            gone, new = [], []
        stale = any((m.node.term, m.node.name) not in nodes for m in sentence.mentions)
        sentence.facts = [fact for fact in sentence.facts if fact not in gone] + new
        is_lost = _loses_its_referent(sentence, previous) or not sentence.leans_on() <= introduced
        sentence.touched = bool(gone or new or stale) or is_lost
        introduced.update(nodes_of(spread(sentence.facts)))
        if sentence.touched:
            jobs += cut(sentence.facts) if sentence.facts else []
        else:
            facts, verified = tuple(sentence.facts), sentence.verified
            kept = Passage(facts, sentence.text, sentence.mentions, sentence.method, verified=verified)
            jobs.append(KeepJob(kept))
        previous = sentence
    return jobs + (cut(arrivals[id(None)]) if arrivals[id(None)] else [])


def _identity(terms: Sequence[str], names: Sequence[str], qualifiers: Iterable[tuple[str, str]]) -> tuple[object, ...]:
    """A blank node's number shifts when another is added before it, so it goes by its name alone."""
    return *("" if term.startswith("_:") else term for term in terms), *names, frozenset(qualifiers)


def _named_qualifiers(triple: Triple) -> list[tuple[str, str]]:
    return [(name, value.name) for name, value in triple.qualifiers]


def _fact(
    terms: Sequence[str],
    names: Sequence[str],
    qualifiers: Iterable[tuple[str, str]],
    known: dict[tuple[str, str], Node],
) -> Triple:
    """One that the graph no longer has."""
    values = tuple((name, _node(value, value, known)) for name, value in qualifiers)
    return Triple(_node(terms[0], names[0], known), names[1], _node(terms[2], names[2], known), terms[1], (), values)


def _node(term: str, name: str, known: dict[tuple[str, str], Node]) -> Node:
    return known.get((term, name)) or Node(term, name, Kind.BOOLEAN if name in ("yes", "no") else kind_of(name))


def _slot(triple: Triple) -> tuple[str, str]:
    return triple.subject.term, triple.relation


def _loses_its_referent(sentence: _Sentence, previous: _Sentence | None) -> bool:
    """ "It opened in 1923" needs the sentence before it to be about the same thing still."""
    unnamed = {fact.subject for fact in sentence.facts if not sentence.names(fact.subject)}
    if not (unnamed and previous and previous.touched) or sentence.method == "quotation":
        return False
    return {fact.subject for fact in previous.facts} != unnamed


def _swap(sentence: _Sentence, old: Triple, new: Triple) -> bool:
    """Puts a new value in an old one's place, if the words around it will suit it too."""
    own = [mention for mention in sentence.mentions if mention.node == old.object]
    shared = sum(old.object in (fact.subject, fact.object) for fact in sentence.facts) > 1
    alike = old.object.kind is new.object.kind and old.subject == new.subject and sentence.method != "quotation"
    if len(own) != 1 or shared or not alike or old.qualifiers or new.qualifiers:
        return False
    (mention,), name = own, new.object.name
    before, after = sentence.text[: mention.start], sentence.text[mention.end :]
    if not sentence.is_plain(mention):  # The new value would need a form of its own.
        return False
    # Whether a name takes "the", or has ended the sentence with its own full stop, cannot be carried over.
    if re.search(r"\b[Tt]he $", before) or old.object.name.endswith(".") or name.endswith("."):
        return False
    before = with_article_for(before, name)
    shift = len(before) + len(name) - mention.end
    sentence.mentions = [
        *(other for other in sentence.mentions if other.start < mention.start),
        Mention(len(before), len(before) + len(name), new.object),
        *(replace(m, start=m.start + shift, end=m.end + shift) for m in sentence.mentions if m.start > mention.start),
    ]
    sentence.text, sentence.verified = before + name + after, False
    sentence.facts = [new if fact == old else fact for fact in sentence.facts]
    return True


def _sentences(old: Result, facts: Sequence[Triple]) -> Iterator[_Sentence]:
    """The earlier text's sentences, each with the facts that it states."""
    checks = dict(zip(facts, old.checks, strict=True))
    unplaced: dict[tuple[str, str, str], list[Triple]] = defaultdict(list)
    for fact in checks:
        unplaced[fact.names].append(fact)
    for text, mentions, method, names in _pieces(old, facts):
        sentences = [_Sentence(text, mentions, method)] if method != "model" else _split(text, mentions)
        places: dict[Node, list[int]] = defaultdict(list)
        for number, sentence in enumerate(sentences):
            for mention in sentence.mentions:
                places[mention.node].append(number)
        turns: Counter[Node] = Counter()
        for fact in (unplaced[own].pop(0) for own in names if unplaced[own]):
            # The second fact with one object has that object's second mention.
            found = places[fact.object][turns[fact.object] :] or places[fact.object] or _worded(fact, sentences)
            turns[fact.object] += 1
            if found and checks[fact] != "failed":
                sentence = sentences[max(found[0], *places[fact.subject][:1], 0)]
                sentence.facts.append(fact)
                sentence.verified &= checks[fact] == "verified"
        yield from (sentence for sentence in sentences if sentence.text)


def _pieces(
    old: Result, facts: Sequence[Triple]
) -> Iterator[tuple[str, list[Mention], Method, Sequence[tuple[str, str, str]]]]:
    if old.text != " ".join(piece.text for piece in old.pieces):  # Someone has edited it.
        names = [names for piece in old.pieces for names in piece.triples]
        yield old.text, find_mentions(nodes_of(spread(facts)), old.text), "model", names
        return
    nodes = {(terms[end], names[end]): (fact.subject, None, fact.object)[end] for end in (0, 2)
             for fact, terms, names in zip(facts, old.terms, old.triples, strict=True)}  # fmt: skip
    by_term = {node.term: node for node in nodes_of(spread(facts))} | {term: node for (term, _), node in nodes.items()}
    spans, start = list(old.spans[::-1]), 0
    for piece in old.pieces:
        mentions = []
        while spans and spans[-1].start < start + len(piece.text):
            span = spans.pop()
            if node := nodes.get((span.term, old.text[span.start : span.end])) or by_term.get(span.term):
                mentions.append(Mention(span.start - start, span.end - start, node))
        yield piece.text, mentions, piece.method, piece.triples
        start += len(piece.text) + 1


def _split(text: str, mentions: Sequence[Mention]) -> list[_Sentence]:
    return [
        _Sentence(
            text[start:end],
            [replace(m, start=m.start - start, end=m.end - start) for m in mentions if start <= m.start < end],
        )
        for start, end in sentence_spans(text, ((mention.start, mention.end) for mention in mentions))
    ]


def _worded(fact: Triple, sentences: Sequence[_Sentence]) -> list[int]:
    """Where a boolean is stated. Any other fact whose object is not named is not stated at all."""
    stems = content_words(fact.relation, generic=True)
    words = (re.findall(r"\w+", sentence.text.lower()) for sentence in sentences)
    found = [number for number, own in enumerate(words) if any(is_form_of(w, stem) for w in own for stem in stems)]
    return (found or [len(sentences) - 1]) if fact.object.implied else []
