import math

import pytest
from toy import triples

from graphllada import Graph, InputError, Result
from graphllada.evaluation.coverage import node_use
from graphllada.evaluation.metrics import score
from graphllada.evaluation.predictions import read_predictions
from graphllada.pipeline.results import NodeSpan


def graph(*texts):
    return Graph("1", triples(("a", "b", "c")), texts)


def test_bleu_by_hand_with_uneven_references():
    """Every n-gram matches, so BLEU is the brevity penalty. An empty reference in the gap would lower it."""
    scores = score(["a b c d", "e"], [graph("x y", "a b c d"), graph("e f g h i")])
    assert scores.bleu == pytest.approx(100 * math.exp(1 - 9 / 5))
    assert "nrefs:var" in scores.bleu_signature and "nw:2" in scores.chrf_signature


def test_an_empty_prediction_keeps_its_line(write):
    assert read_predictions(write("a.txt", "one\r\n\r\nthree\u2028four\n"), 3) == ["one", "", "three\u2028four"]
    with pytest.raises(InputError, match="has 2 lines, and the data has 3 graphs"):
        read_predictions(write("a.txt", "one\ntwo\n"), 3)


def test_node_use_by_hand():
    terms = (("a", "r", "b"), ("a", "r", "c"), ("a", "r", "d"))
    spans = tuple(NodeSpan(0, 1, term) for term in "aaabbc")
    use = node_use([Result("1", "", terms, terms, (), spans, (), False, (), missing=("d",), finished=True)])
    assert (use.nodes_mentioned, use.nodes_repeated) == (3 / 4, 1 / 4)
