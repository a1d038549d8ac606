"""The loss of a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from graphllada.models.graph_model import GraphModel
from graphllada.models.layout import PROMPT, Layout
from graphllada.models.padding import on_device
from graphllada.models.tracformer.model import GraphTracformer
from graphllada.training.masking import Noised

# The planner shares the encoder, and the text matters more.
_PLAN_WEIGHT = 0.3


class Objective(nn.Module):
    def __init__(self, model: GraphModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, rows: Sequence[Noised]) -> Tensor:
        """The mean over rows of the weighted cross-entropy of the masked tokens, plus the planner's loss."""
        model = self.model
        graphs = model.encode([row.prompt for row in rows])
        targets = on_device([target for row in rows for target in row.targets], model.device)
        if isinstance(model, GraphTracformer):
            given = Layout.stack([row.cells for row in rows], model.device).tokens
            masked = given == model.vocabulary.mask
            car = torch.tensor([[row.left_to_right] for row in rows], device=model.device)
            logits = model(torch.where(car, given.masked_scatter(masked, targets), given), given, masked, graphs)
        else:
            layout = Layout.stack([row.prompt.cells() + row.cells for row in rows], model.device)
            logits, _ = model(layout, (layout.tokens == model.vocabulary.mask) & (layout.part != PROMPT), graphs)
        weights = on_device([weight for row in rows for weight in row.weights], model.device, np.float32)
        loss = (nn.functional.cross_entropy(logits.float(), targets, reduction="none") * weights).sum()
        if graphs is not None and model.graph is not None and model.graph.planner is not None:
            loss = loss + _PLAN_WEIGHT * model.graph.planner.loss([row.prompt.triples for row in rows], graphs.facts)
        return loss / len(rows)
