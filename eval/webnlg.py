"""The published figures: a model on the whole WebNLG test set.

python eval/webnlg.py WEBNLG [--model M] [--no-coverage] [--texts FILE]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import graphllada
from graphllada import Graph, Result
from graphllada.evaluation.coverage import node_use
from graphllada.evaluation.metrics import score
from graphllada.graphs.corpus import read_graphs
from graphllada.mentions.words import GENDERED

PARTS = {"type1": "seen", "type2": "unseen entities", "type3": "unseen categories"}


def guesses_gender(result: Result) -> bool:
    names = " ".join(name for triple in result.triples for name in triple).lower().split()
    return any(pronoun.lower() not in names for pronoun in GENDERED.findall(result.text))


def print_row(name: str, pairs: Sequence[tuple[Graph, Result]]) -> None:
    graphs, results = [graph for graph, _ in pairs], [result for _, result in pairs]
    scores, use = score([result.text for result in results], graphs), node_use(results)
    print(
        f"| {name} | {len(graphs)} | {scores.bleu:.1f} | {scores.chrf:.1f} | {scores.length_ratio:.2f} "
        f"| {use.nodes_mentioned:.1%} | {use.nodes_repeated:.1%} | {sum(map(guesses_gender, results))} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path, help="the release's folder, with test/ in it")
    parser.add_argument("--model")
    parser.add_argument("--no-coverage", action="store_true")
    parser.add_argument("--texts", type=Path, help="where to keep the texts")
    arguments = parser.parse_args()

    graphs = read_graphs(arguments.webnlg, split="test")
    part_of = json.loads(next(arguments.webnlg.rglob("*instance-types.json")).read_bytes())
    model = graphllada.load(arguments.model)
    print("| Graphs | Count | BLEU | chrF++ | Length ratio | Nodes mentioned | Nodes repeated | With he or she |")
    print("|---|---|---|---|---|---|---|---|")
    pairs = list(zip(graphs, model.verbalize(graphs, coverage=not arguments.no_coverage), strict=True))
    if arguments.texts:
        arguments.texts.write_text("".join(result.text + "\n" for _, result in pairs), encoding="utf-8")
    print_row("all", pairs)
    for part, name in PARTS.items():
        print_row(name, [pair for pair in pairs if part_of[pair[0].id] == part])


if __name__ == "__main__":
    main()
