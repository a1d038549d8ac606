"""Setting up a training run: the folder, the model and the examples."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import torch

from graphllada.errors import InputError
from graphllada.evaluation.baselines.baseline import Baseline
from graphllada.evaluation.baselines.language_model import LanguageModel
from graphllada.graphs.qualifiers import gathered, spread
from graphllada.graphs.triples import Graph
from graphllada.models.building import build_model
from graphllada.models.checker.checker import shipped_checker
from graphllada.models.graph_model import GraphModel
from graphllada.models.storage.card import NON_COMMERCIAL, licence_notice
from graphllada.models.storage.config import read_settings
from graphllada.models.storage.folder import BASELINE_FILES, CHECKPOINT, claim_folder
from graphllada.models.storage.hub import locate, model_folder
from graphllada.models.storage.provenance import trained_on
from graphllada.models.storage.saving import load_model
from graphllada.models.storage.shipped import files_of_model
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import (
    DataSettings,
    DecodingSettings,
    MaskingSettings,
    ModelSettings,
    Recipe,
    Stage,
    TrainingSettings,
    chosen_values,
)
from graphllada.training.baseline_learner import BaselineLearner, baseline_examples
from graphllada.training.checkpoints import Checkpoint, Progress
from graphllada.training.data.batches import tokenize
from graphllada.training.data.checking import checked_pairs
from graphllada.training.data.examples import Example, Examples, build_examples
from graphllada.training.data.splitting import split
from graphllada.training.distributing import loading_device, processes_for
from graphllada.training.forms import learn_forms
from graphllada.training.graph_learner import GraphLearner
from graphllada.training.learner import Learner
from graphllada.training.report import LEFT_OUT, report_data, report_outcome
from graphllada.training.tracking import trackers_for
from graphllada.training.trainer import Observer, Trainer

log = logging.getLogger(__name__)

# The checker doubts about one in ten of the true sentences that people write.
_MOST_DOUBTED = 0.25


def continuing_recipe(start_from: str | Path) -> Recipe:
    """The recipe for fine-tuning a trained model on a few hundred pairs."""
    model, decoding = read_settings(model_folder(start_from))
    # Its encoder is trained already, so stage 1 would only disturb it. Small batches give few pairs more steps.
    training = TrainingSettings(stage1=Stage(steps=0), stage2=Stage(epochs=5), batch_size=4)
    # Decoding will name every node, so a text that paraphrases one would teach the model to say it twice.
    data = DataSettings(all_nodes=model.node_tokens, check=decoding.check, forms=model.node_tokens)
    # A few templates keep it from forgetting how to fill blanks.
    masking = MaskingSettings(blanks=0.1 if model.node_tokens else 0)
    # Its relations will now mean what the user's properties do, and may be worded as the user's texts have them.
    decoding = replace(decoding, strict_rdf=False, guess_kinds=True)
    if data.forms and decoding.dates == DecodingSettings.dates:
        decoding = replace(decoding, dates="learned")
    if decoding.check:  # The user's own wordings need pass no higher a bar than their texts did.
        decoding = replace(decoding, least_score=0.0)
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
    reads: Sequence[Path | None] = (),
) -> Verbalizer:
    """Trains into `folder`, which always holds the best model so far.

    `start_from` is a saved model whose weights and model settings replace the recipe's. `observe` is called after
    each step. Without dev graphs some training graphs are held out. No file that is among `reads` is replaced.
    """
    if recipe.baseline:
        raise InputError("this recipe has a [baseline] table. Give it to train_baseline.")
    start = None if start_from is None else model_folder(start_from)
    read = [*reads, *files_of_model(start or recipe.model.backbone)]
    with _Run(Path(folder), recipe, resume, overwrite, read) as run:
        return _train(run, recipe, *split(graphs, dev, recipe), start, observe)


def _train(
    run: "_Run", recipe: Recipe, graphs: list[Graph], dev: list[Graph], start_from: Path | None, observe: Observer
) -> Verbalizer:
    model = _starting_model(recipe, graphs, start_from, loading_device(run.processes))
    recipe = replace(recipe, model=model.settings, decoding=model.decoding_after_training(recipe.decoding))
    if run.checkpoint and run.checkpoint.version == 1:  # It began before there were forms and styles of date.
        decoding = replace(recipe.decoding, dates=DecodingSettings.dates)
        recipe = replace(recipe, data=replace(recipe.data, forms=False), decoding=decoding)
    if recipe.model.reads_graphs:
        _refuse_plain_text([*graphs, *dev])
    else:
        graphs, dev = ([replace(graph, triples=()) for graph in part] for part in (graphs, dev))
    if not recipe.model.node_tokens and recipe.needs_node_tokens():
        raise InputError('forms, pronouns, blanks and variations of the data need output = "nodes". Take them out.')

    examples = _usable_examples(graphs, recipe, model)
    recipe = _checked_if_readable(recipe, examples)
    run.admit(recipe, graphs, dev, examples)
    if examples.aligned:
        model.forms = learn_forms(examples.aligned, model.forms)
    learner = GraphLearner(model, recipe, examples.kept, run.processes)
    with closing(learner.batches):
        run.train(learner, recipe, dev, observe, start_from)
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
    reads: Sequence[Path | None] = (),
) -> Baseline:
    """Fine-tunes the model that the recipe's [baseline] table names, as `train` does one of ours."""
    if recipe.baseline is None:
        raise InputError("this recipe has no [baseline] table. Add one that names a model.")
    with _Run(Path(folder), recipe, resume, overwrite, [*reads, *files_of_model(recipe.baseline.model)]) as run:
        graphs, dev = split(graphs, dev, recipe)
        _refuse_plain_text([*graphs, *dev])
        published = locate(recipe.baseline.model, recipe.baseline.revision)
        baseline = Baseline(LanguageModel(published, "float32", loading_device(run.processes)), recipe.baseline)
        examples = baseline_examples(graphs, baseline)
        run.admit(recipe, graphs, dev, examples)
        run.train(BaselineLearner(baseline, examples.kept, recipe.training, run.processes), recipe, dev, observe)
    baseline.model.network.eval()
    return baseline


def version_to_resume(folder: Path) -> int | None:
    return Checkpoint.read(folder).version if (folder / CHECKPOINT).exists() else None


class _Run(ExitStack):
    """Holds its folder until it is left."""

    def __init__(
        self, folder: Path, recipe: Recipe, resume: bool, overwrite: bool, reads: Sequence[Path | None]
    ) -> None:
        super().__init__()
        self.folder, self.fingerprint, settings = folder, "", recipe.training
        names = [BASELINE_FILES] if recipe.baseline else []
        self.processes, self.trackers = processes_for(settings), trackers_for(settings, folder / "logs")
        self.checkpoint = Checkpoint.read(folder) if resume and (folder / CHECKPOINT).exists() else None
        may_replace, advice = overwrite or self.checkpoint is not None, "--resume a stopped run, or pass --overwrite"
        self.processes.lead(lambda: self.enter_context(claim_folder(folder, may_replace, advice, reads, *names)))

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
        trainer = Trainer(learner, recipe, dev, self.folder, self.processes, self.trackers, names)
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
    recipe: Recipe, graphs: Sequence[Graph], start_from: Path | None, device: torch.device
) -> GraphModel:
    if start_from is None:
        texts = (text for graph in graphs for text in (*graph.texts, *(triple.relation for triple in graph.triples)))
        return build_model(recipe.model, recipe.training.seed, device, texts)
    model = load_model(start_from, recipe.model.precision, device)[0]
    if model.settings.licence == NON_COMMERCIAL:
        log.warning("%s To be free of it, start from `default`.", licence_notice(model.settings))
    asked, own = (replace(settings, precision="auto", licence=None) for settings in (recipe.model, model.settings))
    if asked not in (ModelSettings(), own):
        log.warning("The recipe's [model] settings are not used: the run keeps those of %s.", start_from)
    if recipe.model.licence not in (None, model.settings.licence):
        if model.settings.licence == NON_COMMERCIAL:
            log.warning("The recipe's licence is not used: what continues from %s keeps its licence.", start_from)
        else:
            model.settings = replace(model.settings, licence=recipe.model.licence)
    return model


def _usable_examples(graphs: Sequence[Graph], recipe: Recipe, model: GraphModel) -> Examples:
    """The model also notes their tokens."""
    doubted: list[tuple[str, str, str]] = []
    if recipe.data.check:
        graphs, doubted = checked_pairs(graphs, shipped_checker(model.device), recipe.model.piece_triples)
    examples = build_examples(graphs, recipe.data, recipe.model)
    examples.doubted = doubted
    candidates, examples.kept = examples.kept, []
    for example in candidates:
        prompt, answer = tokenize(example, model.prompter)
        if max(prompt.canvas, len(answer) + 1) <= model.prompter.room(prompt):
            examples.kept.append(example)
            model.taught_tokens.update(token for token in answer if token < model.vocabulary.size)
        else:
            examples.left_out.append((example.source, "too long for the backbone", example.text))
    return examples


def _checked_if_readable(recipe: Recipe, examples: Examples) -> Recipe:
    """A checker that doubts the training texts would put plain sentences in place of the style that they teach."""
    pairs = len(examples.kept) + len(examples.left_out)
    if not recipe.decoding.check or len(examples.doubted) <= _MOST_DOUBTED * pairs:
        return recipe
    log.warning(
        "The checker doubts %d of %d texts, so it would reject their style. This model is saved with it off, and "
        "its texts are not read for meaning unless you pass --check.",
        len(examples.doubted),
        pairs,
    )
    return replace(recipe, decoding=replace(recipe.decoding, check=False))


def _fingerprint(recipe: Recipe, examples: Sequence[Example], dev: Sequence[Graph]) -> str:
    """Leaves out what may change on resuming, such as a time budget that was used up."""
    training = replace(recipe.training, minutes=None, trackers=(), gradient_checkpointing=False, workers=0)
    fixed = replace(recipe, training=training, data=replace(recipe.data, name=None))
    digest = hashlib.sha256(json.dumps(chosen_values(fixed), sort_keys=True).encode())
    for triples, texts in [*((e.triples, e.text) for e in examples), *((g.triples, g.texts) for g in dev)]:
        digest.update(repr(([triple.names for triple in spread(gathered(triples))], texts)).encode())
    return digest.hexdigest()
