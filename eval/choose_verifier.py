"""How well `--verify` tells stated facts from reversed and unstated ones, in WebNLG's dev references.

python eval/choose_verifier.py WEBNLG [--verifier NAME] [--graphs N]
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from graphllada.graphs.corpus import read_graphs
from graphllada.graphs.triples import Kind
from graphllada.models.entailment import Entailment
from graphllada.pipeline.verifying import fact_scores
from graphllada.settings import DecodingSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path)
    parser.add_argument("--verifier", default=DecodingSettings().verifier)
    parser.add_argument("--graphs", type=int, default=300)
    arguments = parser.parse_args()

    rng, dev = random.Random(0), read_graphs(arguments.webnlg, split="dev")
    relations = sorted({triple.relation for graph in dev for triple in graph.triples})
    cases = []
    for graph in rng.sample(dev, arguments.graphs):
        fact = rng.choice(graph.triples)
        other = rng.choice([relation for relation in relations if all(relation != t.relation for t in graph.triples)])
        cases.append((rng.choice(graph.texts), [fact, replace(fact, relation=other)]))
    stated, unstated = zip(*fact_scores(Entailment(arguments.verifier), cases), strict=True)
    reversible = (scores for scores, (_, (fact, _)) in zip(stated, cases, strict=True) if fact.object.kind is Kind.NAME)
    kinds = [stated, [scores[::-1] for scores in reversible], unstated]

    print("| Threshold | Margin | Stated facts passed | Reversed | With another relation |\n|---|---|---|---|---|")
    for threshold in (-2, 0, 2):
        for margin in (0, 0.5, 1, 2):
            passed = [sum(f > threshold and b < f + margin for f, b in scores) / len(scores) for scores in kinds]
            print(f"| {threshold} | {margin} | {' | '.join(f'{share:.1%}' for share in passed)} |")


if __name__ == "__main__":
    main()
