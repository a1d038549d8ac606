"""A sheet for blind labelling of pieces that reuse a draft, mixed with the same pieces written without reuse.

python eval/unseen_fields/blind_reuse.py GRAPH... -o runs/reuse     # then as for blind.py

Each input gives as many pieces, and no two of one shape, so that a common shape cannot hide the others.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from blind import write_sheet

import graphllada
from graphllada import Graph, Triple
from graphllada.graphs.corpus import read_graphs
from graphllada.graphs.cutting import unlisted
from graphllada.models.name_classes import name_classifier
from graphllada.pipeline.jobs import WriteJob
from graphllada.pipeline.reuse.shapes import Shape, Shaper
from graphllada.pipeline.verbalizer import Verbalizer


def reusing_pieces(
    model: Verbalizer, graphs: Iterable[Graph], count: int, rng: random.Random
) -> list[tuple[Triple, ...]]:
    cutter, shaper = model.cutter(reuse=True), Shaper(name_classifier(model.model))
    by_shape = defaultdict[Shape, dict[tuple[Triple, ...], None]](dict)
    for job in (own for graph in graphs for own in cutter(graph) if isinstance(own, WriteJob)):
        by_shape[shaper(job)[0]][tuple(fact for own in job.triples for fact in unlisted(own))] = None
    shared = [list(pieces) for pieces in by_shape.values() if len(pieces) > 1]
    return [rng.choice(pieces) for pieces in rng.sample(shared, min(count, len(shared)))]


def named(triple: Triple) -> Triple:
    """The sheet shows terms, and whoever labels it cannot look up an IRI."""
    subject, value = (replace(node, term=node.name) for node in (triple.subject, triple.object))
    return replace(triple, subject=subject, object=value, predicate=triple.relation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--pieces", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="0 is for choosing settings.")
    arguments = parser.parse_args()
    model, pieces = graphllada.load(), list[tuple[Triple, ...]]()
    for done, path in enumerate(arguments.graphs):
        share = (arguments.pieces - len(pieces)) // (len(arguments.graphs) - done)
        pieces += reusing_pieces(model, read_graphs(path, split="dev"), share, random.Random(arguments.seed))
    graphs = [Graph(str(number), piece) for number, piece in enumerate(pieces, 1)]
    systems = {"reuse": model.verbalize(graphs, reuse=True), "no reuse": model.verbalize(graphs, reuse=False)}
    write_sheet(arguments.output, [replace(g, triples=tuple(map(named, g.triples))) for g in graphs], systems)


if __name__ == "__main__":
    main()
