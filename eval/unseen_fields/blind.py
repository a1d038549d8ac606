"""Blind labelling of texts for graphs from fields that the corpus does not cover.

python eval/unseen_fields/blind.py write test runs/blind     # then fill in the labels of runs/blind/sheet.tsv
python eval/unseen_fields/blind.py score runs/blind

The sheet mixes the systems' texts and does not say whose each is. README.md, beside this file, defines the labels.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import graphllada
from graphllada import Graph, Result
from graphllada.graphs.names import plain_triple

HERE = Path(__file__).parent
LABELS = ("right", "ungrammatical", "incomplete", "false")


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_tsv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


def graphs_of(part: str) -> list[Graph]:
    """The two graphs of a direction pair share their id."""
    if not part.startswith("direction-"):
        return graphllada.read(HERE / f"{part}.jsonl")
    pairs = enumerate(read_tsv(HERE / f"{part}.tsv"), 1)
    sides = ("active", "inverse")
    return [Graph(str(n), (plain_triple(row["a"], row[side], row["b"]),)) for n, row in pairs for side in sides]


def write(part: str, folder: Path, models: Sequence[str]) -> None:
    graphs = graphs_of(part)
    write_sheet(folder, graphs, {name: graphllada.load(name).verbalize(graphs) for name in models})


def write_sheet(folder: Path, graphs: Sequence[Graph], systems: Mapping[str, Sequence[Result]]) -> None:
    rng, sheet, key = random.Random(0), list[Sequence[object]](), list[Sequence[object]]()
    for graph, *results in zip(graphs, *systems.values(), strict=True):
        for name, result in rng.sample(list(zip(systems, results, strict=True)), len(systems)):
            sheet.append((len(sheet) + 1, "; ".join(" | ".join(t.terms) for t in graph.triples), result.text, ""))
            key.append((len(sheet), name, graph.id, int(result.fallback)))
    folder.mkdir(parents=True, exist_ok=True)
    write_tsv(folder / "sheet.tsv", [("row", "facts", "text", "label"), *sheet])
    write_tsv(folder / "key.tsv", [("row", "system", "graph", "plain sentence"), *key])


def score(folder: Path) -> None:
    """Texts that share a graph's id count as one, with the worst of their labels."""
    labels = {row["row"]: LABELS.index(row["label"]) for row in read_tsv(folder / "sheet.tsv")}
    cases: dict[str, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for row in read_tsv(folder / "key.tsv"):
        cases[row["system"]][row["graph"]].append((labels[row["row"]], int(row["plain sentence"])))
    print(f"| System | Count | {' | '.join(map(str.title, LABELS))} | With a plain sentence |\n|---{'|--:' * 6}|")
    for system, own in sorted(cases.items()):
        worst = Counter(max(label for label, _ in texts) for texts in own.values())
        counts = [*(worst[n] for n in range(len(LABELS))), sum(any(p for _, p in texts) for texts in own.values())]
        print(f"| {system} | {len(own)} | {' | '.join(f'{count / len(own):.1%}' for count in counts)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    writing = commands.add_parser("write")
    writing.add_argument("part", choices=["dev", "test", "direction-dev", "direction-test"])
    writing.add_argument("folder", type=Path)
    writing.add_argument("--models", nargs="+", default=["default", "webnlg-1"])
    commands.add_parser("score").add_argument("folder", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "write":
        write(arguments.part, arguments.folder, arguments.models)
    else:
        score(arguments.folder)


if __name__ == "__main__":
    main()
