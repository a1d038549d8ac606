"""The bidirectional masked model that Tracformer is compared with: a small ModernBERT, trained from nothing."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from transformers import ModernBertConfig, ModernBertForMaskedLM

from graphllada.models.prompts import Prompt
from graphllada.models.vocabulary import PADDING, Vocabulary

_WIDTH, _LAYERS, _HEADS = 128, 6, 4


def size_of(model: nn.Module) -> int:
    return sum(weight.numel() for weight in model.parameters())


class MaskedBaseline(nn.Module):
    """It is called as a Tracformer is, and is its own denoiser."""

    device = torch.device("cpu")

    def __init__(self, vocabulary: Vocabulary, parameters: int, dropout: float) -> None:
        super().__init__()
        self.vocabulary = vocabulary

        no_special: dict[str, Any] = dict.fromkeys(f"{name}_token_id" for name in ("pad", "bos", "eos", "cls", "sep"))

        def build(inner: int) -> Any:
            config = ModernBertConfig(
                vocab_size=vocabulary.size + 1,
                hidden_size=_WIDTH,
                intermediate_size=inner,
                num_hidden_layers=_LAYERS,
                num_attention_heads=_HEADS,
                layer_types=["full_attention"] * _LAYERS,
                mlp_dropout=dropout,
                tie_word_embeddings=False,
                **no_special,
            )
            return ModernBertForMaskedLM(config)

        self.network = build(1 + (parameters - size_of(build(1))) // (3 * _WIDTH * _LAYERS))

    def forward(self, before: Tensor, given: Tensor, chosen: Tensor, graphs: None) -> Tensor:
        hidden = self.network.model(given.clamp(min=0), attention_mask=(given != PADDING).long()).last_hidden_state
        return self.network.decoder(self.network.head(hidden[chosen]))

    def prepare(self, prompts: Sequence[Prompt], hidden: bool = False) -> None:
        return None

    def logits(self, state: None, canvas: Tensor, chosen: Tensor, block: slice) -> Tensor:
        rows = chosen.any(1)
        return self(canvas[rows], canvas[rows], chosen[rows], None)
