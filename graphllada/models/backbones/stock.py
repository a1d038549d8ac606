"""Running a stock transformers model with any attention pattern, and with logits only where they are needed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from graphllada.models.backbones.cache import ATTENTION, CacheView
from graphllada.models.vocabulary import Vocabulary


def load_network(kind: Any, folder: Path, **options: Any) -> PreTrainedModel:
    network, report = kind.from_pretrained(
        folder,
        attn_implementation=ATTENTION,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
        **options,
    )
    if report["missing_keys"]:
        raise ValueError(f"it has no weights for {min(report['missing_keys'])}")
    # Other models ignore the cache, or have attention of their own that a plain mask would undo.
    if not network._supports_attention_backend or getattr(network.config, "local_attention", None):
        raise ValueError(f"the attention of {network.config.model_type} models is not supported")
    return network


def full_stops(tokenizer: PreTrainedTokenizerBase) -> tuple[int, ...]:
    return tuple(sorted({tokenizer.encode(stop, add_special_tokens=False)[-1] for stop in (".", " .")}))


class StockBackbone:
    def __init__(
        self,
        network: PreTrainedModel,
        tokenizer: PreTrainedTokenizerBase,
        vocabulary: Vocabulary,
        opening: Sequence[int],
        closing: Sequence[int],
    ) -> None:
        self.network: nn.Module = network.eval().requires_grad_(False)
        self.vocabulary, self.opening, self.closing = vocabulary, opening, closing
        self.embeddings = cast(nn.Embedding, network.get_input_embeddings())
        self.heads: int = network.config.num_attention_heads
        self._body = network.base_model
        self._tokenizer = tokenizer
        # RoBERTa's family counts positions from after its padding index.
        padding_index = getattr(getattr(self._body, "embeddings", None), "padding_idx", None)
        self._first_position = 0 if padding_index is None else padding_index + 1
        self.max_positions: int = network.config.max_position_embeddings - self._first_position

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)

    def decode(self, tokens: Sequence[int]) -> str:
        return cast(str, self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False))

    def run(
        self, inputs: Tensor, positions: Tensor, attends: Tensor, chosen: Tensor, cache: CacheView | None
    ) -> tuple[Tensor, Tensor]:
        hidden: list[Tensor] = []

        # The head costs as much as a small body, and each family names it differently: feed it less instead.
        def keep_chosen(_body: nn.Module, _arguments: Any, output: Any) -> None:
            hidden.append(output.last_hidden_state)
            output.last_hidden_state = output.last_hidden_state[chosen][None]

        with self._body.register_forward_hook(keep_chosen):
            output = self.network(
                inputs_embeds=inputs,
                position_ids=positions + self._first_position,
                attention_mask=attends,
                use_cache=False,
                cache_view=cache,
            )
        return hidden[0], output.logits[0]
