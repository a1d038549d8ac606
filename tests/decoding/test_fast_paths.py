"""Untrained models have no firm answers, so the least error in a fast path would change their tokens."""

from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import pytest
import torch
from toy import plain_denoiser, random_model, toy_corpus, triples

import graphllada
from graphllada.decoding.loop import decode
from graphllada.decoding.scoring import log_likelihoods
from graphllada.models.backbones.kernels import Int8Kernel, has_int8
from graphllada.models.llada.word_families import WordFamilies
from graphllada.models.sequences.layout import FINISHED, Layout
from graphllada.settings import CanvasRule, DecodingSettings

GRAPHS = [
    *(graph.triples for graph in toy_corpus(4, seed=5)),
    triples(*[("A longer name", "friend", n) for n in "BCD"]),
]
SPELLED = {"output": "spelled", "planner": False}
needs_int8 = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs an x86 CPU")


class Plain:
    """One graph, and the whole model over the whole sequence at each step: no cache, merging or padding."""

    def __init__(self, model):
        self.model, self.vocabulary, self.device = model, model.vocabulary, model.device

    def prepare(self, prompts, hidden=False):
        return prompts[0]

    def logits(self, prompt, canvas, chosen, block):
        tokens = canvas[0, : None if self.model.settings.attention == "full" else block.stop].tolist()
        cells = [(token, n, FINISHED if n < block.start else block.start) for n, token in enumerate(tokens)]
        wanted = torch.tensor([[False] * len(prompt.tokens) + chosen[0, : len(tokens)].tolist()])
        return self.model(Layout.stack([prompt.cells() + cells], self.device), wanted, self.model.encode([prompt]))[0]


@pytest.fixture(autouse=True)
def poisoned_memory():
    """Fills what is allocated with NaN, so that reading a part of the cache that was never written shows."""
    torch.use_deterministic_algorithms(True)
    yield
    torch.use_deterministic_algorithms(False)


@pytest.fixture
def untrained(backbone, published):
    def make(family="roberta", **changes):
        model = random_model(published.get(family, backbone), canvas=CanvasRule(1, 3, 0), **changes)
        return model, [model.prompter.prompt(graph) for graph in GRAPHS]

    return make


def decoded(model, prompts, by_row=True, **changes):
    settings = DecodingSettings(**{"block": 3} | changes)
    denoiser = plain_denoiser(model, settings)
    denoiser.by_row = by_row
    return decode(denoiser, prompts, settings)


@pytest.mark.parametrize("path", [{}, {"merge": False, "by_row": False}], ids=["merged", "unmerged, as on a GPU"])
@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("roberta", {}),
        ("roberta", SPELLED),
        ("roberta", {"attention": "full"}),
        ("llada", {}),
        ("llada", SPELLED | {"attention": "full"}),
        ("dream", {"attention": "full"}),
    ],
)
def test_the_cache_merged_lora_and_dropped_rows_give_the_plain_paths_tokens(untrained, family, changes, path):
    model, prompts = untrained(family, **changes)
    for prompt, fast in zip(prompts, decoded(model, prompts, **path), strict=True):
        (plain,) = decode(Plain(model), [prompt], DecodingSettings(block=3))
        assert (fast.tokens, fast.steps) == (plain.tokens, plain.steps)
        assert fast.confidences == pytest.approx(plain.confidences, rel=1e-3)


@pytest.mark.parametrize("positions", [1, 60])
def test_prompts_read_a_few_at_a_time_give_the_plain_paths_tokens(untrained, monkeypatch, positions):
    monkeypatch.setattr("graphllada.models.llada.denoiser._POSITIONS_AT_ONCE", positions)
    model, prompts = untrained()
    assert len({len(prompt.tokens) for prompt in prompts}) > 2
    plain = [decode(Plain(model), [prompt], DecodingSettings(block=3))[0].tokens for prompt in prompts]
    assert [own.tokens for own in decoded(model, prompts)] == plain


def test_neighbours_of_one_length_give_the_plain_paths_tokens_when_a_row_between_them_finishes(untrained):
    model, prompts = untrained()
    cases = zip(permutations(GRAPHS[-1]), (9, 3, 9, 9, 6, 9), strict=True)
    prompts = [prompts[0], *(replace(model.prompter.prompt(order), canvas=canvas) for order, canvas in cases)]
    assert len({len(prompt.tokens) for prompt in prompts[1:]}) == 1
    for prompt, fast in zip(prompts, decoded(model, prompts), strict=True):
        (plain,) = decode(Plain(model), [prompt], DecodingSettings(block=3))
        assert fast.tokens == plain.tokens and fast.confidences == pytest.approx(plain.confidences, rel=1e-3)


def test_scoring_through_the_cache_gives_the_plain_paths_likelihoods(untrained):
    model, prompts = untrained()
    texts = [list(range(40, 40 + prompt.canvas)) for prompt in prompts]
    plain = [log_likelihoods(Plain(model), [p], [text], True)[0] for p, text in zip(prompts, texts, strict=True)]
    assert log_likelihoods(plain_denoiser(model), prompts, texts, True) == pytest.approx(plain, rel=1e-4)


@pytest.mark.parametrize("family", ["roberta", "llada", "dream"])
def test_the_stale_cache_is_exact_in_each_blocks_first_pass_and_only_then(untrained, family):
    model, prompts = untrained(family, attention="full")
    for stale, exact in zip(decoded(model, prompts, block=1, refresh=8), decoded(model, prompts, block=1), strict=True):
        assert stale.tokens == exact.tokens
    stale, exact = (decoded(model, prompts, refresh=refresh)[-1].confidences[:3] for refresh in (8, 1))
    assert stale != exact and stale == pytest.approx(exact, rel=0.5)


def test_a_shortlist_keeps_the_common_words_the_taught_ones_and_each_graphs_own(untrained):
    model, prompts = untrained(**SPELLED)
    model.taught_tokens, size = {99}, model.vocabulary.size
    families = WordFamilies(model.backbone, range(size))
    canvas = torch.full((len(prompts), 1), model.vocabulary.mask)
    with torch.no_grad():
        short, whole = (
            denoiser.logits(denoiser.prepare(prompts), canvas, canvas >= 0, slice(0, 1))
            for denoiser in (model.denoiser(DecodingSettings(shortlist=first)) for first in (30, 0))
        )
    for prompt, own, plain in zip(prompts, short, whole, strict=True):
        related = (token for triple in prompt.triples for token in families.of(triple.relation))
        kept = {*range(30), 99, *prompt.tokens, *related, *model.vocabulary.structural} & {*range(size)}
        assert (own.softmax(0) > 0).nonzero()[:, 0].tolist() == sorted(kept)
        torch.testing.assert_close(own[sorted(kept)], plain[sorted(kept)], atol=1e-4, rtol=1e-4)


def test_a_relations_word_family_has_the_tokens_that_share_a_stem_with_it():
    spelled = [" valves", " value", "valve", " counted", " Valve", " country", " often", " curated", " cure"]
    families = WordFamilies(SimpleNamespace(decode=lambda tokens: spelled[tokens[0]]), range(1, len(spelled)))
    assert {spelled[token] for token in families.of("valve count")} == {"valve", " counted", " country"}
    assert {spelled[token] for token in families.of("curator of")} == {" curated"}


def test_the_shortest_shortlist_still_has_the_words_of_a_saved_models_training(toy_model):
    (result,) = graphllada.load(toy_model).verbalize([[("Ann", "birth place", "Oslo")]], shortlist=1, guard=False)
    assert result.text == "Ann was born in Oslo."


@needs_int8
def test_an_int8_product_is_near_the_float_one_despite_an_outlying_feature():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(96, 256), torch.randn(96), torch.randn(2, 20, 256)
    rows[..., 7] *= 100
    weight[:, 7] /= 30
    exact = rows @ weight.T + bias
    assert (Int8Kernel(weight, bias, rows.abs().amax((0, 1)))(rows) - exact).norm() < 0.03 * exact.norm()


@needs_int8
@pytest.mark.parametrize("attention", ["blocks", "full"])
def test_in_int8_a_text_does_not_depend_on_its_batch(untrained, attention):
    model, prompts = untrained(attention=attention)
    together = decoded(model, prompts, int8=True, shortlist=30)
    assert together != decoded(model, prompts, shortlist=30)
    for prompt, own in zip(prompts, together, strict=True):
        (alone,) = decoded(model, [prompt], int8=True, shortlist=30)
        assert own.tokens == alone.tokens and own.confidences == pytest.approx(alone.confidences, rel=1e-4)


def test_fast_paths_follow_the_weights_and_leave_them_alone(untrained):
    model, prompts = untrained()
    weights = {name: weight.clone() for name, weight in model.state_dict().items()}
    before = decoded(model, prompts, int8=True)
    torch.testing.assert_close(model.state_dict(), weights, atol=0, rtol=0)
    with torch.no_grad():
        for name, weight in model.train().learned().items():
            weight.mul_(-1 if "lora_B" in name else 1)
    assert decoded(model.eval(), prompts, int8=True) != before


def test_a_preset_overrides_the_models_settings_and_a_keyword_overrides_it(toy_model):
    model = graphllada.load(toy_model)
    model.decoding = replace(model.decoding, int8=True, threshold=0.5, seed=7)
    best, changed = model.settings(preset="best"), model.settings(preset="fast", int8=False)
    assert (best.int8, best.shortlist, best.threshold, best.refresh, best.seed) == (False, 0, 0, 1, 7)
    assert (changed.block, changed.int8) == (1, False)
    assert model.verbalize([[("Ann", "friend", "Bob")]], preset="fast")[0].text == "Ann likes Bob."
    with pytest.raises(graphllada.InputError, match="Choose from fast, balanced, best"):
        model.settings(preset="quick")
