import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import as_json_lines, toy_corpus

import graphllada
from graphllada import Graph
from graphllada.bulk.preview import default_cutter, preview
from graphllada.graphs.cutting import with_lists
from graphllada.graphs.names import plain_triple
from graphllada.models.name_classes import NameClass
from graphllada.pipeline.jobs import WriteJob
from graphllada.pipeline.reuse.shapes import Shaper, stand_in

GRAPHS = toy_corpus(24, seed=5)
FIVE = ("feeds", "pays", "joins", "follows", "serves")
NAMES = st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=12).filter(
    lambda n: n.lower() not in ("yes", "no", "true", "false")
)


@pytest.fixture(scope="module")
def model(toy_model):
    return graphllada.load(toy_model)


def shape_of(*facts):
    shaper = Shaper(lambda name: NameClass(person=name in ("Ann", "Bob"), the="Alps" in name, plural="Alps" in name))
    return shaper(WriteJob(tuple(with_lists([plain_triple(*fact) for fact in facts], 2)), {}))[0]


@pytest.mark.parametrize(
    ("one", "other", "is_shared"),
    [
        ("Oslo", "Rome", True),
        ("12 kg", "7.5 kg", True),
        ("1815-12-10", "2001-01-02", True),
        ("Oslo", "Alps 4", True),
        ("Oslo", "Bob", False),
        ("Oslo", "Alps", False),
        ("Oslo", "The Hague", False),
        ("Oslo", "oak", False),
        ("12 kg", "12", False),
        ("1", "2", False),
        ("1815", "1815-12-10", False),
        ("true", "false", False),
    ],
)
def test_a_shape_holds_what_the_wording_depends_on(one, other, is_shared):
    assert (shape_of(("Ann", "has", one)) == shape_of(("Ann", "has", other))) == is_shared


def test_a_chain_a_star_and_a_list_are_three_shapes_whose_stand_ins_differ_in_name():
    shapes = [
        shape_of(("Oslo", "feeds", "Rome"), (subject, relation, "Bern"))
        for subject, relation in [("Rome", "pays"), ("Oslo", "pays"), ("Oslo", "feeds")]
    ]
    assert len(set(shapes)) == 3
    assert all(len({node.name for node in nodes}) == len(nodes) for _, nodes in map(stand_in, shapes))


@settings(max_examples=8)
@given(st.permutations(GRAPHS), st.integers(1, 9))
def test_a_text_depends_on_nothing_but_its_graph(toy_model, model, shuffled, batch_size):
    expected = dict(zip(GRAPHS, model.verbalize(GRAPHS, reuse=True), strict=True))
    assert graphllada.load(toy_model).verbalize(shuffled[:6], reuse=True, batch_size=batch_size) == [
        expected[g] for g in shuffled[:6]
    ]


@settings(max_examples=25)
@given(st.lists(NAMES, min_size=6, max_size=6, unique=True))
def test_every_name_is_put_in_exactly(model, names):
    graph = [(names[0], "birth place", names[1]), *((names[0], "friend", name) for name in names[2:])]
    (result,) = model.verbalize([graph], reuse=True, trace=True)
    assert {span.term for span in result.spans} == set(names) and not result.missing
    named = dict(zip(sum(result.terms, ()), sum(result.triples, ()), strict=True))
    assert all(result.text[span.start : span.end] == named[span.term] for span in result.spans)
    assert {commit.term for piece in result.pieces for commit in piece.trajectory or ()} <= {*names, "list", None}


def test_a_dropped_draft_is_written_again_to_the_same_words(toy_model, model, monkeypatch):
    expected = model.verbalize(GRAPHS, reuse=True)
    monkeypatch.setattr("graphllada.pipeline.reuse.drafts.MOST_SHAPES", 1)
    small = graphllada.load(toy_model)
    assert [small.verbalize([graph], reuse=True)[0] for graph in GRAPHS] == expected
    assert len(small.shape_drafts(reuse=True)._kept) == 1


@pytest.mark.parametrize(("least", "flags", "reuses"), [(5, [], True), (5, ["--no-reuse"], False), (10**6, [], False)])
def test_a_large_input_reuses_drafts_and_says_so(run, write, toy_model, monkeypatch, least, flags, reuses):
    monkeypatch.setattr("graphllada.cli.verbalize._LARGE", least)
    path = write("a.jsonl", as_json_lines(GRAPHS[:1] * 10))
    status, out, err = run("verbalize", path, "--model", toy_model, "--to", "jsonl", *flags)
    assert status == 0 and ("90.0% reused a draft" in err) == ("--no-reuse" in err) == reuses
    assert len({json.loads(line)["text"] for line in out.splitlines()}) == 1


@pytest.mark.parametrize(("flags", "pieces"), [([], 2), (["--no-reuse"], 1), (["--piece", "0"], 1)])
def test_under_reuse_a_small_graph_is_cut_too_as_a_dry_run_shows(run, write, toy_model, monkeypatch, flags, pieces):
    monkeypatch.setattr("graphllada.cli.verbalize._LARGE", 5)
    path = write("a.jsonl", json.dumps({"triples": [["Oslo", relation, relation[::-1]] for relation in FIVE]}))
    status, out, _ = run("verbalize", path, "--dry-run", *flags)
    assert status == 0 and out.count("  piece ") == pieces
    record = json.loads(run("verbalize", path, "--model", toy_model, "--to", "jsonl", "--no-guard", *flags)[1])
    assert len(record["pieces"]) == pieces


def test_a_dry_run_expects_less_work_only_where_shapes_repeat():
    def work(relations, **decoding):
        graphs = [Graph(str(n), (plain_triple(f"Town {n}", own, "Oslo"),)) for n, own in enumerate(relations)]
        return preview(graphs, default_cutter(**decoding), len, None).work

    assert work(["feeds"] * 500, reuse=True) < 10
    assert work(["feeds"] * 500) == work([f"feeds{n}" for n in range(500)], reuse=True) == 500
