"""Mending the texts that the checker doubts: by masking the doubted words again, or by writing the piece anew.

python eval/benchmark/remasking.py WEBNLG [--model M] [--graphs N]

The doubted words are a fact's own, between its value and the name before that, and any that no fact accounts for.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import graphllada
from graphllada import Graph, Result
from graphllada.evaluation.benchmark import cached_entailment
from graphllada.evaluation.cache import Cache
from graphllada.evaluation.metrics.faithfulness import check_texts
from graphllada.evaluation.metrics.references import score
from graphllada.graphs.corpus import read_graphs
from graphllada.pipeline.checking import TextCheck
from graphllada.settings import EvaluationSettings

PLAIN: dict[str, Any] = {"forms": False, "dates": "day-month-year", "drafts": 1}


def doubted_spans(result: Result, check: TextCheck) -> Iterator[tuple[int, int]]:
    yield from ((own.start, own.end) for own in check.additions)
    values = {terms[2] for terms, fact in zip(result.terms, check.facts, strict=True) if fact.verdict != "stated"}
    ends = [0, *(span.end for span in result.spans)]
    for start, span in zip(ends, result.spans, strict=False):
        if span.term in values:
            values.remove(span.term)
            yield start + bool(start) * result.text.startswith(" ", start), span.end


def remasked(graph: Graph, result: Result, check: TextCheck) -> Graph:
    """With its text as a template, whose blanks are the doubted words."""
    masked = {place for start, end in doubted_spans(result, check) for place in range(start, end)}
    runs = groupby(range(len(result.text)), masked.__contains__)
    parts = ((is_masked, "".join(result.text[place] for place in run)) for is_masked, run in runs)
    return replace(
        graph, template="".join("{}" if m else own.replace("{", "{{").replace("}", "}}") for m, own in parts)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path)
    parser.add_argument("--model", default="webnlg")
    parser.add_argument("--graphs", type=int, default=400)
    arguments = parser.parse_args()
    model = graphllada.load(arguments.model)
    graphs = random.Random(0).sample(read_graphs(arguments.webnlg, split="dev"), arguments.graphs)
    first = model.verbalize(graphs, check=False, **PLAIN)
    cases = zip(graphs, first, graphllada.check(graphs, [result.text for result in first]), strict=True)
    doubted = [(graph, result, check) for graph, result, check in cases if not check.faithful]
    graphs = [graph for graph, _, _ in doubted]
    ways = {
        "Left as it is": [result for _, result, _ in doubted],
        "Remasked": model.verbalize([remasked(*case) for case in doubted], check=True, **PLAIN),
        "Written anew, as the guard does": model.verbalize(graphs, check=True, least_score=0, **PLAIN),
    }
    log_odds = cached_entailment(EvaluationSettings.checker, Cache())
    print(f"The checker doubts {len(doubted)} of {arguments.graphs} texts.\n")
    print("| Doubted texts | BLEU | Pass our checker | Pass the entailment model |\n|---|--:|--:|--:|")
    for name, results in ways.items():
        texts = [result.text for result in results]
        ours = fmean(check.faithful for check in graphllada.check(graphs, texts))
        theirs = fmean(not (own.omitted or own.invents) for own in check_texts(texts, graphs, log_odds))
        print(f"| {name} | {score(texts, graphs).bleu:.1f} | {ours:.0%} | {theirs:.0%} |", flush=True)


if __name__ == "__main__":
    main()
