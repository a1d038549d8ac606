"""Time and memory to read, name and cut large inputs, beside rdflib's for parsing alone.

A size counts triples, or the rows of products.csv, or the edges of the Neo4j export.

python eval/speed/scale.py [--triples N]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

E, LABEL = "http://example.org/", "<http://www.w3.org/2000/01/rdf-schema#label>"
DRY_RUN = [sys.executable, "-m", "graphllada", "verbalize", "--dry-run", "--no-reuse"]
RDFLIB = [sys.executable, "-c", "import rdflib, sys; rdflib.Graph().parse(sys.argv[1])"]
Lines = Callable[[int], Iterator[str]]


def entities(count: int) -> Iterator[str]:
    """Ten facts each, in no order: a label, links to other entities, and literals."""
    size = count // 10
    for fact in range(10):
        for n in range(size):
            value = f"<{E}Q{(n * 7919 + fact) % size}>" if fact % 2 else f'"Text {n} of {fact}"@en'
            yield f"<{E}Q{n}> {f'<{E}relation{fact}>' if fact else LABEL} {value} ."


def hub(count: int) -> Iterator[str]:
    return (f"<{E}Hub> <{E}relation{n % 2 * n}> <{E}Spoke_{n}> ." for n in range(count))


def cycle(count: int) -> Iterator[str]:
    return (f"_:n{n} <{E}next> _:n{(n + 1) % count} ." for n in range(count))


def table(count: int) -> Iterator[str]:
    return (f"Thing {n % (count // 10)},relation{n * 10 // count},Value {n}" for n in range(count))


def products(count: int) -> Iterator[str]:
    """A row per thing, with five attributes."""
    yield "name,brand,price,weight (g),colour,in_stock"
    yield from (f"Product {n},Brand {n % 99},{n % 500}.90,{n % 900},colour {n % 7},true" for n in range(count))


def neo4j_nodes(edges: int) -> Iterator[str]:
    yield "id:ID,name,born:int,:LABEL"
    yield from (f"p{n},Person {n},{1900 + n % 99},Person" for n in range(edges // 5))


def neo4j_edges(count: int) -> Iterator[str]:
    size = count // 5
    yield ":START_ID,since:int,:END_ID,:TYPE"
    yield from (f"p{n % size},{1990 + n % 30},p{(n * 7919 + n // size) % size},KNOWS" for n in range(count))


def records(count: int) -> Iterator[str]:
    graphs = ([[f"Thing {n}", f"relation{fact}", f"Value {n} {fact}"] for fact in range(5)] for n in range(count // 5))
    return (json.dumps({"triples": triples}) for triples in graphs)


def write(path: Path, lines: Iterator[str]) -> Path:
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        file.writelines(line + "\n" for line in lines)
    return path


def measure(command: list[str], path: Path) -> tuple[float, float]:
    """Seconds and peak gigabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([*command, path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed on {path.name}")
    return time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, default=1_000_000)
    full = parser.parse_args().triples
    cases: list[tuple[str, Lines, int]] = [
        *(("entities.nt", entities, size) for size in (full // 4, full)),
        ("table.csv", table, full),
        *(("products.csv", products, size) for size in (full // 4, full)),
        *(("neo4j/edges.csv", neo4j_edges, size) for size in (full // 4, full)),
        ("records.jsonl", records, full),
        *((f"{make.__name__}.nt", make, size) for make in (hub, cycle) for size in (full // 20, full // 10)),
    ]
    print("| Input | Size | Seconds | GB | Time, to rdflib's | Memory, to rdflib's |\n|---|---|---|---|---|---|")
    for name, make, size in cases:
        with TemporaryDirectory() as folder:
            path = write(Path(folder, name), make(size))
            if make is neo4j_edges:
                path = write(path.with_name("nodes.csv"), neo4j_nodes(size)).parent
            ours = measure(DRY_RUN, path)
            peer = measure(RDFLIB, path) if path.suffix == ".nt" else None
        ratios = [f"{own / other:.2f}" for own, other in zip(ours, peer, strict=True)] if peer else ["", ""]
        print(f"| {name} | {size:,} | {ours[0]:.1f} | {ours[1]:.2f} | {' | '.join(ratios)} |", flush=True)


if __name__ == "__main__":
    main()
