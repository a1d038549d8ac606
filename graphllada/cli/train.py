"""`graphllada train`"""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphllada.cli import options, reading
from graphllada.cli.console import progress_bar
from graphllada.cli.threads import use_threads
from graphllada.errors import InputError
from graphllada.graphs.corpus import read_graphs
from graphllada.graphs.readers.formats import Format, suffix_of
from graphllada.graphs.readers.plain_text import read_plain_text
from graphllada.graphs.triples import Graph
from graphllada.models.storage.shipped import DEFAULT_OF_FORMAT_1
from graphllada.processes import is_main_process
from graphllada.settings import ReadingSettings, Recipe, override, read_recipe

if TYPE_CHECKING:
    from graphllada.training.checkpoints import Progress
    from graphllada.training.schedule import Schedule

log = logging.getLogger(__name__)


def train(
    train: Annotated[list[Path], Option(help="Graphs with texts, or a .txt file of plain text. Repeatable.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the model and its checkpoint.")],
    recipe: Annotated[Path | None, Argument(help="A TOML file of settings.")] = None,
    dev: Annotated[
        list[Path] | None, Option(help="Graphs with texts that choose the best weights. By default, some are held out.")
    ] = None,
    start: Annotated[
        str | None,
        Option("--from", help="A model to continue from: default, webnlg (non-commercial), a folder or a Hub name."),
    ] = None,
    backbone: Annotated[
        str | None, Option(help="A masked LM, LLaDA or Dream to start from: Hub name or folder.")
    ] = None,
    epochs: Annotated[float | None, Option(help="Passes over the data in stage 2, in place of the recipe's.")] = None,
    minutes: Annotated[float | None, Option(help="A time budget for the whole run.")] = None,
    track: Annotated[
        list[str] | None, Option(help="Log metrics to tensorboard, wandb or the like. Repeatable.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Continue from the folder's checkpoint.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a model that the folder holds.")] = False,
    format: options.Format = None,
    rules: options.Rules = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
) -> None:
    """Train a model. With no recipe and no backbone, continue from the default one."""
    if start and backbone:
        raise InputError("--from and --backbone both say where to start. Give one of them.")
    if not (recipe or backbone):
        start = start or "default"
    settings = read_recipe(recipe) if recipe else Recipe()
    if settings.baseline and (start or backbone):
        raise InputError(f"{recipe}: its [baseline] table says where to start. Leave out --from and --backbone.")

    chosen, read = reading.reading_settings(rules)
    read += reading.read_beside([*train, *(dev or [])], chosen)
    graphs, dev_graphs = _read(train, format, "train", chosen), _read(dev or [], format, "dev", chosen)

    from graphllada.models.storage.hub import model_folder
    from graphllada.training import run

    use_threads(threads)
    if start == "default" and resume and run.version_to_resume(output) == 1:
        start = DEFAULT_OF_FORMAT_1
    start_from = model_folder(start) if start else None
    if start_from:
        base = run.continuing_recipe(start_from)
        settings = read_recipe(recipe, base) if recipe else base
    model = replace(settings.model, backbone=backbone, revision=None) if backbone else settings.model
    training = override(settings.training, minutes=minutes, trackers=track)
    if epochs is not None:
        training = replace(training, stage2=replace(override(training.stage2, epochs=epochs), steps=None))
    data = replace(settings.data, name=settings.data.name or " + ".join(path.resolve().name for path in train))
    settings = replace(settings, model=override(model, precision=precision), data=data, training=training)

    with progress_bar(is_main_process()) as bar:
        task = bar.add_task("Preparing", total=None)

        def show(progress: "Progress", schedule: "Schedule") -> None:
            stage = f"Stage {schedule.stage(progress.step - 1)}"
            bar.update(task, description=stage, completed=progress.step, total=schedule.steps)
            if progress.history and (entry := progress.history[-1])["step"] == progress.step:
                scores = ", dev BLEU {bleu:.1f}, chrF++ {chrf:.1f}".format(**entry) if "bleu" in entry else ""
                scores += f", dev perplexity {entry['perplexity']:.1f}" if "perplexity" in entry else ""
                best = " (best so far)" if scores and progress.best_step == progress.step else ""
                log.info("Step %d of %d: loss %.3f%s%s", progress.step, schedule.steps, entry["loss"], scores, best)

        fit = run.train_baseline if settings.baseline else partial(run.train, start_from=start_from)
        fit(
            settings,
            graphs,
            output,
            dev=dev_graphs,
            resume=resume,
            overwrite=overwrite,
            observe=show,
            reads=[*train, *(dev or []), recipe, *read],
        )
    log.info("The model is in %s.", output)


def _read(paths: list[Path], format: Format | None, split: str, settings: ReadingSettings) -> list[Graph]:
    graphs = []
    for path in paths:
        is_plain = suffix_of(path) == ".txt" and format is None
        graphs += read_plain_text(path) if is_plain else read_graphs(path, format, split, settings)
    return graphs
