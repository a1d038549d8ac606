"""The checker's reading of training pairs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphllada.english.words import content_words, is_form_of
from graphllada.graphs.triples import Graph, Kind, Triple, facts_per_node, nodes_of
from graphllada.mentions.finding import find_mentions
from graphllada.models.checker.checker import Checker
from graphllada.pipeline.checking import FactCheck, TextCheck, check_pairs


def checked_pairs(
    graphs: Sequence[Graph], checker: Checker, most_facts: int
) -> tuple[list[Graph], list[tuple[str, str, str]]]:
    """The graphs, one for each text, and the source, problems and text of each pair that disagrees.

    A value that its text states in other words becomes implied, as a boolean is, so that the pair can be learned from.
    """
    single = [replace(own, texts=own.texts[n : n + 1]) for own in graphs for n in range(len(own.texts) or 1)]
    numbers = [number for number, graph in enumerate(single) if graph.texts and 0 < len(graph.triples) <= most_facts]
    doubted = []
    for number, check in zip(
        numbers, check_pairs(checker, ((single[n], single[n].texts[0]) for n in numbers)), strict=True
    ):
        if not check.faithful:
            doubted.append((single[number].source, "; ".join(check.problems), check.text))
        single[number] = replace(single[number], triples=_with_paraphrases(single[number].triples, check))
    return single, doubted


def _with_paraphrases(triples: Sequence[Triple], check: TextCheck) -> tuple[Triple, ...]:
    named, uses = {own.node for own in find_mentions(nodes_of(triples), check.text)}, facts_per_node(triples)
    words = set(re.findall(r"\w+", check.text.lower()))

    def is_worded(triple: Triple, fact: FactCheck) -> bool:
        """The checker cannot know that "cheap prices" is a user's way to say "less than £20"."""
        own = content_words(triple.relation)
        return fact.verdict == "stated" or any(is_form_of(word, other) for word in words for other in own)

    return tuple(
        replace(triple, object=replace(triple.object, kind=Kind.BOOLEAN))
        if triple.object not in named and uses[triple.object] == 1 and is_worded(triple, fact)
        else triple
        for triple, fact in zip(triples, check.facts, strict=True)
    )
