import json

import pytest
from toy import as_json_lines, toy_corpus

import graphllada

RECIPE = """
[model.tracformer]
objective = "{objective}"
width = 32
layers = 3
keys = 5
heads = 2
dropout = 0
[model]
{model}
[masking]
blanks = 0.3
given = 0.5
[training]
batch_size = 16
accumulate = 1
stage2 = {{ steps = {steps}, learning_rate = 8e-3 }}
dev_graphs = 20
"""
GRAPH = "encoder = { node_width = 16, relation_width = 16, heads = 2, layers = 1 }"
PLAIN = 'graph_encoder = false\nplanner = false\noutput = "spelled"'
BORN = [("Zed", "birth place", "Łódź")]


@pytest.fixture
def train(run, write, tmp_path):
    def train_with(data, model, objective, steps):
        recipe = write("r.toml", RECIPE.format(model=model, objective=objective, steps=steps))
        status, _, err = run("train", recipe, "--train", data, "-o", tmp_path / "m")
        assert status == 0, err
        return graphllada.load(tmp_path / "m"), err

    return train_with


def test_it_learns_graphs_under_both_objectives(train, run, write, tmp_path):
    model, _ = train(write("pairs.jsonl", as_json_lines(toy_corpus(600, seed=0))), GRAPH, "both", 200)
    for settings in ({"generation": "car"}, {"generation": "ac", "block": 2}):
        assert model.verbalize([BORN], guard=False, **settings)[0].text == "Zed was born in Łódź."
        assert model.verbalize([BORN], template="{:2} born {}.", **settings)[0].text == "Zed was born in Łódź."
    texts = ["Zed was born in Łódź.", "Zed likes Łódź."]
    scored = write("s.jsonl", json.dumps({"triples": BORN, "text": texts, "template": "Zed {}."}))
    for generation, kind in ("car", "exact"), ("ac", "lower bound"):
        out = run("score", scored, "--model", tmp_path / "m", "--generation", generation)[1]
        right, wrong = map(json.loads, out.splitlines())
        assert (right["kind"], right["tokens"]) == (kind, 5) and 0 > right["log_likelihood"] > wrong[
            "log_likelihood"
        ] + 1


@pytest.mark.parametrize("objective", ["car", "ac"])
def test_it_learns_plain_text(train, run, write, tmp_path, objective):
    meals = ("drinks tea", "eats pie", "drinks ale", "eats jam")
    lines = [f"{name} {meal} daily." for name in ("Ann", "Bob", "Cyd") for meal in meals]
    model, err = train(write("texts.txt", "\n".join(lines * 20)), PLAIN, objective, 120)
    assert "Dev perplexity went from" in err
    # Only what follows the blank tells which word it is.
    assert model.fill(["Bob {:1} jam daily.", "Bob {:1} tea daily."]) == [
        "Bob eats jam daily.",
        "Bob drinks tea daily.",
    ]
    good, bad = model.score([], ["Ann drinks tea daily.", "Ann eats tea daily."], template="Ann {:1} tea daily.")
    assert good.log_likelihood > bad.log_likelihood + 2
    assert "reads no graph" in run("verbalize", write("a.csv", "a,b,c"), "--model", tmp_path / "m")[2]
    with pytest.raises(graphllada.InputError, match="alone"):
        model.fill(["{}"], generation={"car": "ac", "ac": "car"}[objective])


def test_a_model_of_graphs_refuses_plain_text(run, write, backbone, tmp_path):
    status, _, err = run("train", "--train", write("t.txt", "Hello."), "--backbone", backbone, "-o", tmp_path / "m")
    assert status == 2 and "t.txt:1: is plain text" in err
