"""Compares ways to choose among a model's drafts, on dev graphs: by likelihood, with a length reward, with the checker.

python eval/settings/choose_drafts.py DATA [--model M] [--graphs N] [--cache FILE]
"""

import argparse
import random
from pathlib import Path
from typing import Any

from graphllada.evaluation.benchmark import evaluate
from graphllada.evaluation.cache import Cache
from graphllada.evaluation.data_sets import DataSet
from graphllada.evaluation.systems import Model
from graphllada.evaluation.tables.contents import tables
from graphllada.evaluation.tables.styles import lay_out
from graphllada.graphs.corpus import read_graphs
from graphllada.settings import EvaluationSettings

SIX: dict[str, Any] = {"drafts": 6, "draft_floor": 0.1, "check": False}
CANDIDATES: dict[str, dict[str, Any]] = {
    "two drafts": {"drafts": 2, "draft_floor": 0.85, "length_reward": 0, "check": False},
    **{f"six, reward {reward}": SIX | {"length_reward": reward} for reward in (0, 0.2, 0.4)},
    "six, reward 0.2, checker": SIX | {"length_reward": 0.2, "check": True, "least_score": 0},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="graphs with texts, or a release's folder with dev/ in it")
    parser.add_argument("--model", default="webnlg")
    parser.add_argument("--graphs", type=int, default=800)
    parser.add_argument("--cache", type=Path, default=Path("runs/evaluate.sqlite"))
    arguments = parser.parse_args()

    graphs = read_graphs(arguments.data, split="dev")
    data = DataSet("dev", random.Random(0).sample(graphs, min(len(graphs), arguments.graphs)))
    systems = [Model(name, arguments.model, decoding=settings) for name, settings in CANDIDATES.items()]
    rows = evaluate(systems, [data], EvaluationSettings(ter=False, entailment=True), cache=Cache(arguments.cache))
    print(lay_out(tables(rows), "markdown"))


if __name__ == "__main__":
    main()
