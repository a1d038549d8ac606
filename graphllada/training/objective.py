"""The loss of a batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.layout import PROMPT, Layout
from graphllada.training.masking import Noised

# The planner shares the encoder, and the text matters more.
_PLAN_WEIGHT = 0.3


class Objective(nn.Module):
    def __init__(self, model: GraphLLaDA) -> None:
        super().__init__()
        self.model = model

    def forward(self, rows: Sequence[Noised]) -> Tensor:
        """The mean over rows of the weighted cross-entropy of the masked tokens, plus the planner's loss."""
        model = self.model
        layout = Layout.stack([row.prompt.cells() + row.cells for row in rows], model.device)
        masked = (layout.tokens == model.vocabulary.mask) & (layout.part != PROMPT)
        logits, graphs = model(layout, masked, model.encode([row.prompt for row in rows]))
        targets = torch.tensor([target for row in rows for target in row.targets], device=model.device)
        weights = torch.tensor([weight for row in rows for weight in row.weights], device=model.device)
        loss = (nn.functional.cross_entropy(logits.float(), targets, reduction="none") * weights).sum()
        if model.graph is not None and model.graph.planner is not None:
            for row, facts in zip(rows, graphs.facts, strict=True):
                loss = loss + _PLAN_WEIGHT * model.graph.planner.loss(row.prompt.triples, facts)
        return loss / len(rows)
