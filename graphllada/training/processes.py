"""Sharing a run among the processes of `accelerate launch`.

What is learned is small, so every process keeps all of it and the gradients are summed once a step. That also lets
stage 2 unfreeze weights, which a DistributedDataParallel wrapper would not. FSDP shards the frozen backbone alone.
"""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from accelerate import Accelerator
from accelerate.tracking import get_available_trackers
from accelerate.utils import broadcast, gather_object
from torch import nn
from transformers import GradientCheckpointingLayer

from graphllada.errors import InputError
from graphllada.models.devices import has_gpu
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.graph_model import GraphModel
from graphllada.settings import TrainingSettings

T = TypeVar("T")
U = TypeVar("U")
log = logging.getLogger(__name__)


class Processes:
    def __init__(self, settings: TrainingSettings, logs: Path) -> None:
        available = [str(tracker) for tracker in get_available_trackers()] if settings.trackers else []
        for tracker in settings.trackers:
            if tracker not in available:  # accelerate would train on without it, and say nothing.
                raise InputError(
                    f"the tracker {tracker!r} is unknown or not installed. Install it with pip, or choose one that is: "
                    f"{', '.join(available) or 'there is none'}."
                )
        self.accelerator = Accelerator(cpu=not has_gpu(), log_with=list(settings.trackers) or None, project_dir=logs)
        self.count, self.rank = self.accelerator.num_processes, self.accelerator.process_index
        self.is_main: bool = self.accelerator.is_main_process
        # accelerate's own state shows the choice only on GPUs.
        self.sharded = self.count > 1 and os.environ.get("ACCELERATE_USE_FSDP") == "true"
        if settings.accumulate % self.count:
            raise InputError(
                f"{self.count} processes cannot share accumulate = {settings.accumulate} batches a step. "
                f"Make it a multiple of {self.count} in the recipe, and lower batch_size to keep their product."
            )

    @property
    def loading_device(self) -> torch.device:
        """A backbone that is to be sharded may not fit on one device."""
        return torch.device("cpu") if self.sharded else self.accelerator.device

    def place(self, model: GraphModel) -> None:
        if self.count > 1:
            log.info("%d processes, each with %s of the backbone.", self.count, "a shard" if self.sharded else "a copy")
        if self.sharded:
            if not isinstance(model, GraphLLaDA):
                raise InputError("a Tracformer has no frozen backbone to shard. Use the DDP configuration.")
            self._shard(model)
        self.share(model.learned().values())

    def share(self, weights: Iterable[nn.Parameter]) -> None:
        broadcast([weight.data for weight in weights])

    def _shard(self, model: GraphLLaDA) -> None:
        if model.settings.precision == "4bit":
            raise InputError("a 4-bit backbone cannot be sharded. Use the DDP configuration, or bfloat16.")
        from torch.distributed.fsdp import fully_shard  # Slow to import, and absent from some builds.

        # The embeddings are read outside the backbone's forward pass, where FSDP would not gather them.
        whole = {*model.learned().values(), *model.backbone.embeddings.parameters()}
        for tensor in [*whole, *model.buffers()]:
            tensor.data = tensor.data.to(self.accelerator.device)
        network = model.backbone.network
        layers = [module for module in network.modules() if isinstance(module, GradientCheckpointingLayer)]
        mesh = torch.distributed.init_device_mesh(self.accelerator.device.type, (self.count,))
        for module in [*layers, network]:
            fully_shard(module, mesh=mesh, ignored_params=whole)

    def total(self, value: float) -> float:
        return float(self.accelerator.reduce(torch.tensor(value, device=self.accelerator.device), "sum"))

    def sum_gradients(self, weights: Iterable[nn.Parameter]) -> None:
        learning = [weight for weight in weights if weight.requires_grad]
        # A weight that one process's batches did not use may have been used by another's.
        gradients = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in learning]
        if self.count > 1:
            flat = self.accelerator.reduce(torch.cat([gradient.flatten() for gradient in gradients]), "sum")
            gradients = list(flat.split([weight.numel() for weight in learning]))
        for weight, summed in zip(learning, gradients, strict=True):
            weight.grad = summed.view_as(weight)

    def map(self, work: Callable[[Sequence[T]], list[U]], items: Sequence[T]) -> list[U]:
        """Each process works on a part, and all get the whole. A sharded model needs them all in every pass."""
        if self.sharded or self.count == 1:
            return work(items)
        size = -(-len(items) // self.count)
        return gather_object(work(items[self.rank * size : (self.rank + 1) * size]))
