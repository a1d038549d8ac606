"""Against the outputs of LLaDA's own model code and sampler, on a tiny checkpoint in the published layout."""

import json
import shutil

import pytest
import torch
from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from graphllada.decoding.loop import decode
from graphllada.models.backbones.loading import load_backbone
from graphllada.models.denoiser import GraphDenoiser
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.prompts import Prompt
from graphllada.settings import DecodingSettings, ModelSettings


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "golden/llada/expected.json").read_text())


@pytest.fixture(scope="module")
def llada(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("llada")
    for path in (data / "golden/llada").iterdir():
        shutil.copyfile(path, folder / path.name)
    # The checkpoint comes without a tokenizer, and its prompts are ids.
    words = Tokenizer(models.WordLevel({str(number): number for number in range(64)}, unk_token="0"))
    PreTrainedTokenizerFast(tokenizer_object=words).save_pretrained(folder)
    settings = ModelSettings(output="spelled", graph_encoder=False, planner=False, attention="full")
    return GraphLLaDA(load_backbone(folder), settings)


def test_logits_match_the_reference_model(llada, expected):
    tokens = torch.tensor(expected["input_ids"])
    everywhere = torch.ones_like(tokens, dtype=torch.bool)
    positions, attends = torch.arange(14).expand(2, -1), torch.ones(2, 1, 14, 14, dtype=torch.bool)
    _, logits = llada.backbone.run(llada.backbone.embeddings(tokens), positions, attends, everywhere, None)
    torch.testing.assert_close(logits, torch.tensor(expected["logits"]).flatten(0, 1), atol=1e-4, rtol=0)


@pytest.mark.parametrize("number", range(4))
def test_the_reference_sampler_is_reproduced_alone_and_in_a_padded_batch(llada, expected, number):
    sample = expected["samples"][number]
    prompt = Prompt((), tuple(sample["prompt"]), (), sample["gen_length"])
    settings = DecodingSettings(
        steps=sample["steps"], block=sample["block_length"], guidance=sample.get("cfg_scale", 0)
    )
    longer = Prompt((), tuple(range(1, 20)), (), 23)
    assert decode(GraphDenoiser(llada), [prompt], settings)[0].tokens == sample["output"]
    assert decode(GraphDenoiser(llada), [longer, prompt], settings)[1].tokens == sample["output"]
