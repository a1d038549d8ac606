"""Checking a text's facts with an entailment model."""

from collections.abc import Sequence
from dataclasses import replace

from graphllada.graphs.english import listing
from graphllada.graphs.names import IS_A
from graphllada.graphs.phrasing import plain
from graphllada.graphs.triples import Kind, Node, Triple, nodes_of
from graphllada.models.entailment import Entailment

# Both in log-odds, and both chosen by eval/choose_verifier.py.
ENTAILED = 0.0
REVERSAL_MARGIN = 1.0
_LONGEST_NAME = 120


def fact_scores(judge: Entailment, cases: Sequence[tuple[str, Sequence[Triple]]]) -> list[list[tuple[float, float]]]:
    """For each text's facts, the log-odds that the text entails the fact, and that it entails the fact reversed."""
    pairs: list[tuple[str, str]] = []
    for text, triples in cases:
        for node in sorted(nodes_of(triples), key=lambda node: -len(node.name)):
            text = text.replace(node.name, _short(node))
        for triple in triples:
            pairs.append((text, _sentence(triple)))
            if _is_reversible(triple):
                pairs.append((text, _sentence(replace(triple, subject=triple.object, object=triple.subject))))
    scores = iter(judge.log_odds(pairs))
    return [
        [(next(scores), next(scores) if _is_reversible(triple) else float("-inf")) for triple in triples]
        for _, triples in cases
    ]


def verify(judge: Entailment, cases: Sequence[tuple[str, Sequence[Triple]]]) -> list[list[bool]]:
    """A fact must be entailed, and not clearly less so than its reverse. Both are, if the relation is symmetric."""
    return [
        [forward > ENTAILED and backward < forward + REVERSAL_MARGIN for forward, backward in scores]
        for scores in fact_scores(judge, cases)
    ]


def _is_reversible(triple: Triple) -> bool:
    return triple.object.kind is Kind.NAME and triple.relation != IS_A


def _sentence(triple: Triple) -> str:
    return "".join(_short(part) if isinstance(part, Node) else part for part in plain(triple))


def _short(node: Node) -> str:
    """The model did not write a name, so a long one can be cut alike in text and fact, to fit the checker."""
    if len(node.name) <= _LONGEST_NAME:
        return node.name
    return listing([_short(member) for member in node.members[:2]]) if node.members else node.name[:_LONGEST_NAME]
