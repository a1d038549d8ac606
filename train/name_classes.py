"""Fits the probe that tells persons, plurals and articles from a backbone's embeddings, and ships it.

PYTHONPATH=data_prep python train/name_classes.py default
"""

import argparse
import random

import numpy as np
import torch
from build_corpus import corpus
from composing.files import CORPUS, read_kinds
from composing.names import Name, Names

import graphllada
from graphllada.files.atomic import write_file
from graphllada.models.name_classes import TRAITS, features, probe_file
from graphllada.models.storage.weights import weights_file

_DECAY, _HELD_OUT = 3e-5, 1000


def labelled_names(rng: random.Random) -> list[Name]:
    names = Names(read_kinds(CORPUS / "names.txt"), rng)
    ends = [(e.subjects, e.subject_is_person) for e in corpus()[0]] + [
        (e.objects, e.object_is_person) for e in corpus()[0]
    ]
    for path in sorted(CORPUS.glob("name-classes/*.txt")):
        ends += [(pool, kind.startswith("person")) for kind, pool in read_kinds(path).items()]
    pools = [(pool, person) for pool, person in dict.fromkeys(ends) if isinstance(pool, tuple)]
    drawn = [names.draw((written,), bool(person)) for pool, person in pools for written in pool]
    found = {name.bare: name for name in [*drawn, *(names.draw("person") for _ in range(1500))]}
    return rng.sample(list(found.values()), len(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="A model with that backbone.")
    model, names = graphllada.load(parser.parse_args().model).model, labelled_names(random.Random(0))
    table = model.embeddings.weight.detach().float().numpy()
    inputs = torch.from_numpy(np.stack([features(table, model.prompter.name_tokens(own.bare)) for own in names]))
    targets = torch.tensor([[bool(n.person), n.plural, n.article == "the", n.article in ("a", "an")] for n in names])
    weight, bias = (
        torch.zeros(table.shape[1], 3, len(TRAITS), requires_grad=True),
        torch.zeros(len(TRAITS), requires_grad=True),
    )
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=80, line_search_fn="strong_wolfe")

    def logits(rows: slice) -> torch.Tensor:
        return inputs[rows].flatten(1) @ weight.transpose(0, 1).flatten(end_dim=1) + bias

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        rows = slice(_HELD_OUT, None)
        value = torch.nn.functional.binary_cross_entropy_with_logits(logits(rows), targets[rows].float())
        (value := value + _DECAY * weight.square().sum() / len(TRAITS)).backward()
        return value

    optimizer.step(loss)
    right = ((logits(slice(_HELD_OUT)) > 0) == targets[:_HELD_OUT]).float().mean(0)
    for trait, own, share in zip(TRAITS, right, targets.float().mean(0), strict=True):
        print(f"{trait}: {share:.1%} of {len(names):,} names have it, and {own:.1%} of those held out are told rightly")
    write_file(
        probe_file(model.settings.backbone), weights_file({"weight": weight.flatten(1), "bias": bias}, torch.float32)
    )


if __name__ == "__main__":
    main()
