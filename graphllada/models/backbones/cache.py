"""Keys and values kept between steps, for any transformers model that uses the attention interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import torch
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
    batch: int
    capacity: int
    spans: Sequence[tuple[int, int]] | None = None
    """Where each row's real positions start and stop. If they are given, each row attends only within
    them: padding then costs nothing, and leaves no trace in the last bits of the result."""

    @cached_property
    def runs(self) -> list[tuple[slice, slice, slice]]:
        """Neighbours with one span attend in one call: their rows in the pass and in the cache, and that span."""
        rows, spans, runs = self.rows.tolist(), self.spans or (), []
        for (offset, span), run in groupby(range(len(spans)), lambda number: (rows[number] - number, spans[number])):
            numbers = list(run)
            first, stop = numbers[0], numbers[-1] + 1
            runs.append((slice(first, stop), slice(first + offset, stop + offset), slice(*span)))
        return runs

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
    key, value = view.extend(layer, key, value)
    if view.spans is None:
        if len(view.rows) < view.batch:
            key, value = key.index_select(0, view.rows), value.index_select(0, view.rows)
        return sdpa_attention_forward(layer, query, key, value, attention_mask, **options)

    attended = torch.zeros_like(query.transpose(1, 2), memory_format=torch.contiguous_format)
    bias = query.new_zeros(attention_mask.shape).masked_fill_(~attention_mask, -torch.inf)
    for here, cached, keys in view.runs:
        queries = slice(max(keys.start - view.start, 0), keys.stop - view.start)
        own = query[here, :, queries], key[cached, :, keys], value[cached, :, keys], bias[here, :, queries, keys]
        attended[here, queries], _ = sdpa_attention_forward(layer, *own, **options)
    return attended, None


AttentionInterface.register(ATTENTION, _attend)
