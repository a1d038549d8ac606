"""Dream's published checkpoints, which are a Qwen2 with shifted logits, loaded without their remote code."""

import torch
from torch import Tensor, nn
from transformers import Qwen2Config, Qwen2ForCausalLM, Qwen2Tokenizer

from graphllada.models.backbones.cache import ATTENTION
from graphllada.models.backbones.chat import end_tokens, request_tokens
from graphllada.models.backbones.stock import StockBackbone, real_keys, rows_at, vocabulary_of
from graphllada.models.backbones.weights import Weights

_SHAPE = (
    "vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers", "num_attention_heads",
    "num_key_value_heads", "hidden_act", "max_position_embeddings", "rms_norm_eps", "tie_word_embeddings",
)  # fmt: skip


class DreamBackbone(StockBackbone):
    # Under block attention, the position that predicts a block's first token could not see that block.
    cacheable = False

    def _predicting(self, hidden: Tensor, attends: Tensor) -> Tensor:
        """The state of the token before, which in a padded batch need not be in the column before."""
        columns = torch.arange(hidden.size(1), device=hidden.device)
        last_real = (columns * real_keys(attends)[:, -len(columns) :]).cummax(1).values
        return rows_at(hidden, nn.functional.pad(last_real[:, :-1], (1, 0)))


def load_dream(weights: Weights) -> DreamBackbone:
    published = weights.config
    for key in ("rope_scaling", "use_sliding_window"):
        if published.get(key):
            raise ValueError(f"it sets {key}, which Dream-7B does not")
    rope = {"rope_type": "default", "rope_theta": published["rope_theta"]}
    config = Qwen2Config.from_dict({key: published[key] for key in _SHAPE} | {"rope_parameters": rope})
    network = weights.load(Qwen2ForCausalLM, config=config, attn_implementation=ATTENTION)
    # The class that its files name is remote code, and a copy of this one.
    tokenizer = Qwen2Tokenizer.from_pretrained(weights.folder, config=config)
    ends = end_tokens(tokenizer, published["eos_token_id"], "<|im_end|>")
    vocabulary = vocabulary_of(tokenizer, config.vocab_size, published["mask_token_id"], ends)
    return DreamBackbone(network, tokenizer, vocabulary, *request_tokens(tokenizer))
