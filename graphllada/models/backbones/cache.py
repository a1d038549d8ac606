"""Keys and values kept between steps, for any transformers model that uses the attention interface."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

ATTENTION = "graphllada"
_FEW_QUERIES = 8


@dataclass(frozen=True)
class CacheView:
    """One pass's use of a cache: it writes the given rows from `start` on, and reads them up to its own end."""

    layers: dict[nn.Module, Tensor]
    """For each attention layer, `[2, batch, heads, capacity, head width]`. The first pass fills it in."""
    rows: Tensor
    start: int
    batch: int
    capacity: int
    wide: bool = False
    """Keeps keys and attends in float64, so that a batch's padding leaves no trace in the float32 result."""

    def extend(self, layer: nn.Module, key: Tensor, value: Tensor) -> Tensor:
        """The keys and values of the whole batch."""
        _, heads, length, width = key.shape
        if layer not in self.layers:
            # Not zeroed: a row reads only what it has written, and most of a canvas is never reached.
            self.layers[layer] = key.new_empty(2, self.batch, heads, self.capacity, width)
        keys, values = self.layers[layer]
        end = self.start + length
        keys[self.rows, :, self.start : end] = key
        values[self.rows, :, self.start : end] = value
        return self.layers[layer][..., :end, :]


def _attend(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor, **options: Any
) -> tuple[Tensor, None]:
    # The mask alone decides: a Llama layer would otherwise fall back to causal attention.
    options["is_causal"] = False
    if not (view := options.pop("cache_view", None)):
        return sdpa_attention_forward(layer, query, key, value, attention_mask, **options)
    rows, dtype = view.rows, query.dtype
    if view.wide:
        query, key, value = query.double(), key.double(), value.double()
    key, value = view.extend(layer, key, value)
    # Idle rows cost less to attend for than the others' keys cost to copy.
    with_idle = len(rows) < view.batch < 2 * len(rows) and query.size(2) <= _FEW_QUERIES
    if with_idle:
        nearest = torch.searchsorted(rows, torch.arange(view.batch, device=rows.device)).clamp(max=len(rows) - 1)
        query, attention_mask = query[nearest], attention_mask[nearest]
    elif len(rows) < view.batch:
        key, value = key.index_select(0, rows), value.index_select(0, rows)
    attended, _ = sdpa_attention_forward(layer, query, key, value, attention_mask, **options)
    return (attended[rows] if with_idle else attended).to(dtype), None


AttentionInterface.register(ATTENTION, _attend)
