"""Quality against passes of the model, for each order of unmasking, with and without λ and the graph encoder's layers.

python eval/benchmark/passes.py WEBNLG [--model M] [--graphs N] [--split dev] [--jobs N]

Each text is one draft, with no guard. Without its layers, the encoder gives each node a state from its own name alone.
The model was trained with them, so that row shows how much it relies on them, and not what they add.
"""

import argparse
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from torch import nn

import graphllada
from graphllada import Graph, Result
from graphllada.evaluation.metrics.references import score
from graphllada.graphs.corpus import read_graphs
from graphllada.training.side_by_side import side_by_side

Row = tuple[dict[str, Any], bool]
"""Settings, and whether the encoder has its layers."""


def rows(threshold: float) -> list[Row]:
    one_a_step: list[dict[str, Any]] = [{"block": 1}, {"block": 8, "lambda_": 1}, {"block": 8, "lambda_": 0.1}]
    several: list[dict[str, Any]] = [
        {"block": block, "threshold": threshold} | how
        for block in (8, 0)
        for how in ({"order": "left-to-right"}, {"order": "random"}, {"lambda_": 1}, {"lambda_": 0.5}, {"lambda_": 0.1})
    ]
    others = [{"block": 8, "threshold": own, "lambda_": 1} for own in (0.5, 0.7, 0.8, 0.9) if own != threshold]
    without: list[dict[str, Any]] = [
        {"block": 1},
        *({"block": 8, "threshold": threshold, "lambda_": own} for own in (1, 0.1)),
    ]
    return [*((own, True) for own in [*one_a_step, *several, *others]), *((own, False) for own in without)]


def passes(result: Result) -> int:
    return sum(max(commit.step for commit in piece.trajectory) + 1 for piece in result.pieces if piece.trajectory)


def measured(name: str, graphs: Sequence[Graph], row: Row) -> str:
    model, (asked, has_layers) = graphllada.load(name), row
    if not has_layers and model.model.graph:
        model.model.graph.encoder.layers = model.model.graph.encoder.norms = nn.ModuleList()
    is_wide = asked["block"] != 1
    settings = ({"threshold": 0, "lambda_": 1} if is_wide else {}) | asked
    results = model.verbalize(graphs, trace=True, guard=False, check=False, drafts=1, **settings)
    scores = score([result.text for result in results], graphs)
    cells = [
        settings["block"] or "The canvas",
        settings.get("order", "confidence") if is_wide else "",
        settings.get("threshold") or "",
        settings.get("lambda_", ""),
        "Yes" if has_layers else "No",
        f"{fmean(map(passes, results)):.1f}",
        f"{scores.bleu:.1f}",
        f"{scores.chrf:.1f}",
        f"{fmean(bool(result.problems) for result in results):.0%}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path)
    parser.add_argument("--model", default="webnlg")
    parser.add_argument("--graphs", type=int, default=200)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--threshold", type=float, default=0.7)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    graphs = random.Random(0).sample(read_graphs(arguments.webnlg, split=arguments.split), arguments.graphs)
    print("| Block | Order | Threshold | λ | Encoder's layers | Passes | BLEU | chrF++ | Failing the guard |")
    print("|---|---|--:|--:|---|--:|--:|--:|--:|")
    for line in side_by_side(partial(measured, arguments.model, graphs), rows(arguments.threshold), arguments.jobs):
        print(line, flush=True)


if __name__ == "__main__":
    main()
