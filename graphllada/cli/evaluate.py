"""`graphllada evaluate`"""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from graphllada.cli import options
from graphllada.cli.console import one_task_at_a_time
from graphllada.cli.naming import Named, named
from graphllada.cli.threads import use_threads
from graphllada.errors import InputError
from graphllada.files.claims import Unnamed, claim
from graphllada.graphs.readers.formats import Format
from graphllada.settings import EvaluationSettings, TableStyle, override

if TYPE_CHECKING:
    from graphllada.graphs.triples import Graph


@options.with_decoding
def evaluate(
    data: Annotated[list[str], Argument(help="Graphs, with or without reference texts. NAME=DATA gives one a name.")],
    model: Annotated[
        list[str] | None,
        Option(help="default, webnlg (non-commercial), template, a folder or a Hub name. [NAME=]MODEL, repeatable."),
    ] = None,
    predictions: Annotated[
        list[str] | None, Option(help="A file with a line per graph, or a folder of them. [NAME=]PATH, repeatable.")
    ] = None,
    against: Annotated[
        str | None, Option(help="The system that the others are compared with. By default, the first.")
    ] = None,
    train: Annotated[
        list[str] | None, Option(help="Training data to report the overlap with. [NAME=]DATA, repeatable.")
    ] = None,
    trained_on: Annotated[
        list[str] | None, Option(help="SYSTEM=WHAT, for a system that has no record of it. Repeatable.")
    ] = None,
    leave_out: Annotated[list[str] | None, Option(help="A category of graphs that is not scored. Repeatable.")] = None,
    ter: Annotated[
        bool | None, Option("--ter/--no-ter", help="TER is the slowest of the scores by references.")
    ] = None,
    entailment: Annotated[
        bool | None,
        Option("--entailment/--no-entailment", help="Count omissions and inventions. By default, with no references."),
    ] = None,
    checker: options.Checker = None,
    judge: Annotated[str | None, Option(help="A chat model that compares texts: Hub name, folder or API name.")] = None,
    judge_url: Annotated[str | None, Option(help="The OpenAI-compatible endpoint that serves the judge.")] = None,
    sample: Annotated[int | None, Option(min=1, help="Entailment and the judge read only this many graphs.")] = None,
    table: Annotated[TableStyle, Option(help="How the tables are written.")] = "text",
    as_json: Annotated[bool, Option("--json", help="Print an object per system and data set, and no table.")] = False,
    parts: Annotated[bool, Option("--parts", help="Add tables by graph size and by reference length.")] = False,
    cache: options.CacheFile = options.CACHE,
    no_cache: options.NoCache = False,
    format: options.Format = None,
    device: options.Device = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    **decoding: Any,
) -> None:
    """Score systems on data sets. Those given one NAME are a system's seeds. With none, score the default model."""
    from graphllada.evaluation import benchmark
    from graphllada.evaluation.cache import Cache
    from graphllada.evaluation.data_sets import read_data_set
    from graphllada.evaluation.judge.chats import Endpoint, LocalChat
    from graphllada.evaluation.systems import TEMPLATE, Model, Predictions, System, Template, predictions_in
    from graphllada.evaluation.tables.contents import tables
    from graphllada.evaluation.tables.styles import lay_out

    use_threads(threads)
    settings = override(EvaluationSettings(), ter=ter, entailment=entailment, checker=checker, sample=sample)
    if judge_url and not judge:
        raise InputError("--judge-url needs the name of the model that it serves. Add --judge NAME.")
    systems: list[System] = [file for name, path in named(predictions) for file in predictions_in(Path(path), name)]
    for name, source in named(model or ([] if predictions else ["default"])):
        own = Model(name or source, source, device, precision or "auto", decoding, threads)
        systems.append(Template(own.name) if source == TEMPLATE else own)
    stated = {name or what: what for name, what in named(trained_on)}
    if unknown := {*stated, *filter(None, [against])} - {system.name for system in systems}:
        known = ", ".join(dict.fromkeys(system.name for system in systems))
        raise InputError(f"{min(unknown)}: no system has this name. Choose from {known}.")
    systems.sort(key=lambda system: system.name != against)

    data_sets = [read_data_set(path, name, format, leave_out or ()) for name, path in named(data)]
    if unknown := set(leave_out or ()) - {graph.category for own in data_sets for graph in own.everything}:
        raise InputError(f"--leave-out: no graph has the category {min(unknown)!r}. Check its spelling.")
    training = _training_data(named(train), named(data), format)
    chat = None if not judge else Endpoint(judge, judge_url) if judge_url else LocalChat(judge, device)
    reads = [path for _, path in (*named(data), *named(train))] + [
        own.path for own in systems if isinstance(own, Predictions)
    ]
    with (
        claim(reads, unnamed=[] if no_cache else [Unnamed(cache.expanduser(), rb"^SQLite")]),
        closing(Cache(None if no_cache else cache.expanduser())) as kept,
        one_task_at_a_time() as begin,
    ):
        rows = benchmark.evaluate(
            systems, data_sets, settings, training=training, chat=chat, cache=kept, device=device, begin=begin
        )
    rows = [row | {"trained_on": stated.get(row["system"], row["trained_on"])} for row in rows]
    print(json.dumps(rows, indent=2, ensure_ascii=False) if as_json else lay_out(tables(rows, parts), table))


def _training_data(given: Sequence[Named], tested: Sequence[Named], format: Format | None) -> dict[str, list["Graph"]]:
    """By default, the training parts of the releases whose test parts are scored."""
    from graphllada.graphs.corpus import read_graphs
    from graphllada.graphs.readers.reading import part_of_release

    sources = given or [(name, path) for name, path in tested if part_of_release(Path(path), "train")]
    return {name or path: read_graphs(path, format, split="train") for name, path in sources}
