"""Graph-LLaDA: a masked diffusion language model that reads a graph encoder's states in its prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch

from graphllada.graphs.data import to_data
from graphllada.graphs.triples import Kind, Triple
from graphllada.models.backbones.cache import CacheView
from graphllada.models.backbones.protocol import Backbone
from graphllada.models.encoder import GraphEncoder, Projector
from graphllada.models.layout import FINISHED, PROMPT, Layout
from graphllada.models.planner import Planner
from graphllada.models.pointer import Pointer, current_fact
from graphllada.models.prompts import NO_FACT, Prompt, Prompter
from graphllada.models.vocabulary import PADDING
from graphllada.settings import ModelSettings


@dataclass(frozen=True)
class EncodedGraphs:
    """A batch of graphs as the language model and the pointer use them."""

    states: Tensor
    """`[batch, nodes, node width]`"""
    embeddings: Tensor
    """`[batch, nodes, width]`"""
    pointable: Tensor
    """`[batch, nodes]`"""
    ends: Tensor
    """`[batch, facts, 2]`, the subject and object of each."""
    facts: Tensor
    """`[batch, facts, features]`, for the planner."""
    fact_counts: Tensor
    """`[batch]`"""
    token_facts: Tensor
    """`[batch, prompt]`"""
    keys: Tensor | None = None
    """`[batch, nodes, key]`, known once the prompt has been through the language model."""

    def __getitem__(self, rows: Tensor) -> "EncodedGraphs":
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: value[rows] for name, value in values.items() if value is not None})


class GraphModules(nn.Module):
    """Everything that is trained beside LoRA. Stage 1 trains this alone."""

    def __init__(self, width: int, settings: ModelSettings) -> None:
        super().__init__()
        self.encoder = GraphEncoder(width, settings.encoder)
        self.projector = Projector(settings.encoder.node_width, width)
        self.planner = Planner(settings.encoder) if settings.planner else None
        self.pointer = None
        if settings.output == "nodes":
            self.pointer = Pointer(width, settings.encoder.node_width)
            facts = settings.piece_triples
            # Tags tell apart nodes that are alike, and lead attention from the text to the fact being stated.
            self.node_tags = nn.Parameter(0.7 * torch.randn(2 * facts, width))
            self.fact_tags = nn.Parameter(0.4 * torch.randn(facts + 1, width))
            self.filler = nn.Parameter(0.7 * torch.randn(width))


class GraphLLaDA(nn.Module):
    def __init__(self, backbone: Backbone, settings: ModelSettings) -> None:
        super().__init__()
        self.backbone, self.settings, self.vocabulary = backbone, settings, backbone.vocabulary
        self.prompter = Prompter(backbone, settings)
        lora = LoraConfig(
            r=settings.lora.rank,
            lora_alpha=settings.lora.alpha,
            lora_dropout=settings.lora.dropout,
            target_modules="all-linear",
        )
        self.adapted: PeftModel = get_peft_model(backbone.network, lora)  # type: ignore[arg-type,assignment]
        weight = backbone.embeddings.weight
        self.graph = GraphModules(weight.size(1), settings) if settings.graph_encoder else None
        # New vectors are learned at unit scale, whatever the scale of this backbone's embeddings.
        self._scale = float(weight[:: max(1, len(weight) // 1000)].float().std())
        self.eval()

    @property
    def device(self) -> torch.device:
        return self.backbone.embeddings.weight.device

    def train(self, mode: bool = True) -> "GraphLLaDA":
        """The frozen backbone keeps its own dropout off: masking is noise enough, and dropout is slow on a CPU."""
        super().train(mode)
        for name, module in self.adapted.named_modules():
            module.training = mode and "lora_dropout" in name
        return self

    def learned(self) -> dict[str, nn.Parameter]:
        """The weights that are ours, and not the backbone's."""
        return {name: value for name, value in self.named_parameters() if name.startswith("graph.") or "lora_" in name}

    def encode(self, prompts: Sequence[Prompt]) -> EncodedGraphs | None:
        if self.graph is None:
            return None
        graphs = [to_data(prompt.triples) for prompt in prompts]
        batch = Batch.from_data_list(graphs).to(self.device)
        names = self._mean_embeddings([name for graph in graphs for name in graph.names])
        relations = self._mean_embeddings([relation for graph in graphs for relation in graph.relations])
        states, edges = self.graph.encoder(batch, names, relations)
        subjects, objects = batch.edge_index[:, ~batch.reverse]
        facts = torch.cat([states[subjects], edges[~batch.reverse], states[objects]], dim=-1)
        node_counts, fact_counts = [graph.num_nodes for graph in graphs], [len(prompt.triples) for prompt in prompts]

        def padded(rows: Sequence[Tensor], padding: int = 0) -> Tensor:
            return pad_sequence(list(rows), batch_first=True, padding_value=padding).to(self.device)

        embeddings = padded((names + self._scale * self.graph.projector(states)).split(node_counts))
        if self.graph.pointer is not None:
            embeddings = embeddings + self._scale * self.graph.node_tags[: embeddings.size(1)]
        return EncodedGraphs(
            states=padded(states.split(node_counts)),
            embeddings=embeddings,
            pointable=padded((batch.kinds != Kind.BOOLEAN).split(node_counts)),
            ends=padded([graph.edge_index[:, ~graph.reverse].T for graph in graphs]),
            facts=padded(facts.split(fact_counts)),
            fact_counts=torch.tensor(fact_counts, device=self.device),
            token_facts=padded([torch.tensor(prompt.facts) for prompt in prompts], NO_FACT),
        )

    @torch.no_grad()
    def plan(self, graphs: Sequence[Sequence[Triple]]) -> list[tuple[Triple, ...]]:
        """Each graph's triples in the order to state them."""
        if self.graph is None or self.graph.planner is None:
            return [tuple(triples) for triples in graphs]
        encoded = self.encode([self.prompter.prompt(triples) for triples in graphs])
        assert encoded is not None
        return [self.graph.planner.order(*pair) for pair in zip(graphs, encoded.facts, strict=True)]

    def forward(
        self, layout: Layout, chosen: Tensor, graphs: EncodedGraphs | None, cache: CacheView | None = None
    ) -> tuple[Tensor, EncodedGraphs | None]:
        """Logits `[chosen, vocabulary]`, and `graphs` with the pointer's keys.

        Only the positions from `cache.start` on are computed. chosen: `[batch, those positions]`.
        """
        queries = layout[:, cache.start if cache else 0 :]
        attends = queries.attends_to(layout, full=self.settings.attention == "full")
        prompt_lengths = ((layout.part == PROMPT) & (layout.tokens != PADDING)).sum(1, keepdim=True)
        positions = (queries.index + prompt_lengths * (queries.part != PROMPT)) * (queries.tokens != PADDING)
        inputs = self._embed(queries.tokens, graphs)
        if self.graph is None or self.graph.pointer is None or graphs is None:
            return self.backbone.run(inputs, positions, attends, chosen, cache)[1], graphs

        node_ids = self.vocabulary.first_node + torch.arange(graphs.states.size(1), device=self.device)
        is_node = layout.tokens[:, :, None] == node_ids
        mentions = (is_node & (layout.part != PROMPT)[:, :, None]).float()
        horizon = queries.index + (queries.part == FINISHED)
        to_the_left = attends & (layout.index[:, None, :] < horizon[:, :, None])
        current = current_fact(to_the_left.float() @ mentions > 0, graphs.ends, graphs.pointable, graphs.fact_counts)
        inputs = inputs + self._fact_tags(queries, current, graphs)
        hidden, words = self.backbone.run(inputs, positions, attends, chosen, cache)

        if graphs.keys is None:
            first_slots = is_node.long().argmax(1)
            slots = hidden.gather(1, first_slots[:, :, None].expand(-1, -1, hidden.size(-1)))
            graphs = replace(graphs, keys=self.graph.pointer.keys(slots, graphs.states))
        assert graphs.keys is not None
        rows = chosen.nonzero()[:, 0]
        unfinished = current[chosen] < graphs.fact_counts[rows]
        ends = graphs.ends[rows, current[chosen] * unfinished]
        is_end = (node_ids[:, None] == node_ids[ends][:, None, :]) & unfinished[:, None, None]
        mentioned = (attends.float() @ mentions > 0)[chosen]
        progress = torch.cat([mentioned[:, :, None], is_end], dim=-1).to(hidden.dtype)
        return self.graph.pointer(hidden[chosen], words, graphs.keys[rows], progress, graphs.pointable[rows]), graphs

    def _mean_embeddings(self, names: Sequence[str]) -> Tensor:
        tokens = [self.prompter.name_tokens(name) for name in names]
        flat = torch.tensor([token for name in tokens for token in name], dtype=torch.long, device=self.device)
        starts = torch.tensor([0, *accumulate(map(len, tokens[:-1]))], device=self.device)
        return nn.functional.embedding_bag(flat, self.backbone.embeddings.weight, starts, mode="mean")

    def _embed(self, tokens: Tensor, graphs: EncodedGraphs | None) -> Tensor:
        inputs = self.backbone.embeddings(tokens.clamp(0, self.vocabulary.size - 1))
        if self.graph is None or graphs is None:
            return inputs
        node = tokens - self.vocabulary.first_node
        slots = graphs.embeddings.gather(1, node.clamp(min=0)[:, :, None].expand_as(inputs))
        inputs = torch.where((node >= 0)[:, :, None], slots, inputs)
        if self.graph.pointer is None:
            return inputs
        return torch.where((tokens == self.vocabulary.filler)[:, :, None], self._scale * self.graph.filler, inputs)

    def _fact_tags(self, queries: Layout, current: Tensor, graphs: EncodedGraphs) -> Tensor:
        """A prompt token is tagged with its own fact and a canvas token with the current one. Tag 0 is "none"."""
        assert self.graph is not None
        own = graphs.token_facts.gather(1, queries.index.clamp(max=graphs.token_facts.size(1) - 1))
        current = torch.where(current < graphs.fact_counts[:, None], current, NO_FACT)
        tags = torch.where(queries.part == PROMPT, own, current) - NO_FACT
        return self._scale * nn.functional.embedding(tags, self.graph.fact_tags)
