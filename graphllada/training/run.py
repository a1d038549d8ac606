"""Setting up a training run: the folder, the model and the examples."""

import hashlib
import json
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from graphllada.errors import InputError
from graphllada.graphs.triples import Graph
from graphllada.models.building import build_model
from graphllada.models.card import licence_notice
from graphllada.models.graph_model import GraphModel
from graphllada.models.saving import load_model, read_settings, refuse_to_overwrite
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import (
    DataSettings,
    MaskingSettings,
    ModelSettings,
    Recipe,
    Stage,
    TrainingSettings,
    chosen_values,
)
from graphllada.training.batches import tokenize
from graphllada.training.checkpoints import CHECKPOINT, Checkpoint, Progress
from graphllada.training.examples import Example, Examples, build_examples
from graphllada.training.processes import Processes
from graphllada.training.report import LEFT_OUT, report_data, report_outcome
from graphllada.training.splitting import split
from graphllada.training.trainer import Observer, Trainer

log = logging.getLogger(__name__)


def continuing_recipe(start_from: Path) -> Recipe:
    """The recipe for fine-tuning a trained model on a few hundred pairs."""
    model, decoding = read_settings(start_from)
    # Its encoder is trained already, so stage 1 would only disturb it. Small batches give few pairs more steps.
    training = TrainingSettings(stage1=Stage(steps=0), stage2=Stage(epochs=5), batch_size=4)
    # Decoding will name every node, so a text that paraphrases one would teach the model to say it twice.
    data = DataSettings(all_nodes=model.output == "nodes")
    # A few templates keep it from forgetting how to fill blanks.
    masking = MaskingSettings(blanks=0.1 if model.output == "nodes" else 0)
    # Its relations will now mean what the user's properties do, and may be worded as the user's texts have them.
    return Recipe(data=data, masking=masking, training=training, decoding=replace(decoding, strict_rdf=False))


def train(
    recipe: Recipe,
    graphs: Sequence[Graph],
    folder: str | Path,
    *,
    dev: Sequence[Graph] = (),
    start_from: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    observe: Observer = lambda progress, schedule: None,
) -> Verbalizer:
    """Trains into `folder`, which always holds the best model so far.

    `start_from` is a saved model whose weights and model settings replace the recipe's. `observe` is called after
    each step. Without dev graphs some training graphs are held out.
    """
    folder = Path(folder)
    checkpoint = Checkpoint.read(folder) if resume and (folder / CHECKPOINT).exists() else None
    if checkpoint is None and not overwrite:
        refuse_to_overwrite(folder, "--resume a stopped run, or pass --overwrite", also=(CHECKPOINT, "config.json"))
    processes = Processes(recipe.training, folder / "logs")
    graphs, dev = split(graphs, dev, recipe)
    model = _starting_model(recipe, graphs, start_from, processes.loading_device)
    recipe = replace(recipe, model=model.settings)
    if own := recipe.model.tracformer:
        recipe = replace(recipe, decoding=replace(recipe.decoding, generation="ac" if own.objective == "ac" else "car"))
    if recipe.model.reads_graphs and (bare := next((graph for graph in [*graphs, *dev] if not graph.triples), None)):
        raise InputError(f"{bare.source}: is plain text, which only a Tracformer with no graph encoder learns from.")
    if not recipe.model.reads_graphs:
        graphs, dev = ([replace(graph, triples=()) for graph in part] for part in (graphs, dev))
    if recipe.model.output == "spelled" and recipe.needs_node_tokens():
        raise InputError('pronouns, blanks and variations of the data need output = "nodes". Take them out.')
    if start_from is not None and recipe.model.licence:
        log.warning("%s To be free of it, start from a bare backbone.", licence_notice(recipe.model))

    examples = _usable_examples(graphs, recipe, model)
    fingerprint = _fingerprint(recipe, examples.kept, dev)
    if checkpoint is not None and checkpoint.progress.fingerprint != fingerprint:
        raise InputError(f"{folder}: was started with another recipe or other data. Resume with the same ones.")
    if processes.is_main:
        report_data(graphs, dev, examples, folder)
    if not examples.kept:
        raise InputError(
            f"no pair can be trained on; {folder / LEFT_OUT} says why. Each graph needs a `text` that names its nodes."
        )

    trainer = Trainer(model, recipe, examples.kept, dev, folder, processes)
    if checkpoint is None:
        progress = Progress(fingerprint)
        trainer.score_start(progress, trained=start_from is not None)
    else:
        progress = checkpoint.progress
        trainer.restore(checkpoint)
        log.info("Resuming after step %d.", progress.step)
    trainer.run(progress, observe)
    if processes.is_main:
        report_outcome(progress, dev)
    return Verbalizer(model, recipe.decoding)


def _starting_model(
    recipe: Recipe, graphs: Sequence[Graph], start_from: str | Path | None, device: torch.device
) -> GraphModel:
    if start_from is None:
        texts = (text for graph in graphs for text in (*graph.texts, *(triple.relation for triple in graph.triples)))
        return build_model(recipe.model, recipe.training.seed, device, texts)
    model = load_model(Path(start_from), recipe.model.precision, device)[0]
    if replace(recipe.model, precision="auto") not in (ModelSettings(), replace(model.settings, precision="auto")):
        log.warning("The recipe's [model] settings are not used: the run keeps those of %s.", start_from)
    return model


def _usable_examples(graphs: Sequence[Graph], recipe: Recipe, model: GraphModel) -> Examples:
    examples = build_examples(graphs, recipe.data, recipe.model)
    candidates, examples.kept = examples.kept, []
    for example in candidates:
        prompt, answer = tokenize(example, model.prompter)
        if max(prompt.canvas, len(answer) + 1) <= model.prompter.room(prompt):
            examples.kept.append(example)
        else:
            examples.left_out.append((example.source, "too long for the backbone", example.text))
    return examples


def _fingerprint(recipe: Recipe, examples: Sequence[Example], dev: Sequence[Graph]) -> str:
    """Leaves out what may change on resuming, such as a time budget that was used up."""
    training = replace(recipe.training, minutes=None, trackers=(), gradient_checkpointing=False)
    digest = hashlib.sha256(json.dumps(chosen_values(replace(recipe, training=training)), sort_keys=True).encode())
    for triples, texts in [*((e.triples, e.text) for e in examples), *((g.triples, g.texts) for g in dev)]:
        digest.update(repr(([triple.names for triple in triples], texts)).encode())
    return digest.hexdigest()
