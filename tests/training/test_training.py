import json
import multiprocessing
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file
from toy import tiny_recipe, toy_corpus
from transformers import AutoModelForMaskedLM

import graphllada
from graphllada.models.devices import has_bfloat16
from graphllada.settings import DataSettings, MaskingSettings, Stage
from graphllada.training import learner
from graphllada.training.checkpoints import Checkpoint
from graphllada.training.run import continuing_recipe, train
from graphllada.training.schedule import Schedule

TRAIN, DEV = toy_corpus(200, seed=0), toy_corpus(4, seed=1)


class Killed(Exception):
    pass


def kill_at(step):
    def observe(progress, schedule):
        if progress.step == step:
            raise Killed

    return observe


def stored(folder):
    return {path.name: load_file(path) for path in folder.rglob("*.safetensors")}


def history(folder):
    return json.loads((folder / "history.json").read_text())


def test_both_stages_learn_the_toy_corpus(toy_model):
    graphs = toy_corpus(40, seed=9)
    results = graphllada.load(toy_model).verbalize(graphs, coverage=False)
    assert [result.text for result in results] == [graph.texts[0] for graph in graphs]


@pytest.mark.parametrize("graph_encoder", [True, False])
def test_the_papers_spelled_models_learn_too(backbone, tmp_path, graph_encoder):
    graphs = [graph for graph in TRAIN if len(graph.triples) == 1 and len(graph.texts[0]) < 17][:4]
    paper = {"output": "spelled", "planner": False, "attention": "full", "graph_encoder": graph_encoder}
    train(tiny_recipe(backbone, 10, 250, model=paper, batch_size=16), graphs, tmp_path)
    results = graphllada.load(tmp_path).verbalize(graphs, block=0)
    assert [result.text for result in results] == [graph.texts[0] for graph in graphs]


def test_stage_one_leaves_the_backbone_unchanged_and_stage_two_does_not(backbone, tmp_path):
    tokens = torch.tensor([[0, 40, 3, 77, 2]])
    original = AutoModelForMaskedLM.from_pretrained(backbone)(tokens).logits
    short, longer, both = (
        train(tiny_recipe(backbone, *steps), TRAIN, tmp_path / str(steps)).model for steps in [(1, 0), (5, 0), (5, 3)]
    )
    everything = torch.ones(1, 1, 5, 5, dtype=torch.bool)
    assert torch.equal(longer.backbone.network(tokens, attention_mask=everything).logits, original)
    assert not torch.equal(short.graph.projector[0].weight, longer.graph.projector[0].weight)
    assert not torch.allclose(both.backbone.network(tokens, attention_mask=everything).logits, original, atol=1e-3)


@pytest.mark.parametrize("killed_at", [1, 3, 9])
def test_a_resumed_run_equals_an_unbroken_one(backbone, tmp_path, killed_at):
    recipe = tiny_recipe(backbone, 4, 8, checkpoint_every=2, dev_every=6, accumulate=2, batch_size=4)
    recipe = replace(recipe, data=DataSettings(reword_relations=0.5, types=0.2, booleans=0.2, hide_names=0.2))
    recipe = replace(recipe, masking=MaskingSettings(whole_canvas=0.2, blanks=0.2, hide_prompt=0.2))
    train(recipe, TRAIN[:30], tmp_path / "unbroken", dev=DEV[:1])
    with pytest.raises(Killed):
        train(recipe, TRAIN[:30], tmp_path / "broken", dev=DEV[:1], observe=kill_at(killed_at))
    steps = []
    train(recipe, TRAIN[:30], tmp_path / "broken", dev=DEV[:1], resume=True, observe=lambda p, _: steps.append(p.step))
    assert steps == list(range(killed_at, 13))
    torch.testing.assert_close(stored(tmp_path / "broken"), stored(tmp_path / "unbroken"), atol=0, rtol=0)


def test_fine_tuning_that_began_in_format_1_resumes_with_that_formats_defaults(toy_model, tmp_path):
    now = continuing_recipe(toy_model)
    now = replace(now, training=replace(now.training, stage2=Stage(steps=4), checkpoint_every=1, dev_share=0))
    then = replace(now, data=replace(now.data, forms=False), decoding=replace(now.decoding, dates="day-month-year"))
    with pytest.raises(Killed):
        train(then, TRAIN[:30], tmp_path, start_from=toy_model, observe=kill_at(1))
    replace(Checkpoint.read(tmp_path), version=1).write(tmp_path)
    with pytest.raises(Killed):
        train(now, TRAIN[:30], tmp_path, start_from=toy_model, resume=True, observe=kill_at(3))
    model = train(now, TRAIN[:30], tmp_path, start_from=toy_model, resume=True)
    assert history(tmp_path)["best_step"] == 4 and model.decoding == then.decoding


def test_workers_change_no_weight(backbone, tmp_path):
    def weights(workers):
        recipe = tiny_recipe(backbone, 2, 68, batch_size=1, workers=workers)
        return train(recipe, toy_corpus(20, seed=0), tmp_path / str(workers)).model.learned()

    torch.testing.assert_close(weights(2), weights(0), atol=0, rtol=0)
    assert not multiprocessing.active_children()


@pytest.mark.skipif(not has_bfloat16(torch.device("cpu")), reason="needs a CPU with bfloat16")
def test_mixed_precision_on_a_cpu_gives_nearly_the_same_loss(backbone, tmp_path):
    def loss(mixed):
        train(tiny_recipe(backbone, 2, 4, mixed_precision=mixed), toy_corpus(8, seed=0), tmp_path / str(mixed))
        return json.loads((tmp_path / str(mixed) / "history.json").read_bytes())["history"][-1]["loss"]

    mixed, plain = loss(True), loss(False)
    assert mixed != plain and mixed == pytest.approx(plain, rel=0.02)


def test_the_best_checkpoint_is_kept(backbone, tmp_path, monkeypatch):
    scores = iter([0, 10, 30, 20])  # The first is from before training.
    real_score = learner.score
    monkeypatch.setattr(learner, "score", lambda *pair: replace(real_score(*pair), bleu=next(scores), chrf=0))
    snapshots = {}

    def snapshot(progress, schedule):
        snapshots[progress.step] = load_file(tmp_path / "checkpoint.safetensors")[
            "weights/graph.node_tokens.filler"
        ].clone()

    train(tiny_recipe(backbone, 0, 3, dev_every=1), TRAIN, tmp_path, dev=DEV[:1], observe=snapshot)
    kept = graphllada.load(tmp_path).model.graph.node_tokens.filler
    assert history(tmp_path)["best_step"] == 2
    assert torch.equal(kept, snapshots[2]) and not torch.equal(kept, snapshots[3])


def test_a_spent_time_budget_ends_the_run_with_a_model(backbone, tmp_path):
    train(tiny_recipe(backbone, 1000, 1000, minutes=1e-9), TRAIN, tmp_path)
    assert history(tmp_path)["best_step"] == 1
    assert graphllada.load(tmp_path).model.settings.backbone == str(backbone)


def test_learning_rates_by_hand(backbone):
    schedule = Schedule.of(tiny_recipe(backbone, 10, 100, warmup=0.09, minutes=10), examples=1)
    rates = [schedule.learning_rate(step, seconds) for step, seconds in [(5, 0), (10, 0), (60, 0), (60, 570)]]
    assert rates == pytest.approx([5e-3 / 2, 4e-3 / 10, 4e-3 / 2, 4e-3 / 4])


def test_a_folder_is_never_overwritten_or_resumed_with_other_data(backbone, tmp_path):
    recipe = tiny_recipe(backbone, 1, 1)
    train(recipe, TRAIN, tmp_path)
    with pytest.raises(graphllada.InputError, match="already holds a model"):
        train(recipe, TRAIN, tmp_path)
    with pytest.raises(graphllada.InputError, match="another recipe or other data"):
        train(recipe, TRAIN[1:], tmp_path, resume=True)


def test_a_setting_that_spelled_output_cannot_honour_is_refused(backbone, tmp_path):
    recipe = replace(tiny_recipe(backbone, 1, 1, model={"output": "spelled"}), data=DataSettings(pronouns="remove"))
    with pytest.raises(graphllada.InputError, match='need output = "nodes"'):
        train(recipe, TRAIN, tmp_path)


def test_a_loss_that_is_not_finite_stops_the_run(backbone, tmp_path):
    recipe = tiny_recipe(backbone, 0, 20)
    recipe = replace(recipe, training=replace(recipe.training, stage2=Stage(steps=20, learning_rate=1e30)))
    with pytest.raises(graphllada.InputError, match="the loss became nan"):
        train(recipe, TRAIN, tmp_path)


def test_pairs_that_cannot_be_used_are_listed(backbone, tmp_path):
    long = replace(TRAIN[0], texts=("word " * 300,), source="a.jsonl:7")
    train(tiny_recipe(backbone, 1, 0), [TRAIN[1], long, replace(TRAIN[2], texts=(), source="a.jsonl:9")], tmp_path)
    records = map(json.loads, (tmp_path / "left-out.jsonl").read_text().splitlines())
    assert {record["source"]: record["reason"] for record in records} == {
        "a.jsonl:7": "too long for the backbone",
        "a.jsonl:9": "no text",
    }
