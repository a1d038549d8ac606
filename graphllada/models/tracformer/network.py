"""Two one-directional encoders whose scopes double at each layer, and a decoder that only reads them.

Every attention gathers a few keys for each query, so a text of T positions and log₂ T layers costs T log T.
"""

import math
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from graphllada.settings import TracformerSettings

LEFT, RIGHT = -1, 1


def encoder_offsets(layer: int, keys: int) -> list[int]:
    """From 0 to 2^(layer − 1), evenly. Each key covers 2^(layer − 1) positions, so together they cover 2^layer."""
    reach = 2 ** (layer - 1)
    return sorted({round(reach * step / (keys - 1)) for step in range(keys)})


def decoder_offsets(layer: int, keys: int) -> list[int]:
    """For reading that encoder layer: scopes that lie end to end, the nearest just beside the query."""
    return [1 + step * 2**layer for step in range(keys)]


@dataclass(frozen=True)
class Keys:
    """For each of N queries, its K keys."""

    pairs: Tensor
    """`[N, K, 2 · width]`, key and value."""
    bias: Tensor
    """`[N, K, heads]`, and −∞ where there is no key."""


def gather(table: Tensor, real: Tensor, rows: Tensor, index: Tensor, offsets: Tensor, bias: Tensor) -> Keys:
    """table: `[batch, length, 2 · width]`. real: `[batch, length]`. rows, index: `[N]`. bias: `[offsets, heads]`."""
    length = table.size(1)
    within = int((offsets.abs() < length).sum())
    places = index[:, None] + offsets[:within]
    flat = rows[:, None] * length + places.clamp(0, length - 1)
    exists = (places >= 0) & (places < length) & real.reshape(-1)[flat]
    pairs = table.flatten(0, 1).index_select(0, flat.flatten()).view(len(rows), within, table.size(2))
    return Keys(pairs, torch.where(exists[..., None], bias[:within], -torch.inf))


def attend(query: Tensor, sources: list[Keys]) -> Tensor:
    """One softmax over all the sources. A query with no key at all gets zeros. query: `[N, width]`."""
    heads = sources[0].bias.size(2)
    query = query.unflatten(1, (heads, -1))[:, None] / math.sqrt(query.size(1) / heads)
    parts = [source.pairs.unflatten(2, (2, heads, -1)).unbind(2) for source in sources]
    scores = [(query * keys).sum(-1) + source.bias for (keys, _), source in zip(parts, sources, strict=True)]
    # The added zero is a key that says nothing.
    weights = (
        nn.functional.pad(torch.cat(scores, 1), (0, 0, 0, 1)).softmax(1).split([*(s.size(1) for s in scores), 1], 1)
    )
    mixed = [(weight[..., None] * values).sum(1) for weight, (_, values) in zip(weights, parts, strict=False)]
    return torch.stack(mixed).sum(0).flatten(1)


def sinusoids(index: Tensor, width: int) -> Tensor:
    angles = index[..., None] * torch.logspace(0, -3, width // 2, device=index.device)
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


class _Block(nn.Module):
    """x ← x + W · attend(query(x), keys), then x ← x + MLP(x), each after a layer norm."""

    def __init__(self, settings: TracformerSettings) -> None:
        super().__init__()
        width = settings.width
        self.norm, self.query, self.output = nn.LayerNorm(width), nn.Linear(width, width), nn.Linear(width, width)
        self.mlp = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.GELU(), nn.Linear(3 * width, width)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, x: Tensor, sources: list[Keys]) -> Tensor:
        x = x + self.dropout(self.output(attend(self.query(self.norm(x)), sources)))
        return x + self.dropout(self.mlp(x))


def _pairs(width: int) -> nn.Module:
    return nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * width))


class _Offsets(nn.Module):
    """Where the keys lie from their query, and a learned bias for each place."""

    def __init__(self, offsets: list[int], side: int, heads: int) -> None:
        super().__init__()
        self.offsets: Tensor
        self.register_buffer("offsets", side * torch.tensor(offsets), persistent=False)
        self.bias = nn.Parameter(torch.randn(len(offsets), heads))

    def forward(self, table: Tensor, real: Tensor, rows: Tensor, index: Tensor) -> Keys:
        return gather(table, real, rows, index, self.offsets, self.bias)


@dataclass
class Encoded:
    """An encoder's keys and values for some positions. For the prefix encoder it is also the cache."""

    real: Tensor
    """`[batch, length]`"""
    tables: list[Tensor] = field(default_factory=list)
    """Of the inputs, then of each layer's output: `[batch, length, 2 · width]`. The decoder reads them too."""
    done: int = 0
    """The positions before this are in the tables."""


class Encoder(nn.Module):
    """At layer l, position t covers the 2^l positions that end at t (LEFT) or start at t (RIGHT)."""

    def __init__(self, settings: TracformerSettings, side: int) -> None:
        super().__init__()
        layers = range(1, settings.layers + 1)
        self.blocks = nn.ModuleList(_Block(settings) for _ in layers)
        self.offsets = nn.ModuleList(_Offsets(encoder_offsets(n, settings.keys), side, settings.heads) for n in layers)
        self.pairs = nn.ModuleList(_pairs(settings.width) for _ in range(settings.layers + 1))

    def forward(self, inputs: Tensor, encoded: Encoded) -> Encoded:
        """Adds the positions from `encoded.done` on, whose inputs are `[batch, those positions, width]`."""
        start, end = encoded.done, encoded.done + inputs.size(1)
        rows, index = encoded.real[:, start:end].nonzero(as_tuple=True)
        x, index = inputs[rows, index], index + start
        for layer, pairs in enumerate(self.pairs):
            if layer:
                keys = self.offsets[layer - 1](encoded.tables[layer - 1], encoded.real, rows, index)
                x = self.blocks[layer - 1](x, [keys])
            if layer == len(encoded.tables):
                encoded.tables.append(x.new_zeros(*encoded.real.shape, 2 * x.size(1)))
            encoded.tables[layer][rows, index] = pairs(x)
        encoded.done = end
        return encoded


class Decoder(nn.Module):
    """Reads the encoders from their widest scopes to their narrowest. Its positions never meet one another."""

    def __init__(self, settings: TracformerSettings) -> None:
        super().__init__()
        # The narrowest scope is the token itself, so that the last word before a blank is seen sharply.
        self.reads = list(range(settings.layers, -1, -1))
        self.blocks = nn.ModuleList(_Block(settings) for _ in self.reads)
        self.left, self.right = (
            nn.ModuleList(_Offsets(decoder_offsets(n, settings.keys), side, settings.heads) for n in self.reads)
            for side in (LEFT, RIGHT)
        )
        self.norm = nn.LayerNorm(settings.width)

    def forward(
        self, x: Tensor, rows: Tensor, index: Tensor, prefix: Encoded, suffix: Encoded | None, memory: Keys | None
    ) -> Tensor:
        """x: `[N, width]`, for the positions `index` of `rows`. `memory` is whatever else every layer may read."""
        for block, layer, left, right in zip(self.blocks, self.reads, self.left, self.right, strict=True):
            sources = [left(prefix.tables[layer], prefix.real, rows, index)]
            sources += [right(suffix.tables[layer], suffix.real, rows, index)] if suffix else []
            x = block(x, sources + ([memory] if memory else []))
        return self.norm(x)


class Tracformer(nn.Module):
    def __init__(self, settings: TracformerSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(vocabulary_size, settings.width)
        self.prefix, self.suffix, self.decoder = Encoder(settings, LEFT), Encoder(settings, RIGHT), Decoder(settings)
        self.start = nn.Parameter(torch.randn(settings.width))
        self.head = nn.Linear(settings.width, vocabulary_size + 1)
        """The last output is the filler's."""
