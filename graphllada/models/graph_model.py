"""What every family of models shares, and what each must give: a subclass in `registries.FAMILIES` is a family."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from graphllada.errors import InputError
from graphllada.graphs.clauses import relation_words
from graphllada.graphs.data import batched_data
from graphllada.graphs.triples import Triple
from graphllada.mentions.choosing import FormChooser
from graphllada.models.backbones.protocol import Tokens
from graphllada.models.graph.encoded import EncodedGraphs
from graphllada.models.graph.modules import GraphModules
from graphllada.models.graph.planner import Plans
from graphllada.models.graph.tracker import last_tracked
from graphllada.models.protocols import Denoiser
from graphllada.models.sequences.masking import Noised
from graphllada.models.sequences.noise import Noise
from graphllada.models.sequences.padding import in_rows, on_device, padded, places
from graphllada.models.sequences.prompts import NO_FACT, Prompt, prompter_for
from graphllada.models.sequences.vocabulary import PADDING
from graphllada.settings import DecodingSettings, MaskingSettings, ModelSettings, TrainingSettings

# The planner shares the encoder, and the text matters more.
_PLAN_WEIGHT = 0.3


class Origin(NamedTuple):
    """What a model's card says of where its weights come from."""

    description: str
    tags: tuple[str, ...] = ()
    base_model: str | None = None


class GraphModel(nn.Module, ABC):
    """The graph encoder, the planner and node tokens, around some language model's words."""

    pretrained: ClassVar[bool]
    """Whether it adapts a frozen backbone, which reads the prompt before its canvas and lets stage 1 be trained."""

    def __init__(self, backbone: Tokens, embeddings: nn.Embedding, width: int, settings: ModelSettings) -> None:
        """`width` is that of the hidden states. The embeddings may be narrower."""
        super().__init__()
        self.backbone, self.settings, self.vocabulary = backbone, settings, backbone.vocabulary
        self.prompter = prompter_for(backbone, settings, takes_positions=self.pretrained)
        self.relations: set[str] = set()
        """Those that it was trained on."""
        self.taught_tokens: set[int] = set()
        """Those of the texts that it was trained on. A shortlist keeps them."""
        self.forms = FormChooser()
        self._embeddings = [embeddings]  # In a list, since it is a submodule of the language model already.
        weight = embeddings.weight
        self.graph = None
        if settings.graph_encoder:
            self.graph = GraphModules(weight.size(1), width, settings).to(weight.device)
        # New vectors are learned at unit scale, whatever the scale of a published backbone's embeddings.
        scale = weight[:: max(1, len(weight) // 1000)].float().std() if self.pretrained else weight.new_ones(())
        self._scale: Tensor
        self.register_buffer("_scale", scale, persistent=False)

    @classmethod
    @abstractmethod
    def untrained(
        cls, settings: ModelSettings, seed: int, device: torch.device | str, texts: Iterable[str]
    ) -> "GraphModel": ...

    @classmethod
    @abstractmethod
    def saved(cls, folder: Path, settings: ModelSettings, device: torch.device | str) -> "GraphModel":
        """From the files that `weight_files` gave."""

    @abstractmethod
    def weight_files(self, dtype: torch.dtype) -> dict[str, bytes]: ...

    @abstractmethod
    def origin(self) -> Origin: ...

    @abstractmethod
    def denoiser(self, settings: DecodingSettings, familiar: Collection[str] = ()) -> Denoiser[Any]:
        """Its side of the decoding loop."""

    @abstractmethod
    def noised(
        self, prompt: Prompt, answer: list[int], noise: Noise, masking: MaskingSettings, rng: random.Random
    ) -> Noised:
        """A training example."""

    @abstractmethod
    def noised_plainly(self, prompt: Prompt, answer: list[int], rng: random.Random) -> Noised:
        """The same, in no more positions than the prompt's canvas or the answer takes."""

    @abstractmethod
    def cross_entropy(self, rows: Sequence[Noised], graphs: EncodedGraphs | None, targets: Tensor) -> Tensor:
        """Of each masked token."""

    def decoding_after_training(self, asked: DecodingSettings) -> DecodingSettings:
        return asked

    def idle_settings(self, settings: DecodingSettings) -> dict[str, str]:
        """Those of `PassSettings` that cannot take effect, each with the reason."""
        return dict.fromkeys(("merge", "int8", "shortlist", "refresh"), "this model has no such fast path")

    def scores_exactly(self, settings: DecodingSettings) -> bool:
        """Whether the chain rule gives its likelihood of a text, and not only a bound."""
        return False

    @property
    def has_filler(self) -> bool:
        """Whether it can end a blank early."""
        return True

    def prepare_to_train(
        self, settings: TrainingSettings, typical_loss: Callable[[], Tensor]
    ) -> Callable[[], AbstractContextManager[Any]]:
        """Gives the context in which each loss is to be computed."""
        return nullcontext

    def shard(self, device: torch.device, processes: int) -> None:
        raise InputError("this model has no frozen backbone to shard. Use the DDP configuration.")

    def loss(self, rows: Sequence[Noised]) -> Tensor:
        """The mean over rows of the weighted cross-entropy of the masked tokens, plus the planner's loss."""
        graphs = self.encode([row.prompt for row in rows])
        targets = on_device([target for row in rows for target in row.targets], self.device)
        weights = on_device([weight for row in rows for weight in row.weights], self.device, np.float32)
        loss = (self.cross_entropy(rows, graphs, targets) * weights).sum()
        if graphs is not None and self.graph is not None and self.graph.planner is not None:
            loss = loss + _PLAN_WEIGHT * self.graph.planner.loss([row.prompt.triples for row in rows], graphs.facts)
        return loss / len(rows)

    @property
    def embeddings(self) -> nn.Embedding:
        return self._embeddings[0]

    @property
    def device(self) -> torch.device:
        return self.embeddings.weight.device

    @cached_property
    def size(self) -> int:
        return sum(weight.numel() for weight in self.parameters())

    def learned(self) -> dict[str, nn.Parameter]:
        """The weights that training changes."""
        return dict(self.named_parameters())

    def encode(
        self, prompts: Sequence[Prompt], literal: float = 0.0, familiar: Collection[str] = ()
    ) -> EncodedGraphs | None:
        """`literal` is the bonus for the own words of each relation that is not `familiar`."""
        if self.graph is None:
            return None
        device, graphs = self.device, [prompt.triples for prompt in prompts]
        names, states, edges, ends, features = self._encode(self.graph, graphs)
        counts = list(map(len, graphs))
        nodes, facts = places([len(prompt.nodes) for prompt in prompts], device), places(counts, device)
        embeddings = in_rows(names + self._scale * self.graph.projector(states), nodes)
        if self.graph.node_tokens is not None:
            embeddings = embeddings + self._scale * self.graph.node_tokens.tags[: embeddings.size(1)]
        words = [
            sorted(set(self.prompter.name_tokens(relation_words(triple)))) for triples in graphs for triple in triples
        ]
        bonuses = [
            [
                [literal * (triple.relation not in familiar) if own.literal is None else own.literal]
                for triple in own.triples
            ]
            for own in prompts
        ]
        return EncodedGraphs(
            states=in_rows(states, nodes),
            embeddings=embeddings,
            present=nodes > 0,
            ends=(in_rows(ends + 1, facts) - nodes[:, :1, None]).clamp(min=0),
            facts=in_rows(features, facts),
            relations=in_rows(edges, facts),
            relation_tokens=in_rows(padded(words, PADDING, device) - PADDING, facts) + PADDING,
            literal=padded(bonuses, [0], device, np.float32),
            last_tracked=padded(list(map(last_tracked, graphs)), 0, device),
            fact_counts=on_device(counts, device),
            token_facts=padded([prompt.facts for prompt in prompts], NO_FACT, device),
        )

    def plan(self, graphs: Sequence[Sequence[Triple]]) -> list[tuple[Triple, ...]]:
        """Each graph's triples in the order to state them."""
        return [next(iter(orders)) for orders in self.plans(graphs, 1)]

    @torch.no_grad()
    def plans(self, graphs: Sequence[Sequence[Triple]], count: int) -> list[Plans]:
        """Up to `count` such orders for each graph."""
        if self.graph is None or self.graph.planner is None:
            return [{tuple(triples): 1.0} for triples in graphs]
        features = in_rows(self._encode(self.graph, graphs)[-1], places(list(map(len, graphs)), self.device))
        return self.graph.planner.orders(graphs, features, count)

    def _encode(
        self, modules: GraphModules, graphs: Sequence[Sequence[Triple]]
    ) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """All the nodes' name embeddings and states, and all the facts' edge features, ends and whole features."""
        batch = batched_data(graphs).to(self.device, "edge_index", "reverse", "kinds", non_blocking=True)
        names = self._mean_embeddings(batch.names)
        states, edges = modules.encoder(batch, names, self._mean_embeddings(batch.relations))
        ends, edges = batch.edge_index[:, ::2].T, edges[::2]
        subjects, objects = nn.functional.embedding(ends, states).unbind(1)
        return names, states, edges, ends, torch.cat([subjects, edges, objects], dim=-1)

    def _mean_embeddings(self, names: Sequence[str]) -> Tensor:
        tokens = [self.prompter.name_tokens(name) for name in names]
        flat = on_device([token for name in tokens for token in name], self.device)
        starts = on_device([0, *accumulate(map(len, tokens[:-1]))], self.device)
        return nn.functional.embedding_bag(flat, self.embeddings.weight, starts, mode="mean").float()

    def _embed(self, tokens: Tensor, graphs: EncodedGraphs | None) -> Tensor:
        inputs = self.embeddings(tokens.clamp(0, self.vocabulary.size - 1)).float()
        if self.graph is None or graphs is None:
            return inputs
        node = tokens - self.vocabulary.first_node
        slots = graphs.embeddings.gather(1, node.clamp(min=0)[:, :, None].expand_as(inputs))
        inputs = torch.where((node >= 0)[:, :, None], slots, inputs)
        if self.graph.node_tokens is None:
            return inputs
        filler = self._scale * self.graph.node_tokens.filler
        return torch.where((tokens == self.vocabulary.filler)[:, :, None], filler, inputs)
