"""A GPU gives what the CPU gives. `pytest --gpu` runs these."""

import shutil
from dataclasses import replace

import pytest
import torch
from toy import tiny_recipe, toy_corpus

import graphllada
from graphllada.models.backbones.loading import load_backbone
from graphllada.settings import MaskingSettings, TracformerSettings
from graphllada.training.run import train

GRAPHS = toy_corpus(40, seed=7)


def texts(folder, device, **decoding):
    model = graphllada.load(folder, device=device)
    assert model.model.device.type == device
    return [result.text for result in model.verbalize(GRAPHS, **decoding)]


def test_the_gpu_is_the_default_and_training_on_it_learns(toy_model):
    assert graphllada.load(toy_model).model.device.type == "cuda"
    written = texts(toy_model, "cuda", guard=False)
    assert sum(text == graph.texts[0] for text, graph in zip(written, GRAPHS, strict=True)) >= 36


@pytest.mark.parametrize(
    "decoding",
    [
        {},
        {"preset": "fast", "int8": False},
        {"block": 0, "lambda_": 0.1},
        {"order": "random", "block": 2, "temperature": 0.5},
        {"guidance": 0.5, "shortlist": 50},
        {"template": "{} was born in {}."},
    ],
    ids=str,
)
def test_decoding_gives_the_cpus_texts(toy_model, decoding):
    assert texts(toy_model, "cuda", **decoding) == texts(toy_model, "cpu", **decoding)


def test_scores_are_the_cpus(toy_model):
    gpu, cpu = (graphllada.load(toy_model, device=device).score(GRAPHS) for device in ("cuda", "cpu"))
    assert [s.log_likelihood for s in gpu] == pytest.approx([s.log_likelihood for s in cpu], abs=1e-2)


def test_mixed_precision_and_workers_learn_the_toy_corpus(backbone, tmp_path):
    model = train(tiny_recipe(backbone, 20, 400, mixed_precision=True, workers=1), toy_corpus(2000, seed=0), tmp_path)
    written = [result.text for result in model.verbalize(GRAPHS, guard=False)]
    assert sum(text == graph.texts[0] for text, graph in zip(written, GRAPHS, strict=True)) >= 36


def test_a_run_resumes(backbone, tmp_path):
    recipe, graphs = tiny_recipe(backbone, 2, 6, checkpoint_every=4), toy_corpus(40, seed=0)

    def keep(progress, _):
        if progress.step == 4:
            shutil.copytree(tmp_path / "whole", tmp_path / "stopped")

    whole = train(recipe, graphs, tmp_path / "whole", observe=keep).model.learned()
    resumed = train(recipe, graphs, tmp_path / "stopped", resume=True).model.learned()
    adapters = [name for name in whole if "lora_" in name]
    torch.testing.assert_close([resumed[n] for n in adapters], [whole[n] for n in adapters], atol=1e-3, rtol=0)


@pytest.mark.parametrize("family", ["llada", "dream"])
def test_a_published_layout_gives_the_cpus_logits(published, family):
    def logits(device):
        backbone = load_backbone(published[family], "float32", device)
        tokens = torch.arange(10, device=device)[None]
        attends, chosen = torch.ones(1, 1, 10, 10, dtype=torch.bool, device=device), tokens >= 0
        return backbone.run(backbone.embeddings(tokens), tokens, attends, chosen, None).logits.cpu()

    torch.testing.assert_close(logits("cuda"), logits("cpu"), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("family", ["llada", "dream"])
def test_a_published_layout_trains_in_bfloat16(published, family, tmp_path):
    model = {"output": "spelled", "attention": "full", "planner": False, "precision": "bfloat16"}
    recipe = tiny_recipe(published[family], 5, 55, model, gradient_checkpointing=True, dev_every=20)
    losses = []
    train(recipe, toy_corpus(40, seed=0), tmp_path, observe=lambda progress, _: losses.append(progress.history))
    assert losses[-1][-1]["loss"] < losses[-1][0]["loss"]
    assert len(texts(tmp_path, "cuda", preset="fast", block=4, retries=0)) == len(GRAPHS)


@pytest.mark.parametrize("generation", ["ac", "car"])
def test_a_tracformer_gives_the_cpus_texts(backbone, tmp_path, generation):
    own = TracformerSettings(generation, width=32, layers=3, vocabulary=300)
    recipe = replace(tiny_recipe(backbone, 0, 150, {"tracformer": own}), masking=MaskingSettings())
    train(recipe, toy_corpus(400, seed=0), tmp_path)
    assert texts(tmp_path, "cuda", guard=False) == texts(tmp_path, "cpu", guard=False)
