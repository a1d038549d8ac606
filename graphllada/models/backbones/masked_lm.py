"""A masked language model from the Hub or a folder, such as RoBERTa."""

from pathlib import Path

from transformers import AutoModelForMaskedLM, AutoTokenizer

from graphllada.models.backbones.stock import StockBackbone, full_stops, load_network
from graphllada.models.vocabulary import Vocabulary


def load_masked_lm(folder: Path) -> StockBackbone:
    network = load_network(AutoModelForMaskedLM, folder)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    mask, start, end = tokenizer.mask_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    if mask is None or start is None or end is None:
        raise ValueError("its tokenizer lacks a mask, start or separator token")
    reserved = tuple(sorted(set(tokenizer.all_special_ids) - {mask, end}))
    vocabulary = Vocabulary(network.config.vocab_size, mask, (end,), full_stops(tokenizer), reserved)
    return StockBackbone(network, tokenizer, vocabulary, opening=[start], closing=[end])
