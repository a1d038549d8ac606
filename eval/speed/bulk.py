"""Whole runs of `verbalize` on large inputs, with drafts reused, beside T5-base in CTranslate2 on the same pieces.

python eval/speed/bulk.py [GRAPH ...] [--catalogue FACTS] [--shares GRAPH ...]

T5 writes a sample of the pieces, each to the length of our text for it, and its time is scaled to all. Run nothing else
meanwhile.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from speed import measure, t5_jobs

import graphllada
from graphllada import Graph
from graphllada.graphs.names import plain_triple
from graphllada.models.name_classes import name_classifier
from graphllada.pipeline.jobs import WriteJob
from graphllada.pipeline.reuse.shapes import Shaper

THREADS, SAMPLE = 2, 192
WORDS = "Aero Nova Terra Luma Vento Orbit Pixel Summit Delta Echo Flux Halo Kite Maple Onyx Quartz".split()  # noqa: SIM905


def catalogue(facts: int) -> Iterator[dict[str, object]]:
    """Products with three fields that all have, ten that some have, and two that repeat."""
    rng, number = random.Random(0), 0

    def name(*endings: str) -> str:
        return f"{rng.choice(WORDS)} {rng.choice(endings)}"

    while facts > 0:
        fields = [
            (1, "brand", name("Works", "Labs", "Group")),
            (1, "price", f"{rng.randint(2, 900)}.90 EUR"),
            (1, "category", rng.choice(["headphones", "kettle", "lamp", "backpack", "drill", "monitor"])),
            (0.8, "weight", f"{rng.randint(40, 9000)} g"),
            (0.7, "colour", rng.choice(["black", "red", "white", "navy blue", "silver"])),
            (0.6, "inStock", rng.choice(["true", "false"])),
            (0.5, "material", rng.choice(["steel", "oak", "nylon", "glass"])),
            (0.5, "madeIn", rng.choice(["Portugal", "Vietnam", "Netherlands", "Mexico"])),
            (0.4, "releaseDate", f"20{rng.randint(10, 26)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}"),
            (0.3, "warranty", f"{rng.randint(2, 5)} years"),
            (0.2, "averageRating", f"{rng.randint(20, 49) / 10}"),
            (0.1, "batteryLife", f"{rng.randint(2, 60)} hours"),
            (0.05, "replaces", name("One", "Mini", "Classic")),
            *((0.35, "soldBy", name("Store", "Outlet", "Direct")) for _ in range(3)),
            *((0.1, "compatibleWith", name("Dock", "Hub", "Stand")) for _ in range(3)),
        ]
        number += 1
        product = f"{name('Pro', 'Max', 'Go')} {number}"
        triples = list(dict.fromkeys((product, *field) for share, *field in fields if rng.random() < share))[:facts]
        facts -= len(triples)
        yield {"triples": triples}


def sample_of_pieces(records: Path) -> tuple[list[Graph], int, int]:
    """Also counts the pieces and the facts."""
    rng, sample, pieces, facts = random.Random(0), list[Graph](), 0, 0
    with records.open(encoding="utf-8") as file:
        for piece in (own for line in file for own in json.loads(line)["pieces"] if own["method"] != "quotation"):
            pieces, facts = pieces + 1, facts + len(piece["triples"])
            if (place := pieces - 1 if pieces <= SAMPLE else rng.randrange(pieces)) < SAMPLE:
                triples = tuple(plain_triple(*triple) for triple in piece["triples"])
                sample[place : place + 1] = [Graph(str(pieces), triples, (piece["text"],))]
    return sample, pieces, facts


def print_share(path: Path) -> None:
    model, graphs = graphllada.load(), graphllada.read(path)
    cutter, shaper = model.cutter(reuse=True), Shaper(name_classifier(model.model))
    shapes = [shaper(job)[0] for graph in graphs for job in cutter(graph) if isinstance(job, WriteJob)]
    facts = sum(len(graph.triples) for graph in graphs)
    print(f"| {path.name} | {facts:,} | {len(shapes):,} | {1 - len(set(shapes)) / len(shapes):.1%} | | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, nargs="*")
    parser.add_argument("--catalogue", type=int, default=0, help="Adds a made-up catalogue of this many facts.")
    parser.add_argument("--shares", type=Path, nargs="+", default=[], help="Inputs whose shapes are only counted.")
    parser.add_argument("--t5-base", default="google-t5/t5-base")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(THREADS)
    print("| Input | Facts | Pieces | Reused | Minutes | Peak GB | Times as fast as T5-base |\n|---" + "|--:" * 6 + "|")
    with TemporaryDirectory() as scratch:
        paths, output = list(arguments.graphs), Path(scratch, "texts.jsonl")
        if arguments.catalogue:
            paths.append(Path(scratch, "catalogue.jsonl"))
            with paths[-1].open("w") as file:
                file.writelines(json.dumps(record) + "\n" for record in catalogue(arguments.catalogue))
        runs = []
        for path in paths:  # Before T5 is loaded, since a child's peak memory starts from its parent's.
            command = [sys.executable, "-m", "graphllada", "verbalize", str(path), "--reuse", "-o", str(output)]
            started = time.perf_counter()
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                assert process.stderr
                summary, (_, status, usage) = process.stderr.read(), os.wait4(process.pid, 0)
            print(summary, file=sys.stderr)
            if status or not (reused := re.search(r"([\d.]+%) reused", summary)):
                sys.exit(f"{path}: the run failed.")
            runs.append(
                (path, time.perf_counter() - started, usage.ru_maxrss / 1e6, reused[1], *sample_of_pieces(output))
            )
        for number, (path, seconds, peak, share, sample, pieces, facts) in enumerate(runs):
            job = t5_jobs(f"T5-{number}", arguments.t5_base, sample, Path(scratch))[f"T5-{number}, CTranslate2 int8"]
            ratio = measure(job | {"threads": THREADS})["seconds"] * pieces / len(sample) / seconds
            print(f"| {path.name} | {facts:,} | {pieces:,} | {share} | {seconds / 60:.1f} | {peak:.2f} | {ratio:.0f} |")
    for path in arguments.shares:
        print_share(path)


if __name__ == "__main__":
    main()
