"""BLEU and chrF++ against all of each graph's references."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from sacrebleu.metrics import BLEU, CHRF

from graphllada.errors import InputError
from graphllada.graphs.triples import Graph


@dataclass(frozen=True)
class Scores:
    graphs: int
    bleu: float
    chrf: float
    length_ratio: float
    bleu_signature: str
    chrf_signature: str


def require_references(graphs: Sequence[Graph]) -> None:
    for graph in graphs:
        if not graph.texts:
            raise InputError(f"{graph.place}: has no reference text to score against. Give it a `text`.")


def score(texts: Sequence[str], graphs: Sequence[Graph]) -> Scores:
    if not graphs:
        raise InputError("there is no graph to score. Check the data.")
    require_references(graphs)
    # A missing reference must be None: "" would count as a text of length 0 in the brevity penalty.
    references = [list(stream) for stream in zip_longest(*(graph.texts for graph in graphs))]
    bleu, chrf = BLEU(force=True), CHRF(word_order=2)
    bleu_score, chrf_score = bleu.corpus_score(texts, references), chrf.corpus_score(texts, references)
    signatures = str(bleu.get_signature()), str(chrf.get_signature())
    return Scores(len(graphs), bleu_score.score, chrf_score.score, bleu_score.ratio, *signatures)
