"""What every model shares: the graph encoder, the planner and node tokens, around some language model's words."""

from collections.abc import Collection, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torch_geometric.data import Batch, Data

from graphllada.graphs.data import to_data
from graphllada.graphs.triples import Triple
from graphllada.models.backbones.protocol import Tokens
from graphllada.models.encoded import EncodedGraphs
from graphllada.models.encoder import GraphEncoder, Projector
from graphllada.models.planner import Planner
from graphllada.models.pointer import Pointer
from graphllada.models.prompts import NO_FACT, Prompt, Prompter
from graphllada.models.tracker import Tracker, last_tracked
from graphllada.models.vocabulary import PADDING
from graphllada.settings import ModelSettings


class NodeTokens(nn.Module):
    def __init__(self, width: int, hidden_width: int, settings: ModelSettings) -> None:
        super().__init__()
        self.pointer = Pointer(hidden_width, settings.encoder.node_width)
        self.tracker = Tracker(width, hidden_width, settings)
        # Tags tell apart nodes that are otherwise alike.
        self.tags = nn.Parameter(0.7 * torch.randn(2 * settings.piece_triples, width))
        self.filler = nn.Parameter(0.7 * torch.randn(width))


class GraphModules(nn.Module):
    """Everything that is trained beside LoRA. Stage 1 trains this alone."""

    def __init__(self, width: int, hidden_width: int, settings: ModelSettings) -> None:
        super().__init__()
        self.encoder = GraphEncoder(width, settings.encoder)
        self.projector = Projector(settings.encoder.node_width, width)
        self.planner = Planner(settings.encoder) if settings.planner else None
        self.node_tokens = NodeTokens(width, hidden_width, settings) if settings.output == "nodes" else None


class GraphModel(nn.Module):
    def __init__(self, backbone: Tokens, embeddings: nn.Embedding, width: int, settings: ModelSettings) -> None:
        """`width` is that of the hidden states. The embeddings may be narrower."""
        super().__init__()
        self.backbone, self.settings, self.vocabulary = backbone, settings, backbone.vocabulary
        self.prompter = Prompter(backbone, settings)
        self.relations: set[str] = set()
        """Those that it was trained on."""
        self.taught_tokens: set[int] = set()
        """Those of the texts that it was trained on. A shortlist keeps them."""
        self._embeddings = [embeddings]  # In a list, since it is a submodule of the language model already.
        weight = embeddings.weight
        self.graph = None
        if settings.graph_encoder:
            self.graph = GraphModules(weight.size(1), width, settings).to(weight.device)
        # New vectors are learned at unit scale, whatever the scale of a published backbone's embeddings.
        scale = weight.new_ones(()) if settings.tracformer else weight[:: max(1, len(weight) // 1000)].float().std()
        self._scale: Tensor
        self.register_buffer("_scale", scale, persistent=False)

    @property
    def embeddings(self) -> nn.Embedding:
        return self._embeddings[0]

    @property
    def device(self) -> torch.device:
        return self.embeddings.weight.device

    def learned(self) -> dict[str, nn.Parameter]:
        """The weights that training changes."""
        return dict(self.named_parameters())

    def encode(
        self, prompts: Sequence[Prompt], literal: float = 0.0, familiar: Collection[str] = ()
    ) -> EncodedGraphs | None:
        """`literal` is the bonus for the own words of each relation that is not `familiar`."""
        if self.graph is None:
            return None
        graphs = [to_data(prompt.triples) for prompt in prompts]
        batch, names, states, edges, facts = self._encode(self.graph, graphs)
        node_counts, fact_counts = [graph.num_nodes for graph in graphs], [len(prompt.triples) for prompt in prompts]

        def padded(rows: Sequence[Tensor], padding: int = 0) -> Tensor:
            return pad_sequence(list(rows), batch_first=True, padding_value=padding).to(self.device)

        embeddings = padded((names + self._scale * self.graph.projector(states)).split(node_counts))
        if self.graph.node_tokens is not None:
            embeddings = embeddings + self._scale * self.graph.node_tokens.tags[: embeddings.size(1)]
        words = [self.prompter.name_tokens(triple.relation) for prompt in prompts for triple in prompt.triples]
        relation_tokens = padded([torch.tensor(tokens, dtype=torch.long).unique() for tokens in words], PADDING)
        unfamiliar = [[[triple.relation not in familiar] for triple in prompt.triples] for prompt in prompts]
        return EncodedGraphs(
            states=padded(states.split(node_counts)),
            embeddings=embeddings,
            present=padded(torch.ones_like(batch.kinds, dtype=torch.bool).split(node_counts)),
            ends=padded([graph.edge_index[:, ~graph.reverse].T for graph in graphs]),
            facts=padded(facts.split(fact_counts)),
            relations=padded(edges.split(fact_counts)),
            relation_tokens=padded(relation_tokens.split(fact_counts), PADDING),
            literal=literal * padded([torch.tensor(flags, dtype=torch.float32) for flags in unfamiliar]),
            last_tracked=padded([torch.tensor(last_tracked(prompt.triples)) for prompt in prompts]),
            fact_counts=torch.tensor(fact_counts, device=self.device),
            token_facts=padded([torch.tensor(prompt.facts) for prompt in prompts], NO_FACT),
        )

    @torch.no_grad()
    def plan(self, graphs: Sequence[Sequence[Triple]]) -> list[tuple[Triple, ...]]:
        """Each graph's triples in the order to state them."""
        if self.graph is None or self.graph.planner is None:
            return [tuple(triples) for triples in graphs]
        facts = self._encode(self.graph, [to_data(triples) for triples in graphs])[-1].split(list(map(len, graphs)))
        return [self.graph.planner.order(*pair) for pair in zip(graphs, facts, strict=True)]

    def _encode(self, modules: GraphModules, graphs: list[Data]) -> tuple[Batch, Tensor, Tensor, Tensor, Tensor]:
        """The batch, its nodes' name embeddings and states, and its facts' edge features and whole features."""
        batch = Batch.from_data_list(graphs).to(self.device)
        names = self._mean_embeddings([name for graph in graphs for name in graph.names])
        relations = self._mean_embeddings([relation for graph in graphs for relation in graph.relations])
        states, edges = modules.encoder(batch, names, relations)
        (subjects, objects), edges = batch.edge_index[:, ~batch.reverse], edges[~batch.reverse]
        return batch, names, states, edges, torch.cat([states[subjects], edges, states[objects]], dim=-1)

    def _mean_embeddings(self, names: Sequence[str]) -> Tensor:
        tokens = [self.prompter.name_tokens(name) for name in names]
        flat = torch.tensor([token for name in tokens for token in name], dtype=torch.long, device=self.device)
        starts = torch.tensor([0, *accumulate(map(len, tokens[:-1]))], device=self.device)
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
