"""Training in eight bits and on a sample of the vocabulary, against the plain loss."""

from dataclasses import replace

import pytest
import torch
from toy import random_model, tiny_recipe, toy_corpus

from graphllada.models.llada.int8_training import trains_in_int8
from graphllada.settings import TrainingSettings
from graphllada.training.data.batches import Batches
from graphllada.training.data.examples import build_examples


def losses(backbone, count=1, **settings):
    """Each with its gradient."""
    model, recipe = random_model(backbone), tiny_recipe(backbone, 1, 1)
    rows = Batches(build_examples(toy_corpus(8, seed=0), recipe.data, recipe.model).kept, model, recipe)[0]
    computing = model.prepare_to_train(replace(TrainingSettings(), **settings), lambda: model.loss(rows))
    weights = [weight for name, weight in model.learned().items() if "lora" in name]
    for _ in range(count):
        with computing():
            loss = model.loss(rows)
        yield loss.item(), torch.cat([own.flatten() for own in torch.autograd.grad(loss, weights)])


@pytest.mark.skipif(not trains_in_int8(torch.device("cpu")), reason="needs a CPU with AVX2")
def test_eight_bits_give_nearly_the_same_gradient(backbone):
    with torch.compiler.set_stance("force_eager"):  # Compiling takes longer than all the other tests of this file.
        ((exact, gradient),), ((rounded, own),) = losses(backbone), losses(backbone, int8=True)
    assert rounded == pytest.approx(exact, rel=0.01) and not torch.equal(gradient, own)
    assert (gradient - own).norm() < 0.05 * gradient.norm()


def test_a_sampled_softmax_estimates_the_whole_one(backbone):
    ((exact, _),), ((whole, _),) = losses(backbone), losses(backbone, sampled_softmax=10_000)
    sampled = [loss for loss, _ in losses(backbone, 20, sampled_softmax=160)]
    assert whole == pytest.approx(exact) and len(set(sampled)) > 1
    assert sum(sampled) / 20 == pytest.approx(exact, rel=0.03)
