"""Copies a trained model into the package as its default, in half precision. It still computes in float32.

python train/ship.py runs/default [--latest]
"""

import argparse
from pathlib import Path

import torch

from graphllada.models.saving import load_model, save_model
from graphllada.pipeline.loading import DEFAULT_MODEL
from graphllada.training.checkpoints import Checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--latest", action="store_true", help="take a stopped run's last weights, not its best scored")
    arguments = parser.parse_args()
    model, decoding = load_model(arguments.folder)
    if arguments.latest:
        checkpoint = Checkpoint.read(arguments.folder)
        model.load_state_dict(model.state_dict() | checkpoint.weights)
        print(f"Shipping step {checkpoint.progress.step}.")
    save_model(model, decoding, DEFAULT_MODEL, torch.float16)


if __name__ == "__main__":
    main()
