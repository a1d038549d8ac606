"""Tiny random seq2seq and causal models."""

import torch
from tokenizers import processors
from toy import toy_bpe
from transformers import (
    LlamaConfig,
    LlamaForCausalLM,
    PreTrainedTokenizerFast,
    T5Config,
    T5ForConditionalGeneration,
)

CHAT = "{% for m in messages %}<user>{{ m.content }}</s>{% endfor %}{% if add_generation_prompt %}<bot>{% endif %}"


def write_language_model(kind, folder):
    """`kind` is "seq2seq", "causal" or "chat"."""
    bpe = toy_bpe(["<pad>", "</s>", "<user>", "<bot>"])
    tokens = {"vocab_size": bpe.get_vocab_size(), "pad_token_id": 0, "eos_token_id": 1}
    torch.manual_seed(0)
    if kind == "seq2seq":
        bpe.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
        shape = {"d_model": 48, "d_kv": 12, "d_ff": 96, "num_layers": 1, "num_heads": 4, "decoder_start_token_id": 0}
        network = T5ForConditionalGeneration(T5Config(**tokens, **shape))
    else:
        shape = {"hidden_size": 48, "intermediate_size": 96, "num_hidden_layers": 2, "num_attention_heads": 4}
        network = LlamaForCausalLM(LlamaConfig(**tokens, **shape, bos_token_id=None, max_position_embeddings=400))
    network.save_pretrained(folder)
    template = CHAT if kind == "chat" else None
    PreTrainedTokenizerFast(tokenizer_object=bpe, eos_token="</s>", chat_template=template).save_pretrained(folder)
    return folder
