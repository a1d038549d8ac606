"""Keys and values kept between steps, for any transformers model that uses the attention interface."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

ATTENTION = "graphllada"


class _Run(NamedTuple):
    """Neighbouring rows with one span, which attend in one call."""

    rows: slice
    cached_rows: slice
    queries: slice
    keys: slice
    bias: Tensor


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
    _runs: dict[Tensor, list[_Run]] = field(default_factory=dict, init=False)

    def runs(self, mask: Tensor, dtype: torch.dtype) -> list[_Run]:
        """Made once for all the layers that share a mask."""
        if mask not in self._runs:
            bias = torch.zeros_like(mask, dtype=dtype).masked_fill_(~mask, -torch.inf)
            rows, spans, runs = self.rows.tolist(), self.spans or (), self._runs.setdefault(mask, [])
            for (offset, (first, stop)), run in groupby(range(len(spans)), lambda n: (rows[n] - n, spans[n])):
                numbers = list(run)
                here, cached = (slice(numbers[0] + shift, numbers[-1] + 1 + shift) for shift in (0, offset))
                queries, keys = slice(max(first - self.start, 0), stop - self.start), slice(first, stop)
                runs.append(_Run(here, cached, queries, keys, bias[here, :, queries, keys]))
        return self._runs[mask]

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

    def attended(run: _Run) -> Tensor:
        own = query[run.rows, :, run.queries], key[run.cached_rows, :, run.keys], value[run.cached_rows, :, run.keys]
        found = nn.functional.scaled_dot_product_attention(
            *own, run.bias, scale=options.get("scaling"), enable_gqa=key.size(1) < query.size(1)
        )
        padding = run.queries.start, query.size(2) - run.queries.stop
        return nn.functional.pad(found, (0, 0, *padding)) if any(padding) else found

    return torch.cat([attended(run).transpose(1, 2) for run in view.runs(attention_mask, query.dtype)]), None


AttentionInterface.register(ATTENTION, _attend)
