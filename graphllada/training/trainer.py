"""The training loop. Stage 1 trains the graph modules against a frozen language model, and stage 2 adds LoRA."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from graphllada.errors import InputError
from graphllada.evaluation.metrics import score
from graphllada.graphs.triples import Graph
from graphllada.models.atomic import write_atomically
from graphllada.models.card import CARD, model_card
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.graph_model import GraphModel
from graphllada.models.saving import json_file, model_files
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import DataSettings, Recipe
from graphllada.training.batches import Batches, tokenize
from graphllada.training.checkpoints import Checkpoint, Progress, merit
from graphllada.training.examples import Example, build_examples
from graphllada.training.objective import Objective
from graphllada.training.processes import Processes
from graphllada.training.report import SAMPLES, card_summary
from graphllada.training.schedule import Schedule

HISTORY = "history.json"
Observer = Callable[[Progress, Schedule], None]


class Trainer:
    def __init__(
        self,
        model: GraphModel,
        recipe: Recipe,
        examples: Sequence[Example],
        dev: Sequence[Graph],
        folder: Path,
        processes: Processes,
    ) -> None:
        self.model, self.recipe, self.dev, self.folder = model, recipe, dev, folder
        self.processes, self.accelerator = processes, processes.accelerator
        self.schedule = Schedule.of(recipe, len(examples))
        if self.schedule.steps == 0:
            raise InputError("the recipe gives no training steps. Give a stage some epochs or steps.")
        model.relations |= {triple.relation for example in examples for triple in example.triples}
        self.batches = Batches(examples, model.prompter, recipe)
        if recipe.training.gradient_checkpointing and isinstance(model, GraphLLaDA):
            model.checkpoint_gradients()
        processes.place(model)
        self.objective, self.weights = Objective(model), model.learned()
        decay = recipe.training.weight_decay
        self.optimizer = torch.optim.AdamW(self.weights.values(), betas=(0.9, 0.98), weight_decay=decay)
        self.best_weights: dict[str, Tensor] = {}
        self.accelerator.init_trackers("graphllada")

    def restore(self, checkpoint: Checkpoint) -> None:
        self._load(checkpoint.weights)
        self.best_weights = checkpoint.best_weights
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": checkpoint.optimizer})

    def score_start(self, progress: Progress, trained: bool) -> None:
        # An untrained model seldom ends a text, and retrying each would cost more than a short run does.
        progress.before = self._dev_scores(0, retries=None if trained else 0)

    def run(self, progress: Progress, observe: Observer) -> None:
        """Trains to the end of the schedule or of the time budget, and leaves the best weights in the model."""
        settings = self.recipe.training
        try:
            while not self._done(progress):
                started = time.monotonic()
                progress.loss_sum += self._step(progress)
                progress.step += 1
                progress.seconds += self._since(started)
                evaluating = progress.step % settings.dev_every == 0 or self._done(progress)
                if evaluating:
                    started = time.monotonic()
                    self._evaluate(progress)
                    progress.seconds += self._since(started)
                if self.processes.is_main and (evaluating or progress.step % settings.checkpoint_every == 0):
                    moments = self.optimizer.state_dict()["state"]
                    Checkpoint(progress, dict(self.weights), self.best_weights, moments).write(self.folder)
                if progress.best_step == progress.step:
                    self._publish(progress)
                observe(progress, self.schedule)
        except torch.OutOfMemoryError as error:
            raise InputError(
                f"{self.model.device} ran out of memory at step {progress.step + 1}. In the recipe, turn on "
                "gradient_checkpointing, or lower batch_size and raise accumulate, or lower the precision."
            ) from error
        finally:
            for tracker in self.accelerator.trackers:
                tracker.finish()
        self._load(self.best_weights)
        self._publish(progress)
        self.model.eval()

    def _since(self, started: float) -> float:
        """All processes must agree on the time, since it sets the learning rate and ends the run."""
        return self.processes.total(time.monotonic() - started) / self.processes.count

    def _done(self, progress: Progress) -> bool:
        return progress.step >= self.schedule.steps or self.schedule.out_of_time(progress.seconds)

    def _step(self, progress: Progress) -> float:
        settings, step, processes = self.recipe.training, progress.step, self.processes
        self.model.train()
        for name, weight in self.weights.items():
            weight.requires_grad_(self.schedule.stage(step) == 2 or name.startswith("graph."))
        own_loss = 0.0
        first = step * settings.accumulate
        for number in range(first + processes.rank, first + settings.accumulate, processes.count):
            # Dropout draws from the batch's own seed: there is no generator state to store, or to differ by process.
            torch.manual_seed(settings.seed * 1_000_000_007 + number)
            loss = self.objective(self.batches[number]) / settings.accumulate
            loss.backward()
            own_loss += loss.item()
        processes.sum_gradients(self.weights.values())
        total, norm = processes.total(own_loss), float(torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0))
        for name, value in ("loss", total), ("gradient", norm):
            if not math.isfinite(value):
                raise InputError(
                    f"the {name} became {value} at step {step + 1}, so training stopped. What was saved in "
                    f"{self.folder} before is whole. Lower the learning rate and train into a new folder."
                )
        rate = self.optimizer.param_groups[0]["lr"] = self.schedule.learning_rate(step, progress.seconds)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.accelerator.log({"train/loss": total, "train/learning_rate": rate, "train/gradient_norm": norm}, step + 1)
        return total

    def _dev_scores(self, step: int, retries: int | None = None) -> dict[str, Any]:
        if not self.dev:
            return {}
        verbalizer = Verbalizer(self.model.eval(), self.recipe.decoding)
        if not self.model.settings.reads_graphs:
            return {"perplexity": self._dev_perplexity(step)}

        def write(part: Sequence[Graph]) -> list[str]:
            """Unguarded, or templates would hide what the model gets wrong."""
            return [result.text for result in verbalizer.verbalize(part, retries=retries, guard=False)]

        texts = self.processes.map(write, self.dev)
        scores = score(texts, self.dev)
        self.accelerator.log({"dev/bleu": scores.bleu, "dev/chrf": scores.chrf}, step)
        return {"bleu": scores.bleu, "chrf": scores.chrf, "texts": texts[:SAMPLES]}

    @torch.no_grad()
    def _dev_perplexity(self, step: int) -> float:
        """Of the masked tokens, under the same masks each time."""
        examples = build_examples(self.dev, DataSettings(), self.recipe.model).kept
        limit = self.model.backbone.max_positions
        fitting = [example for example in examples if len(tokenize(example, self.model.prompter)[1]) + 1 < limit]
        if not fitting:
            raise InputError(f"every dev text is longer than the model's {limit} positions. Give it more layers.")
        batches = Batches(fitting, self.model.prompter, self.recipe)
        count = -(-len(batches.examples) // self.recipe.training.batch_size)
        perplexity = math.exp(sum(float(self.objective(batches[number])) for number in range(count)) / count)
        self.accelerator.log({"dev/perplexity": perplexity}, step)
        return perplexity

    def _evaluate(self, progress: Progress) -> None:
        steps = progress.step - (progress.history[-1]["step"] if progress.history else 0)
        entry = {"step": progress.step, "minutes": progress.seconds / 60, "loss": progress.loss_sum / steps}
        entry |= self._dev_scores(progress.step)
        if all(merit(entry) >= merit(earlier) for earlier in progress.history):
            progress.best_step = progress.step
            self.best_weights = {name: weight.detach().to("cpu", copy=True) for name, weight in self.weights.items()}
        progress.history.append(entry)
        progress.loss_sum = 0.0

    def _publish(self, progress: Progress) -> None:
        if self.processes.is_main:
            card = model_card(self.model.settings, card_summary(progress, len(self.batches.examples), len(self.dev)))
            record = {"best_step": progress.best_step, "before": progress.before, "history": progress.history}
            files = {CARD: card, HISTORY: json_file(record)} | model_files(self.model, self.recipe.decoding)
            write_atomically(self.folder, files)

    @torch.no_grad()
    def _load(self, weights: Mapping[str, Tensor]) -> None:
        for name, value in weights.items():
            self.weights[name].copy_(value)
