"""Trains the checker on the cases that data_prep/build_checker_cases.py writes. Run it again to resume.

python train/checker.py data/checker -o runs/checker
"""

import argparse
import json
import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

import graphllada
from graphllada.files.atomic import write_atomically
from graphllada.models.backbones.kernels import standing_in
from graphllada.models.checker.disguise import disguised, sure_mentions
from graphllada.models.checker.network import VERDICTS, CheckerNetwork, Question
from graphllada.models.checker.storage import WEIGHTS, CheckerConfig, checker_files
from graphllada.models.devices import usable_device
from graphllada.models.llada.int8_training import int8_kernels, trains_in_int8
from graphllada.models.sequences.padding import padded
from graphllada.models.storage.hub import locate
from graphllada.models.storage.weights import weights_file

_UNLABELLED = -1
_UNDISGUISED = 0.08
_TOKENS_PER_STEP, _POOL = 1100, 2048
_WARMUP = 0.03


@dataclass(frozen=True)
class Example:
    question: Question
    verdicts: list[int]
    additions: list[int]


def examples(network: CheckerNetwork, cases: Sequence[tuple[Any, Any]], rng: random.Random) -> Iterator[Example]:
    """Some names stay as they are, as those do that a text paraphrases."""
    for graph, labels in cases:
        text, mentions = graph.texts[0], sure_mentions(graph.triples, graph.texts[0])
        kept = {node for node in dict.fromkeys(own.node for own in mentions) if rng.random() < _UNDISGUISED}
        hidden = [own for own in mentions if own.node not in kept]
        question = next(network.questions(disguised(text, [(0, len(text))], hidden, graph.triples, rng.randrange(99))))
        additions = [_addition(labels, *span) for span in question.spans]
        yield Example(question, [VERDICTS.index(own) for own in labels["verdicts"]], additions)


def _addition(labels: Any, start: int, end: int) -> int:
    added, unlabelled = (any(a < end and start < b for a, b in labels[key]) for key in ("added", "unlabelled"))
    return 1 if added else _UNLABELLED if unlabelled else 0


def read_cases(path: Path) -> list[tuple[Any, Any]]:
    pairs = zip(graphllada.read(path), map(json.loads, path.read_bytes().splitlines()), strict=True)
    return [(graph, labels) for graph, labels in pairs if len(graph.triples) == len(labels["verdicts"])]


def batches(network: CheckerNetwork, cases: Sequence[tuple[Any, Any]], seed: int) -> Iterator[list[Example]]:
    """Without end. Each has examples of like length."""
    rng = random.Random(seed)
    while True:
        shuffled = rng.sample(cases, len(cases))
        for start in range(0, len(shuffled), _POOL):
            pool: list[list[Example]] = [[]]
            for example in sorted(examples(network, shuffled[start : start + _POOL], rng), key=_length):
                if pool[-1] and (len(pool[-1]) + 1) * _length(example) > _TOKENS_PER_STEP:
                    pool.append([])
                pool[-1].append(example)
            yield from rng.sample(pool, len(pool))


def _length(example: Example) -> int:
    return len(example.question.tokens)


def loss_of(network: CheckerNetwork, batch: Sequence[Example]) -> Tensor:
    verdicts, additions = network([example.question for example in batch])
    labels = padded([example.additions for example in batch], _UNLABELLED, additions.device)
    additions, known = additions[:, : labels.size(1)], labels != _UNLABELLED
    targets = labels.new_tensor([verdict for example in batch for verdict in example.verdicts])
    added = binary_cross_entropy_with_logits(additions[known], labels[known].float(), reduction="sum")
    return (cross_entropy(verdicts, targets, reduction="sum", label_smoothing=0.02) + 0.4 * added) / len(targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--backbone", help="Another RoBERTa than the shipped checker's.")
    parser.add_argument("--from", dest="start", type=Path, help="A checker's folder to continue from.")
    parser.add_argument("--keep", type=float, default=0.0, help="The share of that one's weights in the result.")
    parser.add_argument("--seed", type=int, default=0, help="Of the order of the cases.")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--learning-rate", type=float, default=8e-4)
    arguments = parser.parse_args()
    config = CheckerConfig(arguments.backbone, None) if arguments.backbone else CheckerConfig()
    torch.manual_seed(0)
    device, checkpoint = usable_device(), arguments.output / "checkpoint.safetensors"
    network = CheckerNetwork(locate(config.backbone, config.revision), config.rank, device)
    if arguments.keep and not arguments.start:
        parser.error("--keep has no effect without --from")
    first, earlier = 0, load_file(arguments.start / WEIGHTS) if arguments.start else {}
    network.load_state_dict(earlier, strict=False)
    if checkpoint.exists():  # The optimizer's moments start afresh.
        saved = load_file(checkpoint)
        first = int(saved.pop("step"))
        network.load_state_dict(saved, strict=False)
    weights = network.learned()
    waiting = batches(network, read_cases(arguments.cases / "train.jsonl"), arguments.seed + first)
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    kernels = int8_kernels(network, lambda: loss_of(network, next(waiting))) if trains_in_int8(device) else {}
    started, losses = time.monotonic(), []
    for step in range(first + 1, arguments.steps + 1):
        with standing_in(kernels):
            loss = loss_of(network, next(waiting))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        rising, falling = (step - first) / (_WARMUP * arguments.steps), math.cos(math.pi * step / arguments.steps / 2)
        optimizer.param_groups[0]["lr"] = arguments.learning_rate * min(rising, falling**2)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step == arguments.steps:
            for name in earlier:
                weights[name].data.lerp_(earlier[name].to(weights[name]), arguments.keep)
        if step % 100 == 0 or step == arguments.steps:
            state = weights_file({**weights, "step": torch.tensor(step)}, torch.float32)
            write_atomically(arguments.output, checker_files(network, config) | {checkpoint.name: state})
            print(f"Step {step}: loss {sum(losses[-100:]) / 100:.3f}, {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
