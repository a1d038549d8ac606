"""Every setting takes effect or says why not, and new parts can be registered from outside."""

import json
import logging
import shutil
from dataclasses import replace

import pytest
import torch
from toy import random_model, tiny_recipe, toy_corpus

import graphllada
from graphllada import InputError
from graphllada.graphs.names import plain_triple
from graphllada.graphs.readers.formats import Reader
from graphllada.models.backbones.masked_lm import load_masked_lm
from graphllada.models.llada.model import GraphLLaDA
from graphllada.models.storage.shipped import SHIPPED
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.registries import BACKBONES, FAMILIES, ORDERS, READERS
from graphllada.settings import DecodingSettings
from graphllada.training.run import continuing_recipe, train

BORN = [("Ann", "birth place", "Oslo")]


@pytest.fixture(autouse=True)
def own_registries(monkeypatch):
    for registry in BACKBONES, FAMILIES, ORDERS, READERS:
        monkeypatch.setattr(registry, "_entries", dict(registry._entries))


@pytest.fixture
def model(toy_model):
    return graphllada.load(toy_model)


def steps_of(model, **settings):
    (result,) = model.verbalize([BORN], trace=True, guard=False, retries=0, coverage=False, **settings)
    return [commit.step for commit in result.pieces[0].trajectory]


def test_an_order_from_outside_is_followed_in_blocks_that_it_widens(backbone):
    ORDERS.register("right-to-left", lambda proposals: proposals.index / 1000)
    model = Verbalizer(random_model(backbone), DecodingSettings(block=1))
    assert steps_of(model)[:4] == [0, 1, 2, 3]
    assert steps_of(model, order="right-to-left")[:8] == [3, 2, 1, 0, 7, 6, 5, 4]
    assert model.settings(lambda_=0.5).block == 4 and model.settings(lambda_=0.5, block=2).block == 2
    with pytest.raises(InputError, match=r"no order 'sideways'.*right-to-left"):
        model.settings(order="sideways")


def test_a_backbone_from_outside_is_loaded_by_its_model_type(backbone, tmp_path):
    folder = shutil.copytree(backbone, tmp_path / "ours")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "ours"}))
    with pytest.raises(InputError, match="cannot be used as a backbone"):
        graphllada.load(folder)

    def load_ours(weights):
        loaded = load_masked_lm(replace(weights, folder=backbone))
        loaded.opening = [*loaded.opening, *loaded.encode("Hal")]
        return loaded

    BACKBONES.register("ours", load_ours)
    model = graphllada.load(folder)
    prompt = model.model.prompter.prompt([plain_triple(*BORN[0])])
    assert model.model.backbone.decode(prompt.tokens[1:]).startswith("Hal Ann")
    assert "Oslo" in model.verbalize([BORN], retries=0, steps=1)[0].text


def test_a_family_from_outside_is_trained_saved_and_loaded(backbone, tmp_path):
    class Doubled(GraphLLaDA):
        def weight_files(self, dtype):
            return super().weight_files(dtype) | {"doubled.txt": b"2"}

    FAMILIES.register("doubled", Doubled)
    train(tiny_recipe(backbone, 1, 1, model={"family": "doubled"}), toy_corpus(8, seed=0), tmp_path)
    assert (tmp_path / "doubled.txt").exists() and type(graphllada.load(tmp_path).model) is Doubled


def test_a_reader_from_outside_is_chosen_by_its_suffix(write):
    def read_arrows(file, name, ledger):
        for number, line in enumerate(file.read().decode().splitlines(), 1):
            yield graphllada.Graph(str(number), (plain_triple(*line.split(" > ")),))

    READERS.register("arrows", Reader(read_arrows, (".arrows",)))
    (graph,) = graphllada.read(write("a.arrows", "Ann > birthPlace > Oslo"))
    assert [triple.names for triple in graph.triples] == BORN


@pytest.mark.parametrize(
    ("settings", "idle"),
    [
        ({"lambda_": 0.5, "block": 1}, ["lambda"]),
        ({"lambda_": 0.5}, []),
        ({"lambda_": 0.5, "order": "random", "seed": 1}, ["lambda"]),
        ({"steps": 3, "threshold": 0.5}, ["steps", "threshold"]),
        ({"seed": 1}, ["seed"]),
        ({"refresh": 2}, ["refresh"]),
        ({"draft_floor": 0.5}, ["draft_floor"]),
        ({"length_reward": 0.2}, ["length_reward"]),
        ({"drafts": 2, "draft_floor": 0.5, "length_reward": 0.2}, []),
        ({"verifier": "other"}, ["verifier"]),
        ({"strict_rdf": True}, ["strict_rdf"]),
    ],
)
def test_a_setting_that_cannot_take_effect_says_so_once(model, caplog, settings, idle):
    with caplog.at_level(logging.WARNING):
        model.prepare(**settings)
        model.prepare(**settings)
    assert [message.partition(" has no effect: ")[0] for message in caplog.messages] == idle


def test_checks_and_rewriting_have_switches_of_their_own(model):
    graph = [[*BORN, ("Ann", "shoe size", "Bob")]]
    checks = [
        model.verbalize(graph, **settings)[0].checks
        for settings in ({}, {"check_relations": True}, {"check_relations": True, "rewrite": False})
    ]
    assert checks == [("found", "found"), ("found", "template"), ("template", "template")]


def test_a_repair_is_recorded_and_can_be_turned_off(model):
    graph = [[("ann", "birth place", "Oslo"), ("svc_7", "friend", "Bob")]]
    (on,), (off,) = (model.verbalize(graph, repairs=["capital"], repair=switch) for switch in (True, False))
    assert (on.text, off.text) == ("Ann was born in Oslo. svc_7 likes Bob.", "ann was born in Oslo. svc_7 likes Bob.")
    assert [piece.repairs for piece in on.pieces] == [("capital",), ()] and not off.pieces[0].repairs
    assert graphllada.Result.from_json(json.dumps(on.to_dict()), "") == on
    with pytest.raises(InputError, match="there is no 'capitol'"):
        model.verbalize(graph, repairs=["capitol"])


def test_dates_take_the_style_asked_for_except_in_a_templates_own_words(model):
    graph = [[("Ann", "birth place", "1815-12-10")]]
    (result,) = model.verbalize(graph, dates="month-day-year")
    assert [result.text[span.start : span.end] for span in result.spans] == ["Ann", "December 10, 1815"]
    (fixed,) = model.verbalize(graph, dates="iso", template="{:1} was born in 10 December 1815.")
    assert fixed.text == "Ann was born in 10 December 1815."


def test_a_model_is_named_by_a_string_wherever_a_folder_will_do(toy_model, backbone, tmp_path, monkeypatch):
    monkeypatch.setitem(SHIPPED, "default", toy_model)
    recipe = continuing_recipe("default")
    assert recipe == continuing_recipe(str(toy_model)) == continuing_recipe(toy_model)
    recipe = replace(recipe, training=tiny_recipe(backbone, 0, 1).training)
    tuned = train(recipe, toy_corpus(8, seed=0), tmp_path, start_from="default")
    assert torch.equal(tuned.model.embeddings.weight, graphllada.load().model.embeddings.weight)
    with pytest.raises(InputError, match="5 is no model's name"):
        graphllada.load(5)
