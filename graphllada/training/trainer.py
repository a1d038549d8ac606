"""The training loop. Stage 1 trains the graph modules against a frozen language model, and stage 2 adds LoRA."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import Tensor

from graphllada.errors import InputError
from graphllada.evaluation.metrics import score
from graphllada.graphs.triples import Graph
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.saving import save_model, write_atomically
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import Recipe
from graphllada.training.batches import Batches
from graphllada.training.checkpoints import Checkpoint, Progress
from graphllada.training.examples import Example
from graphllada.training.objective import Objective
from graphllada.training.schedule import Schedule

HISTORY = "history.json"
Observer = Callable[[Progress, Schedule], None]


class Trainer:
    def __init__(
        self, model: GraphLLaDA, recipe: Recipe, examples: Sequence[Example], dev: Sequence[Graph], folder: Path
    ) -> None:
        self.model, self.recipe, self.dev, self.folder = model, recipe, dev, folder
        self.accelerator = Accelerator()
        if self.accelerator.num_processes > 1:
            raise InputError("training runs in one process. Start it without several `accelerate launch` workers.")
        self.schedule = Schedule.of(recipe, len(examples))
        self.batches = Batches(examples, model.prompter, recipe)
        self.objective = self.accelerator.prepare(Objective(model))
        self.weights = model.learned()
        self.optimizer = self.accelerator.prepare(
            torch.optim.AdamW(self.weights.values(), betas=(0.9, 0.98), weight_decay=recipe.training.weight_decay)
        )
        self.best_weights: dict[str, Tensor] = {}

    def restore(self, checkpoint: Checkpoint) -> None:
        self._load(checkpoint.weights)
        self.best_weights = checkpoint.best_weights
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": checkpoint.optimizer})

    def run(self, progress: Progress, observe: Observer) -> None:
        """Trains to the end of the schedule or of the time budget, and leaves the best weights in the model."""
        settings = self.recipe.training
        while not self._done(progress):
            started = time.monotonic()
            progress.loss_sum += self._step(progress)
            progress.step += 1
            progress.seconds += time.monotonic() - started
            evaluating = progress.step % settings.dev_every == 0 or self._done(progress)
            if evaluating:
                started = time.monotonic()
                self._evaluate(progress)
                progress.seconds += time.monotonic() - started
            if evaluating or progress.step % settings.checkpoint_every == 0:
                Checkpoint(progress, dict(self.weights), self.best_weights, self._moments()).write(self.folder)
            if progress.best_step == progress.step:
                self._publish(progress)
            observe(progress, self.schedule)
        self._load(self.best_weights)
        self._publish(progress)
        self.model.eval()

    def _done(self, progress: Progress) -> bool:
        return progress.step >= self.schedule.steps or self.schedule.out_of_time(progress.seconds)

    def _step(self, progress: Progress) -> float:
        settings, step = self.recipe.training, progress.step
        # Dropout draws from the step's own seed, so there is no generator state to store.
        torch.manual_seed(settings.seed * 1_000_003 + step)
        self.model.train()
        for name, weight in self.weights.items():
            weight.requires_grad_(self.schedule.stage(step) == 2 or name.startswith("graph."))
        self.optimizer.param_groups[0]["lr"] = self.schedule.learning_rate(step, progress.seconds)
        total = 0.0
        for number in range(step * settings.accumulate, (step + 1) * settings.accumulate):
            loss = self.objective(self.batches[number]) / settings.accumulate
            if not loss.isfinite():
                raise InputError(
                    f"the loss became {loss.item()} at step {step + 1}, so training stopped. What was saved in "
                    f"{self.folder} before is whole. Lower the learning rate and train into a new folder."
                )
            self.accelerator.backward(loss)
            total += loss.item()
        self.accelerator.clip_grad_norm_(self.weights.values(), 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return total

    def _evaluate(self, progress: Progress) -> None:
        steps = progress.step - (progress.history[-1]["step"] if progress.history else 0)
        entry = {"step": progress.step, "minutes": progress.seconds / 60, "loss": progress.loss_sum / steps}
        if self.dev:
            results = Verbalizer(self.model.eval(), self.recipe.decoding).verbalize(self.dev)
            scores = score([result.text for result in results], self.dev)
            entry |= {"bleu": scores.bleu, "chrf": scores.chrf}

        def merit(scored: Mapping[str, float]) -> float:
            return scored.get("bleu", 0.0) + scored.get("chrf", 0.0)

        if all(merit(entry) >= merit(earlier) for earlier in progress.history):
            progress.best_step = progress.step
            self.best_weights = {name: weight.detach().clone() for name, weight in self.weights.items()}
        progress.history.append(entry)
        progress.loss_sum = 0.0

    def _publish(self, progress: Progress) -> None:
        save_model(self.model, self.recipe.decoding, self.folder)
        record = {"best_step": progress.best_step, "history": progress.history}
        write_atomically(self.folder / HISTORY, (json.dumps(record, indent=2) + "\n").encode())

    def _moments(self) -> dict[int, dict[str, Tensor]]:
        return self.optimizer.state_dict()["state"]

    @torch.no_grad()
    def _load(self, weights: Mapping[str, Tensor]) -> None:
        for name, value in weights.items():
            self.weights[name].copy_(value)
