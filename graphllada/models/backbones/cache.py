"""Keys and values kept between steps, for any transformers model that uses the attention interface."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

ATTENTION = "graphllada"


@dataclass(frozen=True)
class CacheView:
    """One pass's use of a cache: it writes the given rows from `start` on, and reads them up to its own end."""

    layers: dict[nn.Module, Tensor]
    """For each attention layer, `[2, batch, heads, capacity, head width]`. The first pass fills it in."""
    rows: Tensor
    start: int
    capacity: int

    def extend(self, layer: nn.Module, key: Tensor, value: Tensor) -> tuple[Tensor, Tensor]:
        batch, heads, length, width = key.shape
        if layer not in self.layers:
            self.layers[layer] = key.new_zeros(2, batch, heads, self.capacity, width)
        keys, values = self.layers[layer]
        end = self.start + length
        keys[self.rows, :, self.start : end] = key
        values[self.rows, :, self.start : end] = value
        return keys[:, :, :end].index_select(0, self.rows), values[:, :, :end].index_select(0, self.rows)


def _attend(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor, **options: Any
) -> tuple[Tensor, None]:
    if view := options.pop("cache_view", None):
        key, value = view.extend(layer, key, value)
    # The mask alone decides: a Llama layer would otherwise fall back to causal attention.
    options["is_causal"] = False
    return sdpa_attention_forward(layer, query, key, value, attention_mask, **options)


AttentionInterface.register(ATTENTION, _attend)
