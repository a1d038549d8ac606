"""A masked language model from the Hub or a folder, such as RoBERTa."""

from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoTokenizer

from graphllada.models.backbones.cache import ATTENTION, CacheView
from graphllada.models.backbones.protocol import Output
from graphllada.models.backbones.stock import StockBackbone, real_keys, rows_at, vocabulary_of
from graphllada.models.backbones.weights import Weights


class WindowedBackbone(StockBackbone):
    """ModernBERT, most of whose layers see only nearby positions."""

    def _mask(self, positions: Tensor, attends: Tensor) -> dict[str, Tensor]:
        distance = (positions[:, -attends.size(2) :, None] - positions[:, None, :]).abs()
        near = distance <= self._config.local_attention // 2
        return {"full_attention": attends, "sliding_attention": attends & near[:, None]}


class PlainBackbone(StockBackbone):
    """Any other family, called as its makers call it: padding on the right, and every token sees every other."""

    cacheable = takes_cache = False

    def run(
        self, inputs: Tensor, positions: Tensor, attends: Tensor, chosen: Tensor, cache: CacheView | None
    ) -> Output:
        real = real_keys(attends)
        order = (~real).argsort(dim=1, stable=True)

        def read(packed: Tensor) -> tuple[Tensor, Tensor]:
            hidden = rows_at(packed, order.argsort(dim=1))
            return hidden, hidden[chosen]

        return self._forward(rows_at(inputs, order), read, attention_mask=real.gather(1, order).long())


# The families that take a mask for each head and have a layer for each cache entry. Each has a test.
_CACHEABLE: dict[str, type[StockBackbone]] = {
    **dict.fromkeys(("bert", "camembert", "distilbert", "electra", "roberta", "xlm-roberta"), StockBackbone),
    "modernbert": WindowedBackbone,
}


def load_masked_lm(weights: Weights) -> StockBackbone:
    kind = _CACHEABLE.get(weights.config["model_type"], PlainBackbone)
    attention = ATTENTION if kind.cacheable else None
    # A checkpoint often carries a pooler or another head too.
    network = weights.load(AutoModelForMaskedLM, spare_allowed=True, attn_implementation=attention)
    tokenizer = AutoTokenizer.from_pretrained(weights.folder, trust_remote_code=False)
    mask, start, end = tokenizer.mask_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    if mask is None or start is None or end is None:
        raise ValueError("its tokenizer lacks a mask, start or separator token")
    vocabulary = vocabulary_of(tokenizer, network.config.vocab_size, mask, (end,))
    return kind(network, tokenizer, vocabulary, opening=[start], closing=[end])
