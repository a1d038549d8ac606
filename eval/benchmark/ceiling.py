"""How much BLEU the forms of nodes are worth: each mention gets the form that its graph's references use most.

python eval/benchmark/ceiling.py WEBNLG [--model M] [--graphs N]

It then sorts the words that no reference has at that place. It reads dev graphs.
"""

import argparse
import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from re import finditer

import graphllada
from graphllada import Graph, Node, Result
from graphllada.english.inflection import with_article_for
from graphllada.evaluation.metrics.references import Scorer
from graphllada.graphs.corpus import read_graphs
from graphllada.graphs.triples import Kind, nodes_of
from graphllada.mentions.classes import classify
from graphllada.mentions.finding import find_mentions, fold
from graphllada.mentions.indirect import with_indirect

KINDS = ("Case", "Punctuation and accents", "Dates", "Numbers", "Short and other names")
TOKEN = r"\w+|[^\w\s]"


def kind_of(node: Node, form: str) -> str:
    if node.kind is not Kind.NAME:
        return "Dates" if node.kind is Kind.DATE else "Numbers"
    if form.lower() == node.name.lower():
        return "Case"
    return "Punctuation and accents" if fold(form) == fold(node.name) else "Short and other names"


def references_forms(graph: Graph) -> dict[str, tuple[Node, str]]:
    """By term. What opens a reference may owe its capital to that, so it is written as the graph has it."""
    nodes, counts = nodes_of(graph.triples), Counter[tuple[Node, str]]()
    for text in graph.texts:
        first = {own.node: own for own in reversed(with_indirect(find_mentions(nodes, text), nodes, text, {}))}
        counts.update((node, text[own.start : own.end] if own.start else node.name) for node, own in first.items())
    return {node.term: (node, form) for (node, form), _ in reversed(counts.most_common())}


def with_references_forms(result: Result, forms: dict[str, tuple[Node, str]], kinds: Collection[str]) -> str:
    text = result.text
    for span in reversed(result.spans):
        if span.start and span.term in forms and kind_of(*forms[span.term]) in kinds:
            form = forms[span.term][1]
            text = with_article_for(text[: span.start], form) + form + text[span.end :]
    return text


def unmatched(text: str, graph: Graph) -> Iterator[str]:
    """For each pair of neighbouring tokens that no reference has, why not."""
    references = [[own[0] for own in finditer(TOKEN, reference)] for reference in graph.texts]
    words, pairs = {word for own in references for word in own}, {pair for own in references for pair in pairwise(own)}
    tokens = list(finditer(TOKEN, text))
    classes = classify(text, [token.span() for token in tokens], graph.triples)
    for pair in pairwise(zip((token[0] for token in tokens), classes, strict=True)):
        if (pair[0][0], pair[1][0]) not in pairs:
            absent = [own for word, own in pair if word not in words]
            yield f"A word that no reference has: {absent[0]}" if absent else "The references' words, in another order"


def print_left(texts: Sequence[str], graphs: Sequence[Graph]) -> None:
    left = Counter(why for pair in zip(texts, graphs, strict=True) for why in unmatched(*pair))
    print("\n| What is left | Share of unmatched pairs of words |\n|---|--:|")
    for why, count in left.most_common():
        print(f"| {why} | {count / left.total():.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path, help="the release's folder, with dev/ in it")
    parser.add_argument("--model", default="webnlg")
    parser.add_argument("--graphs", type=int, default=400)
    arguments = parser.parse_args()
    graphs = random.Random(0).sample(read_graphs(arguments.webnlg, split="dev"), arguments.graphs)
    model, score = graphllada.load(arguments.model), Scorer(graphs)
    plain, forms = model.verbalize(graphs, forms=False, dates="day-month-year"), list(map(references_forms, graphs))
    rows = {"As the graph has them": [result.text for result in plain]}
    if model.model.forms.weights:
        rows["As the model chooses"] = [result.text for result in model.verbalize(graphs)]
    for name, kinds in [*((kind.lower(), [kind]) for kind in KINDS), ("all", KINDS)]:
        rows[f"The references' own: {name}"] = [
            with_references_forms(*pair, kinds) for pair in zip(plain, forms, strict=True)
        ]
    print("| Forms | BLEU | chrF++ |\n|---|--:|--:|")
    for name, texts in rows.items():
        scores = score(texts)
        print(f"| {name} | {scores.bleu:.1f} | {scores.chrf:.1f} |")
    print_left(texts, graphs)


if __name__ == "__main__":
    main()
