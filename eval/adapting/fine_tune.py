"""Fine-tunes the default model and T5-small on 300 pairs from DART's E2E part, and scores them on other restaurants.

python eval/adapting/fine_tune.py DART-DEV.json -o runs/e2e [--recipe FILE] [--on dev]
"""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import graphllada
from graphllada import Graph
from graphllada.evaluation.cache import Cache
from graphllada.evaluation.data_sets import DataSet
from graphllada.evaluation.metrics.references import score
from graphllada.evaluation.systems import Model

PAIRS = 300
SCORED = 200
T5_RECIPE = Path(__file__).parents[2] / "train" / "t5-small-few.toml"


def by_restaurant(graphs: Sequence[Graph]) -> dict[str, list[Graph]]:
    """Of every four restaurants, in order of name, two are for training, one for dev and one for test."""
    parts: dict[str, list[Graph]] = {"train": [], "dev": [], "test": []}
    names = sorted({graph.triples[0].subject.name for graph in graphs})
    for graph in graphs:
        parts[("train", "dev", "train", "test")[names.index(graph.triples[0].subject.name) % 4]].append(graph)
    return parts


def minutes_to_train(pairs: Path, folder: Path, *options: str | Path) -> float:
    started = time.monotonic()
    subprocess.run([sys.executable, "-m", "graphllada", "train", *options, "--train", pairs, "-o", folder], check=True)
    return (time.monotonic() - started) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dart", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--recipe", help="by default none, as in a user's first run")
    parser.add_argument("--on", choices=["dev", "test"], default="test", help="choose settings on dev")
    arguments = parser.parse_args()

    rng = random.Random(0)
    parts = by_restaurant([graph for graph in graphllada.read(arguments.dart) if graph.category == "e2e"])
    records = [
        {"triples": [triple.terms for triple in graph.triples], "text": rng.choice(graph.texts)}
        for graph in rng.sample(parts["train"], PAIRS)
    ]
    pairs, ours, t5 = (arguments.output / name for name in ("pairs.jsonl", "model", "t5-small"))
    arguments.output.mkdir(parents=True, exist_ok=True)
    pairs.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    recipe = [arguments.recipe] if arguments.recipe else []
    minutes = {
        "fine-tuned": minutes_to_train(pairs, ours, *recipe, "--from", "default"),
        "T5-small": minutes_to_train(pairs, t5, T5_RECIPE),
    }

    graphs = rng.sample(parts[arguments.on], min(SCORED, len(parts[arguments.on])))
    data = [DataSet("E2E", graphs)]
    print(f"{len(graphs)} {arguments.on} graphs\n")
    print('| Model | Minutes to train | BLEU | chrF++ | Texts with "yes" or "no" as a value |\n|---|--:|--:|--:|--:|')
    for name, source in {"default": "default", "fine-tuned": ours, "T5-small": t5}.items():
        model = Model(name, str(source))
        model.check(data)
        (texts,) = model.texts(data, Cache(), lambda done: None)
        (arguments.output / f"{name}.txt").write_text("".join(text + "\n" for text in texts), encoding="utf-8")
        scores, bare = score(texts, graphs), sum(bool(re.search(r"\byes\b|\bno[.,]", text)) for text in texts)
        print(f"| {name} | {minutes.get(name, 0):.1f} | {scores.bleu:.1f} | {scores.chrf:.1f} | {bare} |")


if __name__ == "__main__":
    main()
