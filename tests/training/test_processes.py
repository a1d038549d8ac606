import json

import pytest
import torch
from launching import launch
from safetensors.torch import load_file
from toy import as_json_lines, toy_corpus

RECIPE = """
[model]
precision = "float32"
lora = { rank = 4, dropout = 0.1 }
encoder = { node_width = 16, relation_width = 8 }
canvas = { base = 2, per_triple = 3 }
[training]
stage1 = { steps = 2, learning_rate = 1e-3 }
stage2 = { steps = 4, learning_rate = 1e-3 }
batch_size = 2
accumulate = 4
dev_graphs = 3
gradient_checkpointing = true
[decoding]
retries = 0
"""


@pytest.mark.parametrize("config", ["ddp.yaml", "fsdp.yaml"])
def test_two_processes_give_the_weights_of_one(run, write, published, tmp_path, config):
    data = write("pairs.jsonl", as_json_lines(toy_corpus(60, seed=0)))
    arguments = ["train", write("r.toml", RECIPE), "--train", data, "--backbone", published["llada"], "-o"]
    assert run(*arguments, tmp_path / "one")[0] == 0
    done = launch(config, *arguments, tmp_path / "two")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Training data:") == 1
    assert f"2 processes, each with {'a shard' if config == 'fsdp.yaml' else 'a copy'} of the backbone" in done.stderr

    for file in ("adapter/adapter_model.safetensors", "graph.safetensors"):
        one, two = (load_file(tmp_path / name / file) for name in ("one", "two"))
        # A key's bias cancels in the softmax. Its gradient is rounding alone, which Adam scales up to whole steps.
        compared = [name for name in one if not name.endswith(("key.bias", "score.2.bias"))]
        torch.testing.assert_close({n: two[n] for n in compared}, {n: one[n] for n in compared}, atol=2e-5, rtol=0)
    one, two = (json.loads((tmp_path / name / "history.json").read_text())["history"][0] for name in ("one", "two"))
    assert (two["loss"], two["texts"]) == (pytest.approx(one["loss"], abs=1e-4), one["texts"])
