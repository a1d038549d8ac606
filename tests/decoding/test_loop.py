"""The loop on a scripted model, whose right answers can be worked out by hand."""

from collections import Counter

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from graphllada.decoding.constraints import Coverage
from graphllada.decoding.loop import decode
from graphllada.models.sequences.prompts import Prompt
from graphllada.models.sequences.vocabulary import Vocabulary
from graphllada.settings import DecodingSettings

A, B, C, STOP, END, MASK, FILLER, NODE, OTHER_NODE = range(9)
VOCABULARY = Vocabulary(size=6, mask=MASK, ends=(END,), full_stops=(STOP,))


class Scripted:
    """Each position has fixed probabilities. What they leave over is spread on the other tokens."""

    vocabulary, device = VOCABULARY, torch.device("cpu")

    def __init__(self, script):
        self.table = torch.tensor(
            [[given.get(token, (1 - sum(given.values())) / (9 - len(given))) for token in range(9)] for given in script]
        ).log()

    def prepare(self, prompts, hidden=False):
        return None

    def logits(self, state, canvas, chosen, block):
        return self.table[chosen.nonzero()[:, 1]]


def run(script, required=None, **settings):
    prompts = [Prompt((), (1,), (), len(script), required or ())]
    constraints = [Coverage(prompts, VOCABULARY, lambda token: token in (A, B, C))] if required else []
    return decode(Scripted(script), prompts, DecodingSettings(**settings), constraints)[0]


SENTENCE = [{A: 0.6}, {B: 0.8}, {C: 0.7}, {STOP: 0.9}, {END: 0.95}]


def test_lambda_one_is_plain_confidence_decoding():
    decoded = run(SENTENCE, lambda_=1)
    assert decoded.tokens == [A, B, C, STOP, END]
    assert decoded.steps == [4, 2, 3, 1, 0]
    assert decoded.confidences == pytest.approx([0.6, 0.8, 0.7, 0.9, 0.95])


@pytest.mark.parametrize(("lambda_", "steps"), [(0.8, [4, 0, 3, 2, 1]), (0.5, [2, 0, 1, 4, 3])])
def test_a_smaller_lambda_delays_structural_tokens_and_changes_none(lambda_, steps):
    decoded = run(SENTENCE, lambda_=lambda_)
    assert (decoded.tokens, decoded.steps) == ([A, B, C, STOP, END], steps)
    assert decoded.confidences == pytest.approx([0.6, 0.8, 0.7, 0.9, 0.95])


@given(
    st.lists(st.tuples(st.sampled_from([A, B, STOP]), st.integers(300, 999)), min_size=1, unique_by=lambda x: x[1]),
    st.sampled_from([1, 0.7071, 0.1]),
)
def test_positions_are_committed_in_the_order_of_the_papers_formula(positions, lambda_):
    scaled = [p * (lambda_ if token == STOP else 1) for token, p in positions]
    decoded = run([{token: p / 1000} for token, p in positions], lambda_=lambda_)
    assert decoded.steps == [sum(other > own for other in scaled) for own in scaled]


def test_left_to_right_and_blocks():
    assert run(SENTENCE, order="left-to-right").steps == [0, 1, 2, 3, 4]
    assert run(SENTENCE, block=2).steps == [1, 0, 3, 2, 4]


@pytest.mark.parametrize(("lambda_", "steps"), [(1, [2, 0, 1, 0, 0]), (0.5, [2, 0, 1, 3, 3])])
def test_a_threshold_commits_all_that_is_sure_enough_after_lambda(lambda_, steps):
    assert run(SENTENCE, threshold=0.75, lambda_=lambda_).steps == steps


@given(st.integers(1, 30), st.sampled_from([0.5, 0.1]))
def test_under_a_threshold_the_end_tokens_that_fill_a_canvas_take_one_step(padding, lambda_):
    script = [{A: 0.9}, {B: 0.6}, {STOP: 0.65}, {END: 0.8}, *[{END: 0.99}] * padding]
    assert run(script, threshold=0.75, lambda_=lambda_).steps == [0, 1, 3, 2]


@given(st.integers(1, 20), st.integers(1, 25))
def test_the_first_steps_take_the_remainder(length, steps):
    commits = Counter(run([{A: 0.5}] * length, steps=steps).steps)
    assert [commits[step] for step in range(steps)] == [length // steps + (s < length % steps) for s in range(steps)]


def test_a_random_order_follows_its_seed():
    first, again, other = (run([{A: 0.5}] * 12, order="random", seed=seed).steps for seed in (1, 1, 2))
    assert first == again != other
    assert sorted(first) == list(range(12))


def test_temperature_samples_from_the_sharpened_distribution():
    tokens = Counter(run([{A: 0.75, B: 0.25}] * 3000, temperature=0.5, steps=1).tokens)
    assert tokens.keys() == {A, B}
    assert tokens[A] / 3000 == pytest.approx(0.75**2 / (0.75**2 + 0.25**2), abs=0.02)


def test_the_mask_is_never_written_and_a_full_canvas_is_reported():
    decoded = run([{MASK: 0.9, B: 0.05}])
    assert (decoded.tokens, decoded.ended) == ([B], False)


@pytest.mark.parametrize(
    "settings", [{}, {"steps": 1}, {"order": "left-to-right"}, {"order": "random"}, {"block": 2}, {"threshold": 0.5}]
)
def test_coverage_keeps_the_text_from_ending_before_every_node(settings):
    script = [{NODE: 0.6}, {A: 0.6}, {END: 0.9, OTHER_NODE: 0.05}, {END: 0.99}]
    assert run(script, **settings).tokens == [NODE, A, END]
    assert run(script, (NODE, OTHER_NODE), **settings).tokens == [NODE, A, OTHER_NODE, END]


def test_an_end_token_cannot_cut_a_node_off():
    script = [{A: 0.6}, {END: 0.5, B: 0.3}, {NODE: 0.9}, {END: 0.6}]
    assert run(script, (NODE,)).tokens == [A, B, NODE, END]


def test_a_bare_name_does_not_satisfy_coverage():
    opening = [{NODE: 0.9}, {A: 0.9}, {STOP: 0.9}, {OTHER_NODE: 0.9}]
    ending = [{STOP: 0.9}, {END: 0.8, C: 0.1}]
    assert not run(opening + ending, (NODE, OTHER_NODE)).ended
    assert run([*opening, {B: 0.9}, *ending], (NODE, OTHER_NODE)).ended
