"""Setting up a training run: the folder, the model and the examples."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import torch

from graphllada.errors import InputError
from graphllada.evaluation.baseline import Baseline
from graphllada.evaluation.language_model import LanguageModel
from graphllada.graphs.triples import Graph
from graphllada.models.building import build_model
from graphllada.models.card import licence_notice
from graphllada.models.graph_model import GraphModel
from graphllada.models.hub import locate
from graphllada.models.provenance import trained_on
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
from graphllada.training.baseline_learner import BaselineLearner, baseline_examples
from graphllada.training.batches import tokenize
from graphllada.training.checkpoints import CHECKPOINT, Checkpoint, Progress
from graphllada.training.examples import Example, Examples, build_examples
from graphllada.training.graph_learner import GraphLearner
from graphllada.training.learner import Learner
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
    decoding = replace(decoding, strict_rdf=False, guess_kinds=True)
    return Recipe(data=data, masking=masking, training=training, decoding=decoding)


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
    if recipe.baseline:
        raise InputError("this recipe has a [baseline] table. Give it to train_baseline.")
    run = _Run(Path(folder), recipe.training, resume, overwrite)
    graphs, dev = split(graphs, dev, recipe)
    model = _starting_model(recipe, graphs, start_from, run.processes.loading_device)
    recipe = replace(recipe, model=model.settings)
    if own := recipe.model.tracformer:
        recipe = replace(recipe, decoding=replace(recipe.decoding, generation="ac" if own.objective == "ac" else "car"))
    if recipe.model.reads_graphs:
        _refuse_plain_text([*graphs, *dev])
    else:
        graphs, dev = ([replace(graph, triples=()) for graph in part] for part in (graphs, dev))
    if recipe.model.output == "spelled" and recipe.needs_node_tokens():
        raise InputError('pronouns, blanks and variations of the data need output = "nodes". Take them out.')
    if start_from is not None and recipe.model.licence:
        log.warning("%s To be free of it, start from a bare backbone.", licence_notice(recipe.model))

    examples = _usable_examples(graphs, recipe, model)
    run.admit(recipe, graphs, dev, examples)
    learner = GraphLearner(model, recipe, examples.kept, run.processes)
    with closing(learner.batches):
        run.train(learner, recipe, dev, observe, None if start_from is None else Path(start_from))
    return Verbalizer(model.eval(), recipe.decoding)


def train_baseline(
    recipe: Recipe,
    graphs: Sequence[Graph],
    folder: str | Path,
    *,
    dev: Sequence[Graph] = (),
    resume: bool = False,
    overwrite: bool = False,
    observe: Observer = lambda progress, schedule: None,
) -> Baseline:
    """Fine-tunes the model that the recipe's [baseline] table names, as `train` does one of ours."""
    if recipe.baseline is None:
        raise InputError("this recipe has no [baseline] table. Add one that names a model.")
    run = _Run(Path(folder), recipe.training, resume, overwrite)
    graphs, dev = split(graphs, dev, recipe)
    _refuse_plain_text([*graphs, *dev])
    published = locate(recipe.baseline.model, recipe.baseline.revision)
    baseline = Baseline(LanguageModel(published, "float32", run.processes.loading_device), recipe.baseline)
    examples = baseline_examples(graphs, baseline)
    run.admit(recipe, graphs, dev, examples)
    run.train(BaselineLearner(baseline, examples.kept, recipe.training, run.processes), recipe, dev, observe)
    baseline.model.network.eval()
    return baseline


class _Run:
    def __init__(self, folder: Path, settings: TrainingSettings, resume: bool, overwrite: bool) -> None:
        self.folder = folder
        self.checkpoint = Checkpoint.read(folder) if resume and (folder / CHECKPOINT).exists() else None
        if self.checkpoint is None and not overwrite:
            advice = "--resume a stopped run, or pass --overwrite"
            refuse_to_overwrite(folder, advice, also=(CHECKPOINT, "config.json"))
        self.processes = Processes(settings, folder / "logs")
        self.fingerprint = ""

    def admit(self, recipe: Recipe, graphs: Sequence[Graph], dev: Sequence[Graph], examples: Examples) -> None:
        """Describes the data, and refuses any that cannot be learned from or that a resumed run did not start with."""
        self.fingerprint = _fingerprint(recipe, examples.kept, dev)
        if self.checkpoint is not None and self.checkpoint.progress.fingerprint != self.fingerprint:
            raise InputError(
                f"{self.folder}: was started with another recipe or other data. Resume with the same ones."
            )
        if self.processes.is_main:
            report_data(graphs, dev, examples, self.folder)
        if not examples.kept:
            raise InputError(
                f"no pair can be trained on; {self.folder / LEFT_OUT} says why. "
                "Each graph needs a `text` that names its nodes."
            )

    def train(
        self,
        learner: Learner,
        recipe: Recipe,
        dev: Sequence[Graph],
        observe: Observer,
        start_from: Path | None = None,
    ) -> None:
        names = [*(trained_on(start_from) if start_from else ()), *filter(None, [recipe.data.name])]
        trainer = Trainer(learner, recipe, dev, self.folder, self.processes, names)
        if self.checkpoint is None:
            progress = Progress(self.fingerprint)
            trainer.score_start(progress, trained=start_from is not None)
        else:
            progress = self.checkpoint.progress
            trainer.restore(self.checkpoint)
            log.info("Resuming after step %d.", progress.step)
        trainer.run(progress, observe)
        if self.processes.is_main:
            report_outcome(progress, dev)


def _refuse_plain_text(graphs: Sequence[Graph]) -> None:
    if bare := next((graph for graph in graphs if not graph.triples), None):
        raise InputError(f"{bare.source}: is plain text, which only a Tracformer with no graph encoder learns from.")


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
    """The model also notes their tokens."""
    examples = build_examples(graphs, recipe.data, recipe.model)
    candidates, examples.kept = examples.kept, []
    for example in candidates:
        prompt, answer = tokenize(example, model.prompter)
        if max(prompt.canvas, len(answer) + 1) <= model.prompter.room(prompt):
            examples.kept.append(example)
            model.taught_tokens.update(token for token in answer if token < model.vocabulary.size)
        else:
            examples.left_out.append((example.source, "too long for the backbone", example.text))
    return examples


def _fingerprint(recipe: Recipe, examples: Sequence[Example], dev: Sequence[Graph]) -> str:
    """Leaves out what may change on resuming, such as a time budget that was used up."""
    training = replace(recipe.training, minutes=None, trackers=(), gradient_checkpointing=False, workers=0)
    fixed = replace(recipe, training=training, data=replace(recipe.data, name=None))
    digest = hashlib.sha256(json.dumps(chosen_values(fixed), sort_keys=True).encode())
    for triples, texts in [*((e.triples, e.text) for e in examples), *((g.triples, g.texts) for g in dev)]:
        digest.update(repr(([triple.names for triple in triples], texts)).encode())
    return digest.hexdigest()
