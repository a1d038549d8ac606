"""A run's whole state in one safetensors file, replaced atomically so that a kill can never tear it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from graphllada.errors import InputError, first_line
from graphllada.files.atomic import write_atomically
from graphllada.files.versions import Stored
from graphllada.models.storage.folder import CHECKPOINT


def merit(scored: Mapping[str, Any]) -> float:
    """What evaluations are compared by. Without dev graphs all are equal."""
    return scored.get("bleu", 0.0) + scored.get("chrf", 0.0) - scored.get("perplexity", 0.0)


@dataclass
class Progress:
    fingerprint: str
    """Of the recipe and the data, which a resumed run must share."""
    step: int = 0
    seconds: float = 0.0
    loss_sum: float = 0.0
    """Since the last entry of the history."""
    history: list[dict[str, Any]] = field(default_factory=list)
    best_step: int | None = None
    before: dict[str, Any] = field(default_factory=dict)
    """The dev scores and sample texts of the model that the run started with."""

    @property
    def best(self) -> dict[str, Any]:
        return next(entry for entry in self.history if entry["step"] == self.best_step)


@dataclass
class Checkpoint:
    progress: Progress
    weights: dict[str, Tensor]
    best_weights: dict[str, Tensor]
    optimizer: dict[int, dict[str, Tensor]]
    version: int = Stored.CHECKPOINT.version
    """That the run began with, which decides what its defaults were."""

    def write(self, folder: Path) -> None:
        groups = {"weights": self.weights, "best": self.best_weights} | {str(n): s for n, s in self.optimizer.items()}
        tensors = {f"{group}/{name}": value.detach().cpu() for group in groups for name, value in groups[group].items()}
        metadata = {"format_version": str(self.version), "progress": json.dumps(asdict(self.progress))}
        write_atomically(folder, {CHECKPOINT: save(tensors, metadata)})

    @staticmethod
    def read(folder: Path) -> "Checkpoint":
        path = folder / CHECKPOINT
        groups: dict[str, dict[str, torch.Tensor]] = {"weights": {}, "best": {}}
        try:
            with safe_open(path, "pt") as file:
                metadata = file.metadata()
                version = Stored.CHECKPOINT.check(int(metadata["format_version"]), path)
                progress = Progress(**json.loads(metadata["progress"]))
                for key in list(file.keys()):
                    group, name = key.split("/", 1)
                    groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except InputError:
            raise
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: cannot be resumed: {first_line(error)}. Train into a new folder.") from error
        weights, best = groups.pop("weights"), groups.pop("best")
        return Checkpoint(progress, weights, best, {int(number): state for number, state in groups.items()}, version)
