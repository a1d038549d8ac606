"""Setting up a training run: the folder, the model, the examples and the dev graphs."""

import hashlib
import json
import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from graphllada.errors import InputError
from graphllada.evaluation.metrics import require_references
from graphllada.graphs.triples import Graph
from graphllada.models.backbones.loading import load_backbone
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.hub import locate
from graphllada.models.saving import CONFIG, load_model, write_atomically
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import DataSettings, ModelSettings, Recipe
from graphllada.training.checkpoints import CHECKPOINT, Checkpoint, Progress
from graphllada.training.examples import Example, Examples, build_examples
from graphllada.training.trainer import Observer, Trainer

LEFT_OUT = "left-out.jsonl"
log = logging.getLogger(__name__)


def train(
    recipe: Recipe,
    graphs: Sequence[Graph],
    folder: str | Path,
    *,
    dev: Sequence[Graph] = (),
    start_from: str | Path | None = None,
    resume: bool = False,
    observe: Observer = lambda progress, schedule: None,
) -> Verbalizer:
    """Trains into `folder`, which always holds the best model so far.

    `start_from` is a saved model whose weights and model settings replace the recipe's. `observe` is called after
    each step. Without dev graphs the last weights are kept.
    """
    folder = Path(folder)
    checkpoint = Checkpoint.read(folder) if resume and (folder / CHECKPOINT).exists() else None
    if checkpoint is None and any((folder / name).exists() for name in (CONFIG, CHECKPOINT)):
        raise InputError(f"{folder}: already holds a model or a run. Choose another folder, or --resume a stopped run.")
    graphs, dev = _split(graphs, dev, recipe)
    model = _starting_model(recipe, start_from)
    recipe = replace(recipe, model=model.settings)
    kept_whole = DataSettings(recipe.data.hold_out, recipe.data.strict, recipe.data.texts_per_graph)
    if recipe.model.output == "spelled" and (recipe.data != kept_whole or recipe.masking.blanks):
        raise InputError('pronouns, blanks and variations of the data need output = "nodes". Take them out.')
    examples = _usable_examples(graphs, recipe, model, folder)

    fingerprint = _fingerprint(recipe, examples, dev)
    trainer = Trainer(model, recipe, examples, dev, folder)
    if trainer.schedule.steps == 0:
        raise InputError("the recipe gives no training steps. Give a stage some epochs or steps.")
    if checkpoint is not None:
        if checkpoint.progress.fingerprint != fingerprint:
            raise InputError(f"{folder}: was started with another recipe or other data. Resume with the same ones.")
        trainer.restore(checkpoint)
        log.info("Resuming after step %d.", checkpoint.progress.step)
    trainer.run(checkpoint.progress if checkpoint else Progress(fingerprint), observe)
    return Verbalizer(model, recipe.decoding)


def _split(graphs: Sequence[Graph], dev: Sequence[Graph], recipe: Recipe) -> tuple[list[Graph], list[Graph]]:
    held_out = set(recipe.data.hold_out)
    if unknown := held_out - {graph.category for graph in graphs}:
        raise InputError(f"hold_out: the training data has no category {min(unknown)!r}. Check its spelling.")
    require_references(dev)
    dev = [graph for graph in dev if not held_out or graph.category in held_out]
    sample = random.Random(0).sample(dev, min(len(dev), recipe.training.dev_graphs))
    return [graph for graph in graphs if graph.category not in held_out], sample


def _starting_model(recipe: Recipe, start_from: str | Path | None) -> GraphLLaDA:
    if start_from is not None:
        model = load_model(Path(start_from))[0]
        if recipe.model not in (ModelSettings(), model.settings):
            log.warning("The recipe's [model] settings are not used: the run keeps those of %s.", start_from)
        return model
    settings = recipe.model
    folder = locate(settings.backbone, settings.revision)
    # The saved model must find this very backbone again, from any directory and after the Hub's copy has moved on.
    if Path(settings.backbone).is_dir():
        settings = replace(settings, backbone=str(folder.resolve()))
    else:
        settings = replace(settings, revision=folder.name)
    backbone = load_backbone(folder)
    torch.manual_seed(recipe.training.seed)
    return GraphLLaDA(backbone, settings)


def _usable_examples(graphs: Sequence[Graph], recipe: Recipe, model: GraphLLaDA, folder: Path) -> list[Example]:
    examples = build_examples(graphs, recipe.data, recipe.model)
    fitting = []
    for example in examples.kept:
        prompt = model.prompter.prompt(example.triples)
        answer = model.prompter.to_tokens(example.answer(recipe.model), prompt)
        if len(prompt.tokens) + max(prompt.canvas, len(answer) + 1) <= model.backbone.max_positions:
            fitting.append(example)
        else:
            examples.left_out.append((example.source, "too long for the backbone", example.text))
    examples.kept = fitting
    _report(examples, folder)
    if not fitting:
        raise InputError(f"no pair can be trained on; {folder / LEFT_OUT} says why. Each graph needs a `text`.")
    return fitting


def _report(examples: Examples, folder: Path) -> None:
    found = examples.nodes_found / max(1, examples.nodes)
    log.info("Training on %d pairs. %.1f%% of nodes were found in their texts.", len(examples.kept), 100 * found)
    for reason, count in Counter(reason for _, reason, _ in examples.left_out).most_common():
        log.warning("%d left out (listed in %s): %s.", count, folder / LEFT_OUT, reason)
    records = (dict(zip(("source", "reason", "text"), pair, strict=True)) for pair in examples.left_out)
    write_atomically(folder / LEFT_OUT, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode())


def _fingerprint(recipe: Recipe, examples: Sequence[Example], dev: Sequence[Graph]) -> str:
    """The time budget is left out, so that a run that used it up can be given more."""
    digest = hashlib.sha256(repr(replace(recipe, training=replace(recipe.training, minutes=None))).encode())
    for triples, texts in [*((e.triples, e.text) for e in examples), *((g.triples, g.texts) for g in dev)]:
        digest.update(repr(([triple.names for triple in triples], texts)).encode())
    return digest.hexdigest()
