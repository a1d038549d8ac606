"""`graphllada evaluate`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import graphllada
from graphllada.cli import options
from graphllada.cli.console import progress_bar
from graphllada.errors import InputError


@options.with_decoding
def evaluate(
    data: Annotated[list[Path], Argument(help="Graphs with reference texts.")],
    model: Annotated[list[str] | None, Option(help='A folder, a Hub name or "default". Repeatable.')] = None,
    predictions: Annotated[list[Path] | None, Option(help="A file with a line per graph. Repeatable.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print an object per system and data set.")] = False,
    format: options.Format = None,
    device: options.Device = None,
    precision: options.Precision = None,
    **decoding: Any,
) -> None:
    """Score models or files of predictions with BLEU and chrF++. With neither, score the shipped model."""
    from graphllada.evaluation.coverage import node_use
    from graphllada.evaluation.metrics import require_references, score
    from graphllada.evaluation.predictions import read_predictions
    from graphllada.graphs.corpus import read_graphs

    if predictions and len(data) > 1:
        raise InputError("a file of predictions belongs to one data set. Run evaluate once for each.")
    data_sets = {str(path): read_graphs(path, format, split="test") for path in data}
    rows: list[dict[str, Any]] = []
    for name, graphs in data_sets.items():
        require_references(graphs)
        for path in predictions or []:
            scores = score(read_predictions(path, len(graphs)), graphs)
            rows.append({"system": str(path), "data": name} | asdict(scores))
    for system in model or ([] if predictions else ["default"]):
        verbalizer = graphllada.load(system, device=device, precision=precision or "auto")
        for name, graphs in data_sets.items():
            with progress_bar() as bar:
                results = list(bar.track(verbalizer.stream(graphs, **decoding), len(graphs), description=name))
            scores = score([result.text for result in results], graphs)
            rows.append({"system": system, "data": name} | asdict(scores) | asdict(node_use(results)))
    print(json.dumps(rows, indent=2, ensure_ascii=False) if as_json else _table(rows))


def _table(rows: list[dict[str, Any]]) -> str:
    lines = ["  BLEU  chrF++  graphs  system, data"]
    lines += ["{bleu:6.1f}  {chrf:6.1f}  {graphs:6d}  {system}, {data}".format(**row) for row in rows]
    signatures = ("BLEU {bleu_signature}\nchrF++ {chrf_signature}".format(**row) for row in rows)
    return "\n".join([*lines, "", *dict.fromkeys(signatures)])
