"""LLaDA's published checkpoints, which are a Llama under other names, loaded without their remote code."""

import json
from pathlib import Path
from typing import cast

from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from graphllada.models.backbones.stock import StockBackbone, full_stops, load_network
from graphllada.models.vocabulary import Vocabulary

_BLOCK = r"^model\.transformer\.blocks\.(\d+)\."
_LLAMA_NAMES = {
    r"^model\.transformer\.wte\.": "model.embed_tokens.",
    r"^model\.transformer\.ln_f\.": "model.norm.",
    r"^model\.transformer\.ff_out\.": "lm_head.",
    _BLOCK + r"attn_norm\.": r"model.layers.\1.input_layernorm.",
    _BLOCK + r"ff_norm\.": r"model.layers.\1.post_attention_layernorm.",
    _BLOCK + r"q_proj\.": r"model.layers.\1.self_attn.q_proj.",
    _BLOCK + r"k_proj\.": r"model.layers.\1.self_attn.k_proj.",
    _BLOCK + r"v_proj\.": r"model.layers.\1.self_attn.v_proj.",
    _BLOCK + r"attn_out\.": r"model.layers.\1.self_attn.o_proj.",
    _BLOCK + r"ff_proj\.": r"model.layers.\1.mlp.gate_proj.",
    _BLOCK + r"up_proj\.": r"model.layers.\1.mlp.up_proj.",
    _BLOCK + r"ff_out\.": r"model.layers.\1.mlp.down_proj.",
}
_END_OF_TURN = "<|eot_id|>"
_REQUEST = "Write a short text that states these facts:"


def load_llada(folder: Path) -> StockBackbone:
    published = json.loads((folder / "config.json").read_bytes())
    if published["block_type"] != "llama":
        raise ValueError(f"its blocks are of type {published['block_type']}, not llama")
    config = LlamaConfig.from_dict(
        {
            "vocab_size": published["embedding_size"],
            "hidden_size": published["d_model"],
            "intermediate_size": published["mlp_hidden_size"],
            "num_hidden_layers": published["n_layers"],
            "num_attention_heads": published["n_heads"],
            "num_key_value_heads": published["n_kv_heads"],
            "max_position_embeddings": published["max_sequence_length"],
            "rms_norm_eps": published["rms_norm_eps"],
            "rope_parameters": {"rope_type": "default", "rope_theta": published["rope_theta"]},
            "tie_word_embeddings": published["weight_tying"],
        }
    )
    network = load_network(LlamaForCausalLM, folder, config=config, key_mapping=_LLAMA_NAMES)
    tokenizer = PreTrainedTokenizerFast.from_pretrained(folder, config=config)

    # The tokenizer does not declare the mask token, so it comes from the configuration.
    mask, end_of_turn = published["mask_token_id"], tokenizer.get_vocab().get(_END_OF_TURN)
    ends = (published["eos_token_id"], *([] if end_of_turn is None else [end_of_turn]))
    reserved = tuple(sorted(set(tokenizer.all_special_ids) - {mask, *ends}))
    vocabulary = Vocabulary(config.vocab_size, mask, ends, full_stops(tokenizer), reserved)

    frame = _REQUEST + "\0\n"
    if tokenizer.chat_template:
        turn = [{"role": "user", "content": _REQUEST + "\0"}]
        frame = cast(str, tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True))
    opening, closing = (tokenizer.encode(part, add_special_tokens=False) for part in frame.split("\0"))
    return StockBackbone(network, tokenizer, vocabulary, opening, closing)
