from dataclasses import replace

import pytest
import rdflib
from torch_geometric.data import Batch
from toy import PEOPLE, random_model, toy_corpus, triples

import graphllada
from graphllada.graphs.data import to_data
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import CanvasRule, DecodingSettings

BORN = [("Ann", "birth place", "Oslo")]


@pytest.fixture
def model(toy_model):
    return graphllada.load(toy_model)


@pytest.mark.parametrize("attention", ["blocks", "full"])
@pytest.mark.parametrize(
    "settings", [{"block": 4}, {"steps": 3}, {"order": "random", "temperature": 1.0}, {"block": 3, "guidance": 1.0}]
)
def test_a_text_does_not_depend_on_its_batch(backbone, attention, settings):
    """An untrained model has no firm answers, so the least leak between rows would show."""
    untrained = random_model(backbone, attention=attention, canvas=CanvasRule(base=1, per_triple=1))
    model = Verbalizer(untrained, DecodingSettings(coverage=False, guard=False, **settings))
    graphs = [*toy_corpus(3, seed=5), triples(("A much longer name", "friend", "Bob"), ("Bob", "retired", "yes"))]
    for graph, together in zip(graphs, model.verbalize(graphs, trace=True), strict=True):
        (alone,) = model.verbalize([graph], trace=True)
        ours, theirs = ([c for piece in result.pieces for c in piece.trajectory] for result in (together, alone))
        assert together.text == alone.text
        assert [(c.token, c.step) for c in ours] == [(c.token, c.step) for c in theirs] != []
        assert [c.confidence for c in ours] == pytest.approx([c.confidence for c in theirs], rel=1e-4)


@pytest.mark.parametrize(
    "name", ["Łódź", "東京", "<mask>", "</s>", "iPhone", "a , b .", "{0} \\1", "\U000f0000", "x " * 900 + "y"]
)
def test_names_come_out_as_they_went_in(model, name):
    (result,) = model.verbalize([[("Ann", "birth place", name)]])
    assert {result.text[span.start : span.end] for span in result.spans} == {"Ann", name}


def test_lists_rdflib_and_pyg_give_one_text(model):
    rdf = rdflib.Graph().parse(data="@prefix : <http://e.org/> . :Ann :birthPlace :Oslo .", format="turtle")
    data = to_data(triples(*BORN))
    for graphs in ([BORN], [rdf], rdf, [data], Batch.from_data_list([data])):
        assert [result.text for result in model.verbalize(graphs)] == ["Ann was born in Oslo."]


@pytest.mark.parametrize(
    ("graphs", "settings", "message"),
    [
        (BORN, {}, "Pass a list of graphs"),
        ("a.ttl", {}, "not a path"),
        ([[]], {}, "has no triples"),
        ([[("a", "b")]], {}, "graph 1: triple 1"),
        ([BORN], {"lambda_": 2}, "lambda_"),
        ([BORN], {"lamda": 1}, "lamda: no such setting"),
    ],
)
def test_wrong_arguments_are_explained(model, graphs, settings, message):
    with pytest.raises(graphllada.InputError, match=message):
        model.verbalize(graphs, **settings)


def test_a_text_that_does_not_fit_is_retried_on_a_longer_canvas(model):
    settings = replace(model.model.settings, canvas=CanvasRule(base=2, per_triple=0))
    model.model.prompter.settings = settings
    (result,) = model.verbalize([BORN])
    assert (result.text, result.finished) == ("Ann was born in Oslo.", True)


def test_a_text_that_never_fits_is_marked(model):
    model.model.prompter.settings = replace(model.model.settings, canvas=CanvasRule(base=1, per_triple=0))
    (result,) = model.verbalize([BORN], guard=False)
    assert (result.finished, result.missing, result.checks) == (False, ("Oslo",), ("failed",))
    assert result.problems == ("does not end", "does not mention Oslo")


def test_a_large_graph_is_stated_in_pieces(model):
    model.model.settings = replace(model.model.settings, piece_triples=1)
    facts = [("Ann", "friend", person) for person in PEOPLE[1:]]
    before, result, after = model.verbalize([BORN, facts, BORN], batch_size=1, lists=0)
    assert result.text == " ".join(f"Ann likes {person}." for person in PEOPLE[1:])
    assert all(result.text[span.start : span.end] == span.term for span in result.spans)
    assert before.text == after.text == "Ann was born in Oslo."


def test_a_spelled_triple_that_cannot_fit_is_stated_whole_by_template(backbone):
    model = Verbalizer(random_model(backbone, output="spelled"), DecodingSettings())
    (result,) = model.verbalize([[("Ann", "motto", "word" * 300)]])
    assert (result.text, result.fallback) == (f"The motto of Ann is {'word' * 300}.", True)


def test_a_trace_gives_each_position_its_step_and_confidence(model):
    (piece,) = model.verbalize([BORN], trace=True, order="left-to-right")[0].pieces
    assert [commit.token for commit in piece.trajectory] == ["Ann", " was", " born", " in", "Oslo", ".", "</s>"]
    assert [commit.step for commit in piece.trajectory] == list(range(7))
    assert all(0.5 < commit.confidence <= 1 for commit in piece.trajectory)


def test_only_an_unfamiliar_relation_is_pulled_towards_its_own_words(toy_model):
    model, graphs = graphllada.load(toy_model), [[("Ann", "friend", "Bob")], [("Ann", "lima", "Bob")]]
    assert model.model.relations == {"birth place", "friend", "mayor"}
    free, pulled = (model.verbalize(graphs, literal=bonus, retries=0, guard=False) for bonus in (0, 50))
    assert pulled[0].text == free[0].text == "Ann likes Bob."
    assert "lima" in pulled[1].text and "lima" not in free[1].text
