"""The training loop: steps, dev scores, checkpoints and the best weights."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from graphllada.errors import InputError
from graphllada.files.atomic import write_atomically
from graphllada.files.versions import Stored
from graphllada.graphs.triples import Graph
from graphllada.models.devices import has_bfloat16, own_attention
from graphllada.models.storage.provenance import provenance_file
from graphllada.models.storage.weights import json_file
from graphllada.processes import Processes
from graphllada.settings import Recipe
from graphllada.training.checkpoints import Checkpoint, Progress, merit
from graphllada.training.distributing import sum_gradients
from graphllada.training.learner import Learner
from graphllada.training.report import card_summary
from graphllada.training.schedule import Schedule

HISTORY = "history.json"
_TRACKER_VECTORS = ("tracker.cues.weight", "tracker.tags")
Observer = Callable[[Progress, Schedule], None]


def _rate_groups(weights: Mapping[str, nn.Parameter], tracker_rate: float) -> list[dict[str, Any]]:
    """In the order of the weights, by which a checkpoint numbers their moments."""
    runs = groupby(weights, lambda name: tracker_rate if name.endswith(_TRACKER_VECTORS) else 1.0)
    return [{"params": [weights[name] for name in names], "factor": factor} for factor, names in runs]


class Trainer:
    def __init__(
        self,
        learner: Learner,
        recipe: Recipe,
        dev: Sequence[Graph],
        folder: Path,
        processes: Processes,
        accelerator: Accelerator,
        trained_on: Sequence[str],
    ) -> None:
        self.learner, self.recipe, self.dev, self.folder, self.trained_on = learner, recipe, dev, folder, trained_on
        self.processes, self.accelerator, self.weights = processes, accelerator, learner.weights
        self.schedule = Schedule.of(recipe, learner.pairs)
        if self.schedule.steps == 0:
            raise InputError("the recipe gives no training steps. Give a stage some epochs or steps.")
        decay = recipe.training.weight_decay
        self.optimizer = torch.optim.AdamW(
            _rate_groups(self.weights, recipe.training.tracker_rate), betas=(0.9, 0.98), weight_decay=decay, fused=True
        )
        self.best_weights: dict[str, Tensor] = {}
        self._version = Stored.CHECKPOINT.version
        self.accelerator.init_trackers("graphllada")

    def restore(self, checkpoint: Checkpoint) -> None:
        self._load(checkpoint.weights)
        self.best_weights, self._version = checkpoint.best_weights, checkpoint.version
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": checkpoint.optimizer})

    def score_start(self, progress: Progress, trained: bool) -> None:
        progress.before = self._dev_scores(0, trained)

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
                    Checkpoint(progress, dict(self.weights), self.best_weights, moments, self._version).write(
                        self.folder
                    )
                if progress.best_step == progress.step and not self._done(progress):
                    self._publish(progress)
                observe(progress, self.schedule)
        except torch.OutOfMemoryError as error:
            raise InputError(
                f"{self.accelerator.device} ran out of memory at step {progress.step + 1}. In the recipe, turn on "
                "gradient_checkpointing, or lower batch_size and raise accumulate, or lower the precision."
            ) from error
        finally:
            for tracker in self.accelerator.trackers:
                tracker.finish()
        self._load(self.best_weights)
        self._publish(progress)

    def _since(self, started: float) -> float:
        """All processes must agree on the time, since it sets the learning rate and ends the run."""
        return self.processes.total(time.monotonic() - started) / self.processes.count

    def _done(self, progress: Progress) -> bool:
        return progress.step >= self.schedule.steps or self.schedule.out_of_time(progress.seconds)

    def _step(self, progress: Progress) -> float:
        settings, step, processes = self.recipe.training, progress.step, self.processes
        own_loss = 0.0
        first = step * settings.accumulate
        for number in range(first + processes.rank, first + settings.accumulate, processes.count):
            # Dropout draws from the batch's own seed: there is no generator state to store, or to differ by process.
            torch.manual_seed(settings.seed * 1_000_000_007 + number)
            with self._precision(), own_attention(self.accelerator.device):
                loss = self.learner.loss(number, self.schedule.stage(step)) / settings.accumulate
            loss.backward()
            own_loss += loss.item()
        sum_gradients(self.weights.values(), processes)
        total, norm = processes.total(own_loss), float(torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0))
        for name, value in ("loss", total), ("gradient", norm):
            if not math.isfinite(value):
                raise InputError(
                    f"the {name} became {value} at step {step + 1}, so training stopped. What was saved in "
                    f"{self.folder} before is whole. Lower the learning rate and train into a new folder."
                )
        rate = self.schedule.learning_rate(step, progress.seconds)
        for group in self.optimizer.param_groups:
            group["lr"] = rate * group["factor"]
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.accelerator.log({"train/loss": total, "train/learning_rate": rate, "train/gradient_norm": norm}, step + 1)
        return total

    def _precision(self) -> AbstractContextManager[Any]:
        device = self.accelerator.device
        mixed = self.recipe.training.mixed_precision and has_bfloat16(device)
        return torch.autocast(device.type, torch.bfloat16) if mixed else nullcontext()

    def _dev_scores(self, step: int, trained: bool = True) -> dict[str, Any]:
        scores = self.learner.dev_scores(self.dev, trained) if self.dev else {}
        self.accelerator.log({f"dev/{name}": value for name, value in scores.items() if name != "texts"}, step)
        return scores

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
            record = {"best_step": progress.best_step, "before": progress.before, "history": progress.history}
            files = {HISTORY: json_file(record)} | provenance_file(self.trained_on)
            summary = card_summary(progress, self.learner.pairs, len(self.dev))
            write_atomically(self.folder, files | self.learner.files(summary))

    @torch.no_grad()
    def _load(self, weights: Mapping[str, Tensor]) -> None:
        for name, value in weights.items():
            self.weights[name].copy_(value)
