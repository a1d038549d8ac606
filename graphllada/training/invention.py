"""Invented facts, worded by a small grammar.

WebNLG has under 400 relations, and a small model learns them by heart. Given a new one, it falls back on a familiar
phrase or a nearby subject. Facts with random relations can be worded only by reading the graph.
"""

import random
import re
from dataclasses import dataclass

from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of
from graphllada.mentions.wording import Marks
from graphllada.training.lexicon import CLASSES, QUALITIES, Lexicon, article, past

_PREPOSITIONS = ("in", "to", "with", "for", "from", "at", "on", "as")


@dataclass(frozen=True)
class Fact:
    """Worded as "SUBJECT `predicate` OBJECT", or with no predicate as "the `noun` of SUBJECT is OBJECT"."""

    relation: str
    object: Node
    predicate: str = ""
    noun: str = ""


def boolean_fact(lexicon: Lexicon, rng: random.Random, copy: int) -> Fact:
    holds = rng.random() < 0.5
    name = "yes" if holds else "no"
    value = Node(name, name, Kind.BOOLEAN, copy)
    if lexicon.nouns and rng.random() < 0.25:
        noun = rng.choice(lexicon.nouns)
        return Fact(f"has {noun}", value, f"{'has' if holds else 'does not have'} {article(noun)} {noun}")
    quality = rng.choice(rng.choice([QUALITIES, lexicon.adjectives]) or QUALITIES)
    return Fact(rng.choice(["", "", "is "]) + quality, value, f"is {'' if holds else 'not '}{quality}")


class Inventor:
    def __init__(self, lexicon: Lexicon, marks: Marks, rng: random.Random) -> None:
        self.lexicon, self.marks, self.rng = lexicon, marks, rng

    def extend(self, triples: list[Triple], text: str, count: int) -> tuple[list[Triple], str]:
        """Adds `count` facts to a graph and its text, which may both be empty."""
        rng, triples = self.rng, list(triples)
        topic = triples[0].subject if triples else rng.choice(self.lexicon.subjects)
        last: Triple | None = None
        clauses, text = 0, text.removesuffix(".")
        for _ in range(count):
            chained = last is not None and last.object in self.lexicon.facts and rng.random() < 0.35
            subject = last.object if last and chained else last.subject if last and rng.random() < 0.5 else topic
            fact = self._fact(subject, triples)
            same_subject = last is not None and subject == last.subject
            if chained and clauses < 3 and rng.random() < 0.7:
                text, clauses = text + self._relative_clause(subject, fact), 3
            elif same_subject and clauses == 1 and fact.predicate:
                text, clauses = f"{text} and {fact.predicate} {self._object(fact)}", 2
            else:
                sentence = self._sentence(subject, fact, pronoun=same_subject and subject == topic)
                text = f"{text}. " * bool(text) + sentence[0].upper() + sentence[1:]
                # "and" can go on only from a sentence that has this subject as its own.
                clauses = 1 if fact.predicate else 2
            last = Triple(subject, fact.relation, fact.object)
            triples.append(last)
        return triples, text + "."

    def _sentence(self, subject: Node, fact: Fact, pronoun: bool) -> str:
        pronoun = pronoun and subject not in self.lexicon.people
        if fact.predicate:
            return f"{'it' if pronoun else self._name(subject)} {fact.predicate} {self._object(fact)}"
        if pronoun:
            return f"its {fact.noun} is {self._object(fact)}"
        if subject in self.lexicon.people:
            return f"{self._name(subject)}'s {fact.noun} is {self._object(fact)}"
        return f"the {fact.noun} of {self._name(subject)} is {self._object(fact)}"

    def _relative_clause(self, subject: Node, fact: Fact) -> str:
        if not fact.predicate:
            return f", whose {fact.noun} is {self._object(fact)}"
        return f", {'who' if subject in self.lexicon.people else 'which'} {fact.predicate} {self._object(fact)}"

    def _name(self, node: Node) -> str:
        return "the " * (node in self.lexicon.definite) + self.marks.of(node)

    def _object(self, fact: Fact) -> str:
        return self.marks.of(fact.object) if re.search(r"\ban?$", fact.predicate) else self._name(fact.object)

    def _fact(self, subject: Node, triples: list[Triple]) -> Fact:
        """Mostly with a new relation, and otherwise one that the subject really has."""
        taken = {subject, *nodes_of(triples)}
        for _ in range(10):
            fact = (self.rng.random() < 0.35 and self._known_fact(subject)) or self._new_fact(len(triples) + 1)
            if fact.object not in taken:
                return fact
        return boolean_fact(self.lexicon, self.rng, -len(triples) - 1)

    def _known_fact(self, subject: Node) -> Fact | None:
        relation, value = self.rng.choice(list(self.lexicon.facts[subject].items()) or [("", subject)])
        if predicates := [phrase for phrase, inverse in self.lexicon.phrases[relation] if not inverse]:
            return Fact(relation, value, predicates[0])
        return Fact(relation, value, noun=relation) if relation in self.lexicon.noun_relations else None

    def _new_fact(self, number: int) -> Fact:
        rng, lexicon = self.rng, self.lexicon

        def value(kind: Kind) -> Node:
            return rng.choice(lexicon.values[kind] or lexicon.subjects)

        name, amount = rng.choice([value(Kind.NAME), rng.choice(lexicon.subjects)]), value(Kind.NUMBER)
        year = str(rng.randint(1800, 2025))
        when, on = rng.choice([(value(Kind.DATE), "on"), (Node(year, year, Kind.NUMBER), "in")])
        verb, preposition, (doer, deed) = (
            rng.choice(lexicon.verbs),
            rng.choice(_PREPOSITIONS),
            rng.choice(lexicon.doers),
        )
        noun = rng.choice(lexicon.nouns)
        if rng.random() < 0.35:
            noun = f"{rng.choice(rng.choice([lexicon.nouns, lexicon.adjectives]))} {noun}"
        kind = rng.choice([noun, rng.choice(CLASSES)])
        passive = f"{past(verb)} {rng.choice(['by', preposition])}"
        active = f"{verb}{'es' if verb.endswith(('h', 'x')) else 's'}" + rng.choice(["", f" {preposition}"])
        weighted = [
            (8, Fact(noun, name, noun=noun)),
            (1, Fact(f"has {noun}", name, noun=noun)),
            (1, Fact(noun, when, noun=noun)),
            (4, Fact(noun, amount, f"has {article(noun)} {noun} of")),
            (1, Fact(code := f"{noun} {rng.choice(['id', 'code', 'number'])}", amount, f"has the {code}")),
            (1, Fact(rng.choice(["", "is "]) + f"{noun} of", name, f"is the {noun} of")),
            (3, Fact(doer, name, f"was {past(deed)} by")),
            (
                2,
                Fact(
                    rng.choice([f"{verb} {'date' if on == 'on' else 'year'}", past(verb)]),
                    when,
                    f"was {past(verb)} {on}",
                ),
            ),
            (2, Fact(passive, name, f"{'was' if passive.endswith(' by') else 'is'} {passive}")),
            (2, Fact(active, name, active)),
            (2, Fact(IS_A, Node(f"class: {kind}", kind), f"is {article(kind)}")),
            (2, boolean_fact(lexicon, rng, -number)),
        ]
        return rng.choices([fact for _, fact in weighted], [weight for weight, _ in weighted])[0]
