"""Graph-LLaDA as the decoding loop sees it, with the cache kept out of the loop's sight."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from graphllada.models.backbones.cache import CacheView
from graphllada.models.encoded import EncodedGraphs
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.layout import FINISHED, Layout
from graphllada.models.prompts import Prompt


@dataclass
class State:
    prompts: Layout
    graphs: EncodedGraphs | None
    capacity: int
    cached: Tensor
    """`[batch]`, how much of each row's finished text is in the cache."""
    templated: bool
    """A template is one block, whatever the order that its blanks are filled in."""
    layers: dict[nn.Module, Tensor] = field(default_factory=dict)


class GraphDenoiser:
    def __init__(self, model: GraphLLaDA, literal: float = 0.0, familiar: Collection[str] = ()) -> None:
        self.literal, self.familiar = literal, familiar
        self.model, self.vocabulary, self.device = model, model.vocabulary, model.device
        self.full = model.settings.attention == "full"

    def prepare(self, prompts: Sequence[Prompt], hidden: bool = False) -> State:
        if hidden:
            prompts = [self.model.prompter.hidden(prompt) for prompt in prompts]
        layout = Layout.stack([prompt.cells() for prompt in prompts], self.device)
        capacity = layout.tokens.size(1) + max(prompt.canvas for prompt in prompts)
        rows = torch.arange(len(prompts), device=self.device)
        graphs = self.model.encode(prompts, self.literal, self.familiar)
        state = State(layout, graphs, capacity, torch.zeros_like(rows), any(prompt.given for prompt in prompts))
        if not self.full:
            nothing = torch.zeros_like(layout.tokens, dtype=torch.bool)
            _, state.graphs = self.model(layout, nothing, state.graphs, CacheView(state.layers, rows, 0, capacity))
        return state

    def logits(self, state: State, canvas: Tensor, chosen: Tensor, block: slice) -> Tensor:
        rows = chosen.any(1).nonzero()[:, 0]
        block = slice(0, canvas.size(1)) if state.templated else block
        end = canvas.size(1) if self.full else block.stop
        canvas, chosen = canvas[rows, :end], chosen[rows, :end]
        index = torch.arange(canvas.size(1), device=self.device).expand_as(canvas)
        part = torch.where(index < block.start, FINISHED, block.start)
        layout = state.prompts[rows].followed_by(Layout(canvas, index, part))
        graphs = None if state.graphs is None else state.graphs[rows]
        prompt_width = state.prompts.tokens.size(1)
        if self.full:
            return self.model(layout, nn.functional.pad(chosen, (prompt_width, 0)), graphs)[0]
        # A block that has just been finished is computed once more, causally, along with the new one.
        cached = int(state.cached[rows].min())
        state.cached[rows] = block.start
        cache = CacheView(state.layers, rows, prompt_width + cached, state.capacity)
        return self.model(layout, chosen[:, cached:], graphs, cache)[0]
