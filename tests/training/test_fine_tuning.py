"""What a user who fine-tunes is told, and what the folder holds afterwards."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard
from hypothesis import given
from hypothesis import strategies as st
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from toy import TOWNS, as_json_lines, tiny_recipe, toy_corpus

import graphllada
from graphllada.settings import Recipe, Stage, chosen_values, read_recipe
from graphllada.training.data.splitting import facts_of, split
from graphllada.training.run import continuing_recipe, train

ROOT = Path(__file__).parents[2]
ANN = {"triples": [["Ann", "friend", "Bob"]], "text": "Ann likes Bob."}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_the_data_report_by_hand(run, write, toy_model, tmp_path):
    unfound = {"triples": [["Cyd", "birth place", "Oslo"], ["Cyd", "friend", "Eli"]], "text": "Cyd was born in Oslo."}
    data = write("a.jsonl", lines(ANN, ANN, unfound, {"triples": [["Rome", "mayor", "Fay"]]}))
    dev = write("dev.jsonl", lines(ANN, {"triples": [["Gus", "friend", "Hal"]], "text": "Gus likes Hal."}))
    status, _, err = run("train", "--train", data, "--dev", dev, "--from", toy_model, "-o", tmp_path / "m")
    assert status == 0
    for line in [
        "Training data: 4 graphs, 3 texts, 3 relations.",
        "Triples per graph: 1 to 2, median 1. Words per text: 3 to 5, median 3.",
        "Duplicates: 1 pairs repeat an earlier one.",
        "Overlap: of 2 dev graphs, 1 are in it too, and 1 share a text.",
        "Nodes found in their texts: 85.7%.",
        'Most often not found: "Eli" (1).',
        f"{data}:3: a node is not found in the text: Eli.",
        f"{data}:4: no text.",
        "Learning from 2 pairs.",
    ]:
        assert err.index(line) < err.index("Step 2 of 2")


def test_a_house_style_is_learned_and_shown_before_and_after(run, write, toy_model, tmp_path):
    graphs = [replace(g, texts=(g.texts[0].replace("likes", "leads"),)) for g in toy_corpus(400, seed=5)]
    data = write("a.jsonl", as_json_lines(g for g in graphs if [t.relation for t in g.triples] == ["friend"]))
    arguments = "--from", toy_model, "--epochs", 8, "--track", "tensorboard"
    status, _, err = run("train", "--train", data, *arguments, "-o", tmp_path / "m")
    assert status == 0 and "distinct graphs are held out" in err and "After  100.0" in err
    old, new = ([line for line in err.splitlines() if line.startswith(f"  {word}: ")] for word in ("Before", "After"))
    assert len(old) == 3 and all(" likes " in line for line in old) and all(" leads " in line for line in new)

    record = json.loads((tmp_path / "m/history.json").read_text())
    events = EventAccumulator(str(tmp_path / "m/logs/graphllada")).Reload()
    losses = [event.value for event in events.Scalars("train/loss")]
    assert sum(losses) / len(losses) == pytest.approx(record["history"][0]["loss"])
    assert [event.value for event in events.Scalars("dev/bleu")] == pytest.approx([record["before"]["bleu"], 100])
    assert "to 100.0" in (tmp_path / "m/README.md").read_text()


@given(st.integers(0, 1000), st.integers(1, 60))
def test_held_out_graphs_are_never_trained_on_and_no_text_is_lost(seed, count):
    graphs = toy_corpus(count, seed)
    graphs += [replace(graph, triples=graph.triples[::-1], texts=("Another text.",)) for graph in graphs[::2]]
    kept, dev = split(graphs, [], Recipe())
    assert len(dev) == len(set(map(facts_of, graphs))) // 10
    assert set(map(facts_of, kept)).isdisjoint(map(facts_of, dev))
    assert sorted(text for graph in kept + dev for text in graph.texts) == sorted(graph.texts[0] for graph in graphs)


def test_a_licence_is_inherited_down_the_line(run, pairs, toy_model, tmp_path):
    source = shutil.copytree(toy_model, tmp_path / "source")
    config = json.loads((source / "graphllada.json").read_text())
    config["model"]["licence"] = "cc-by-nc-sa-4.0"
    (source / "graphllada.json").write_text(json.dumps(config))
    for name in ("child", "grandchild"):
        status, _, err = run("train", "--train", pairs, "--from", source, "--epochs", 0.1, "-o", tmp_path / name)
        source = tmp_path / name
        card = ModelCard.load(source / "README.md")
        assert status == 0 and "non-commercial" in err and "non-commercial" in card.text
        assert card.data.license == "cc-by-nc-sa-4.0" and str(tmp_path.parent) not in card.content


def test_the_recipe_for_ones_own_data_inherits_no_licence(run, backbone, tmp_path):
    short = (ROOT / "train/own-data.toml").read_text().replace("steps = 20,", "steps = 1,")
    short += "[decoding]\nretries = 0\n"
    (tmp_path / "r.toml").write_text(short)
    arguments = "--train", ROOT / "examples/trails/pairs.jsonl", "--backbone", backbone, "--epochs", 0.2
    status, _, err = run("train", tmp_path / "r.toml", *arguments, "-o", tmp_path / "m")
    assert status == 0 and "Nodes found in their texts: 100.0%" in err and "non-commercial" not in err
    assert ModelCard.load(tmp_path / "m/README.md").data.license is None


@pytest.mark.parametrize("held", ["graphllada.json", "config.json", "README.md", "checkpoint.safetensors"])
def test_only_overwrite_replaces_what_a_folder_holds(run, write, pairs, toy_model, held):
    path = write(f"m/{held}", "mine")
    arguments = "train", "--train", pairs, "--from", toy_model, "--epochs", 0.1, "-o", path.parent
    status, _, err = run(*arguments)
    assert (status, list(path.parent.iterdir()), path.read_text()) == (2, [path], "mine") and "--overwrite" in err
    assert run(*arguments, "--overwrite")[0] == 0
    with pytest.raises(graphllada.InputError, match="overwrite=True"):
        graphllada.load(path.parent).save(path.parent)


def test_gradient_checkpointing_computes_layers_again_and_changes_no_weight(backbone, tmp_path):
    weights, calls = {}, {True: [], False: []}
    for on in (True, False):

        def count(module, _inputs, on=on):
            if type(module).__name__ == "RobertaIntermediate":
                calls[on].append(module)

        with torch.nn.modules.module.register_module_forward_pre_hook(count):
            recipe = tiny_recipe(backbone, 1, 2, gradient_checkpointing=on)
            weights[on] = train(recipe, toy_corpus(20, seed=0), tmp_path / str(on)).model.learned()
    assert len(calls[True]) == 2 * len(calls[False])
    torch.testing.assert_close(weights[True], weights[False])


def test_a_recipe_changes_only_the_keys_that_it_gives(write, toy_model):
    path = write("r.toml", "decoding.order = 'random'\ntraining.stage2 = { steps = 7 }")
    alone, continuing = read_recipe(path), read_recipe(path, continuing_recipe(toy_model))
    assert (alone.decoding.order, alone.decoding.block, alone.training.stage1.steps) == ("random", 4, 50)
    assert (continuing.decoding.block, continuing.training.stage1.steps, continuing.training.stage2.steps) == (1, 0, 7)


def test_only_chosen_values_identify_a_run(write):
    recipe = read_recipe(write("r.toml", "[training]\nbatch_size = 3\naccumulate = 2"))
    assert chosen_values(recipe) == {"training": {"batch_size": 3}}


@pytest.mark.parametrize("path", sorted((ROOT / "train").glob("*.toml")), ids=lambda path: path.name)
def test_every_committed_recipe_is_valid(path):
    assert read_recipe(path) != Recipe()


@pytest.fixture(scope="module")
def in_capitals(toy_model, tmp_path_factory):
    """A model whose house style writes towns in capitals."""
    folder, towns = tmp_path_factory.mktemp("capitals"), re.compile("|".join(TOWNS))
    graphs = [g for g in toy_corpus(200, seed=5) if g.triples[0].object.name in TOWNS and len(g.triples) == 1]
    graphs = [replace(g, texts=(towns.sub(lambda town: town[0].upper(), g.texts[0]),)) for g in graphs]
    graphs += [g for g in toy_corpus(60, seed=6) if [t.relation for t in g.triples] == ["friend"]]
    recipe = continuing_recipe(toy_model)
    training = replace(recipe.training, stage2=Stage(steps=1, learning_rate=1e-6), dev_share=0)
    train(replace(recipe, training=training), graphs, folder, start_from=toy_model)
    return folder


@pytest.mark.parametrize("reuse", [False, True])
def test_forms_are_saved_and_traceable_and_can_be_turned_off(in_capitals, reuse):
    model, graph = graphllada.load(in_capitals), [("Ann", "birth place", "Lima"), ("Ann", "friend", "Bob")]
    [plain], [result] = (model.verbalize([graph], int8=False, reuse=reuse, forms=on) for on in (False, True))
    assert "Lima" in plain.text and result.text == plain.text.replace("Lima", "LIMA") and not result.missing
    assert {result.text[span.start : span.end] for span in result.spans if span.term == "Lima"} == {"LIMA"}


def test_a_revised_value_gets_its_own_form(in_capitals):
    model, friend = graphllada.load(in_capitals), ("Ann", "friend", "Bob")
    earlier = model.verbalize([[("Ann", "birth place", "Lima"), friend]], int8=False)
    [revised] = model.revise(earlier, [[("Ann", "birth place", "Oslo"), friend]], int8=False)
    assert revised.text == "Ann was born in OSLO. Ann likes Bob."


def test_forms_say_so_where_a_model_has_none(toy_model, caplog):
    graphllada.load(toy_model).verbalize([[("Ann", "friend", "Bob")]], forms=True, dates="learned")
    assert caplog.text.count("has no effect: this model learned no forms") == 2


def test_a_recipe_may_restrict_a_licence_and_never_lift_that(run, write, pairs, toy_model, tmp_path):
    source = toy_model
    for name, licence in ("bound", "cc-by-nc-sa-4.0"), ("freed", "mit"):
        recipe = write(f"{name}.toml", f'model.licence = "{licence}"')
        status, _, err = run(
            "train", recipe, "--train", pairs, "--from", source, "--epochs", 0.1, "-o", tmp_path / name
        )
        source = tmp_path / name
        assert status == 0 and ModelCard.load(source / "README.md").data.license == "cc-by-nc-sa-4.0"
        assert ("The recipe's licence is not used" in err) == (name == "freed") and "[model]" not in err
