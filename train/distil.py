"""Sequence-level distillation: a model's own texts for training graphs, as pairs to train on.

python train/distil.py runs/first data/webnlg -o data/distilled.jsonl [--graphs N] [--jobs N] [--hold-out CATEGORY...]

References word one fact in many ways, so tokens that are committed in the same step disagree. These texts word it in
one way. Each follows the order of its graph's most typical reference, so that the planner still learns from people.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import graphllada
from graphllada import Graph, Triple
from graphllada.graphs.corpus import read_graphs
from graphllada.settings import DataSettings, ModelSettings
from graphllada.training.data.examples import build_examples, in_text_order
from graphllada.training.side_by_side import side_by_side


def in_typical_order(graphs: Sequence[Graph]) -> Iterator[list[Triple]]:
    bare = [own for own in graphs if not any(t.qualifiers or t.description or t.clause or t.past for t in own.triples)]
    for example in build_examples(bare, DataSettings(all_nodes=True, texts_per_graph=1), ModelSettings()).kept:
        order = in_text_order(example.triples, example.wording)
        yield [replace(triple, object=replace(triple.object, copy=0)) for triple in order]


def records(teacher: str, graphs: Sequence[Sequence[Triple]]) -> list[str]:
    """Of the texts that the model wrote whole, and that pass the guard."""
    model = graphllada.load(teacher)
    results = model.stream(graphs, plan=False, forms=False, dates="day-month-year", guard=False, reuse=False)
    sound = (own for own in results if not own.problems and all(piece.method == "model" for piece in own.pieces))
    return [json.dumps({"triples": own.triples, "text": own.text}, ensure_ascii=False) + "\n" for own in sound]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher")
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--graphs", type=int, help="by default, all")
    parser.add_argument("--hold-out", nargs="+", default=[])
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    given = [graph for path in arguments.data for graph in read_graphs(path, split="train")]
    graphs = list(in_typical_order([graph for graph in given if graph.category not in arguments.hold_out]))
    graphs = random.Random(0).sample(graphs, min(len(graphs), arguments.graphs or len(graphs)))
    parts = [graphs[start :: arguments.jobs] for start in range(arguments.jobs)]
    lines = [line for own in side_by_side(partial(records, arguments.teacher), parts, arguments.jobs) for line in own]
    arguments.output.write_text("".join(lines), encoding="utf-8")
    print(f"{len(lines):,} of {len(graphs):,} texts are kept.")


if __name__ == "__main__":
    main()
