"""Graph-LLaDA as a family: how it is built, stored, trained and decoded."""

import logging
import random
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import GradientCheckpointingLayer

from graphllada.errors import InputError
from graphllada.models.backbones.kernels import has_int8, standing_in
from graphllada.models.backbones.loading import load_backbone
from graphllada.models.backbones.onednn import use_onednn
from graphllada.models.backbones.protocol import Backbone
from graphllada.models.graph.encoded import EncodedGraphs
from graphllada.models.graph_model import Origin
from graphllada.models.llada.closing import Closing
from graphllada.models.llada.denoiser import GraphDenoiser
from graphllada.models.llada.fast_paths import FastPaths
from graphllada.models.llada.int8_training import int8_kernels, trains_in_int8
from graphllada.models.llada.network import LLaDANetwork
from graphllada.models.llada.sampled_softmax import SampledWords
from graphllada.models.sequences.layout import PROMPT, Layout
from graphllada.models.sequences.masking import Noised, mask_blanks, mask_blocks, mask_canvas
from graphllada.models.sequences.noise import Noise
from graphllada.models.sequences.prompts import Prompt
from graphllada.models.storage.hub import locate
from graphllada.models.storage.weights import json_file, weights_file
from graphllada.settings import DecodingSettings, MaskingSettings, ModelSettings, TrainingSettings

GRAPH_WEIGHTS = "graph.safetensors"
ADAPTER_WEIGHTS = "adapter/adapter_model.safetensors"
ADAPTER_CONFIG = "adapter/adapter_config.json"
log = logging.getLogger(__name__)


class GraphLLaDA(LLaDANetwork):
    def __init__(self, backbone: Backbone, settings: ModelSettings) -> None:
        super().__init__(backbone, settings)
        self._sampled_words = 0

    @classmethod
    def untrained(
        cls, settings: ModelSettings, seed: int, device: torch.device | str, texts: Iterable[str]
    ) -> "GraphLLaDA":
        folder = locate(settings.backbone, settings.revision)
        # Once saved, it must find this very backbone again, from any directory and after the Hub's copy has moved on.
        if Path(settings.backbone).is_dir():
            settings = replace(settings, backbone=str(folder.resolve()))
        else:
            settings = replace(settings, revision=folder.name)
        backbone = load_backbone(folder, settings.precision, device)
        if settings.attention == "blocks" and not backbone.cacheable:
            log.warning('%s cannot run under block attention, so attention = "full" is used.', settings.backbone)
            settings = replace(settings, attention="full")
        torch.default_generator.manual_seed(seed)
        return cls(backbone, settings)

    @classmethod
    def saved(cls, folder: Path, settings: ModelSettings, device: torch.device | str) -> "GraphLLaDA":
        model = cls(load_backbone(locate(settings.backbone, settings.revision), settings.precision, device), settings)
        adapter = load_file(folder / ADAPTER_WEIGHTS)
        if adapter.keys() != model._adapter_weights().keys():
            raise RuntimeError("the adapter's layers are not those of the backbone")
        set_peft_model_state_dict(model.adapted, adapter)
        if model.graph is not None:
            model.graph.load_state_dict(load_file(folder / GRAPH_WEIGHTS))
        return model

    def weight_files(self, dtype: torch.dtype) -> dict[str, bytes]:
        settings = self.settings
        origin = {"base_model_name_or_path": settings.backbone, "revision": settings.revision, "inference_mode": True}
        files = {} if self.graph is None else {GRAPH_WEIGHTS: weights_file(self.graph.state_dict(), dtype)}
        return files | {
            ADAPTER_WEIGHTS: weights_file(self._adapter_weights(), dtype),
            ADAPTER_CONFIG: json_file(self.adapted.peft_config["default"].to_dict() | origin),
        }

    def _adapter_weights(self) -> dict[str, Tensor]:
        # Left to itself, peft reads the whole backbone's state, and asks the Hub whether the embeddings were resized.
        lora = {name: weight for name, weight in self.adapted.named_parameters() if "lora_" in name}
        return get_peft_model_state_dict(self.adapted, lora, save_embedding_layers=False)

    def origin(self) -> Origin:
        settings, is_local = self.settings, Path(self.settings.backbone).is_absolute()
        backbone = (
            "a backbone in a local folder, which `graphllada.json` names and which must exist wherever it is loaded"
            if is_local
            else f"`{settings.backbone}` at revision `{settings.revision}`, which is downloaded when it is loaded"
        )
        description = f"It adapts {backbone}. `adapter/` is a standard peft adapter."
        return Origin(description, ("masked-diffusion", "lora"), None if is_local else settings.backbone)

    def train(self, mode: bool = True) -> "GraphLLaDA":
        super().train(mode)
        self._fast_paths: dict[tuple[bool, bool, int], FastPaths] = {}
        return self

    @torch.no_grad()
    def fast_paths(self, merge: bool, int8: bool, shortlist: int) -> FastPaths:
        """The latest are kept until `train` or `eval` is called, which must follow any change to the weights."""
        if (kept := self._fast_paths.get(key := (merge, int8, shortlist))) is None:
            self._fast_paths = {key: (kept := FastPaths(self, *key))}
        return kept

    def denoiser(self, settings: DecodingSettings, familiar: Collection[str] = ()) -> GraphDenoiser | Closing:
        denoiser = GraphDenoiser(
            self, self.fast_paths(settings.merge, settings.int8, settings.shortlist), settings, familiar
        )
        return denoiser if self.has_filler else Closing(denoiser)

    @property
    def has_filler(self) -> bool:
        return self.settings.node_tokens

    def idle_settings(self, settings: DecodingSettings) -> dict[str, str]:
        idle = {}
        if settings.int8 and not (
            has_int8(self.device) and self.fast_paths(settings.merge, True, settings.shortlist).int8
        ):
            idle["int8"] = "it needs an x86 CPU, and a backbone that is neither sharded nor in four bits"
        elif settings.int8:
            idle["merge"] = "int8 always merges"
        if self.settings.attention != "full" or not self.backbone.takes_cache:
            idle["refresh"] = "it is for backbones with a cache under full attention"
        return idle

    def noised(
        self, prompt: Prompt, answer: list[int], noise: Noise, masking: MaskingSettings, rng: random.Random
    ) -> Noised:
        if rng.random() < masking.hide_prompt:
            prompt = self.prompter.hidden(prompt)
        draw, vocabulary = rng.random(), self.vocabulary
        if draw < masking.blanks and self.has_filler:
            names = (self.prompter.name_tokens(node.name) for node in prompt.nodes)
            return mask_blanks(prompt, answer, dict(enumerate(names, vocabulary.first_node)), vocabulary, rng)
        if draw < masking.blanks + masking.whole_canvas or self.settings.attention == "full":
            return mask_canvas(prompt, answer, vocabulary, rng, noise)
        return mask_blocks(prompt, answer, masking.blocks, vocabulary, rng, noise)

    def noised_plainly(self, prompt: Prompt, answer: list[int], rng: random.Random) -> Noised:
        return mask_canvas(prompt, answer, self.vocabulary, rng)

    def cross_entropy(self, rows: Sequence[Noised], graphs: EncodedGraphs | None, targets: Tensor) -> Tensor:
        layout, heads = Layout.stack([row.prompt.cells() + row.cells for row in rows], self.device), {}
        if self._sampled_words:
            own = [targets, layout.tokens.flatten(), *([] if graphs is None else [graphs.relation_tokens.flatten()])]
            words, head = SampledWords(torch.cat(own), self.vocabulary.size, self._sampled_words), self.head
            heads, targets = {head: words.head(head)}, words.renumbered(targets)
            graphs = graphs and replace(graphs, relation_tokens=words.renumbered(graphs.relation_tokens))
        with standing_in(heads):
            logits, _ = self(layout, (layout.tokens == self.vocabulary.mask) & (layout.part != PROMPT), graphs)
        return nn.functional.cross_entropy(logits.float(), targets, reduction="none")

    def prepare_to_train(
        self, settings: TrainingSettings, typical_loss: Callable[[], Tensor]
    ) -> Callable[[], AbstractContextManager[Any]]:
        use_onednn(self.backbone.network)
        self._sampled_words, kernels = settings.sampled_softmax, {}
        if settings.gradient_checkpointing:
            self._checkpoint_gradients()
        if (
            settings.int8
            and trains_in_int8(self.device)
            and not (settings.gradient_checkpointing or self.settings.lora.dropout)
        ):
            torch.manual_seed(settings.seed)
            kernels = int8_kernels(self, typical_loss)
        elif settings.int8:
            log.warning("int8 has no effect: it needs a CPU with AVX2, and no gradient checkpointing or LoRA dropout.")
        return partial(standing_in, kernels)

    def _checkpoint_gradients(self) -> None:
        """Computes each layer again in the backward pass, in place of keeping its activations."""
        network = self.adapted
        # transformers renamed it within version 5.
        enable = getattr(network, "activation_checkpointing_enable", network.gradient_checkpointing_enable)
        try:
            enable({"use_reentrant": False})
        except ValueError as error:
            raise InputError(f"{self.settings.backbone}: has no gradient checkpointing. Turn it off.") from error

    def shard(self, device: torch.device, processes: int) -> None:
        if self.settings.precision == "4bit":
            raise InputError("a 4-bit backbone cannot be sharded. Use the DDP configuration, or bfloat16.")
        from torch.distributed.fsdp import fully_shard  # Slow to import, and absent from some builds.

        # The embeddings are read outside the backbone's forward pass, where FSDP would not gather them.
        whole = {*self.learned().values(), *self.backbone.embeddings.parameters()}
        for tensor in [*whole, *self.buffers()]:
            tensor.data = tensor.data.to(device)
        network = self.backbone.network
        layers = [module for module in network.modules() if isinstance(module, GradientCheckpointingLayer)]
        mesh = torch.distributed.init_device_mesh(device.type, (processes,))
        for module in [*layers, network]:
            fully_shard(module, mesh=mesh, ignored_params=whole)
