"""Compares decoding settings on the categories that a recipe held out.

python eval/choose_decoding.py WEBNLG --model runs/variants/0
"""

import argparse
import random
from pathlib import Path
from statistics import fmean
from typing import Any

import graphllada
from graphllada.evaluation.metrics import score
from graphllada.graphs.corpus import read_graphs
from graphllada.settings import read_recipe

CANDIDATES: list[dict[str, Any]] = [
    {"block": 4, "lambda_": 1},
    {"block": 4, "lambda_": 0.1},
    {"block": 2, "lambda_": 0.1},
    {"block": 2, "lambda_": 0.1, "threshold": 0.8},
    {"block": 1},
    {"block": 1, "guard": False},
    {"block": 1, "literal": 1},
    {"block": 1, "literal": 0},
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path, help="the release's folder, with train/ and dev/ in it")
    parser.add_argument("--model", required=True)
    parser.add_argument("--recipe", type=Path, default=Path(__file__).parent.parent / "train/held-out.toml")
    parser.add_argument("--graphs", type=int, default=500)
    arguments = parser.parse_args()

    held_out = read_recipe(arguments.recipe).data.hold_out
    graphs = [graph for split in ("train", "dev") for graph in read_graphs(arguments.webnlg, split=split)]
    graphs = [graph for graph in graphs if graph.category in held_out]
    graphs = random.Random(0).sample(graphs, min(len(graphs), arguments.graphs))
    model = graphllada.load(arguments.model)
    print(f"{len(graphs)} graphs of {', '.join(held_out)}\n\n| Settings | BLEU | chrF++ | Written again |")
    print("|---|---|---|---|")
    for settings in CANDIDATES:
        results = model.verbalize(graphs, **settings)
        scores = score([result.text for result in results], graphs)
        retried = fmean(any(piece.rejected for piece in result.pieces) for result in results)
        shown = ", ".join(f"{name} = {value}" for name, value in settings.items())
        print(f"| {shown} | {scores.bleu:.1f} | {scores.chrf:.1f} | {retried:.1%} |", flush=True)


if __name__ == "__main__":
    main()
