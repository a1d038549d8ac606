"""Compares values of `literal` on graphs that have a relation which the model was not trained on.

python eval/settings/choose_literal.py DEV-DATA [--texts FOLDER]
"""

import argparse
import random
from pathlib import Path

import graphllada
from graphllada.evaluation.metrics.references import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--graphs", type=int, default=150)
    parser.add_argument("--texts", type=Path, help="a folder to keep the texts in")
    arguments = parser.parse_args()

    model = graphllada.load("webnlg-1")
    known = model.model.relations
    graphs = [graph for graph in graphllada.read(arguments.data) if any(t.relation not in known for t in graph.triples)]
    graphs = random.Random(0).sample(graphs, min(len(graphs), arguments.graphs))
    print(f"{len(graphs)} graphs\n\n| literal | BLEU | chrF++ |\n|---|---|---|")
    for literal in (0, 2, 3, 4):
        texts = [result.text for result in model.verbalize(graphs, literal=literal, guard=False)]
        scores = score(texts, graphs)
        print(f"| {literal} | {scores.bleu:.1f} | {scores.chrf:.1f} |", flush=True)
        if arguments.texts:
            arguments.texts.mkdir(parents=True, exist_ok=True)
            (arguments.texts / f"{literal}.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
