"""Compares the guard's settings on dev data: what each costs in BLEU, and how often it needs a template.

python eval/settings/choose_guard.py DEV [--model M] [--graphs N] [--texts FOLDER]
"""

import argparse
import random
from pathlib import Path
from typing import Any

import graphllada
from graphllada.evaluation.metrics.references import score
from graphllada.graphs.corpus import read_graphs

CANDIDATES: dict[str, dict[str, Any]] = {
    "no-guard": {"guard": False, "lists": 4},
    "lists-4": {"lists": 4},
    "lists-2": {"lists": 2},
    **{f"least-score-{score}": {"least_score": score} for score in (0.6, 0.85, 0.95)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, help="WebNLG's folder, or any file with texts that is not test data")
    parser.add_argument("--model")
    parser.add_argument("--graphs", type=int, default=150)
    parser.add_argument("--texts", type=Path, help="a folder to keep the texts in")
    arguments = parser.parse_args()

    graphs = random.Random(0).sample(read_graphs(arguments.dev, split="dev"), arguments.graphs)
    model = graphllada.load(arguments.model)
    print("| Settings | BLEU | chrF++ | With a problem | Written again | With a template |\n|---|---|---|---|---|---|")
    for name, settings in CANDIDATES.items():
        results = model.verbalize(graphs, **settings)
        scores = score([result.text for result in results], graphs)
        counts = [
            sum(bool(result.problems) for result in results),
            sum(result.rewritten for result in results),
            sum(result.fallback for result in results),
        ]
        shares = " | ".join(f"{count / len(results):.1%}" for count in counts)
        print(f"| {name} | {scores.bleu:.1f} | {scores.chrf:.1f} | {shares} |", flush=True)
        if arguments.texts:
            arguments.texts.mkdir(parents=True, exist_ok=True)
            lines = (f"{r.text}\t{[*r.problems, *(why for p in r.pieces for why in p.rejected)]}\n" for r in results)
            (arguments.texts / f"{name}.tsv").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
