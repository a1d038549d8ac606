"""Copies a trained model into the package as its default, in half precision. It still computes in float32.

python train/ship.py runs/default
"""

import argparse
from pathlib import Path

import torch

from graphllada.models.atomic import write_atomically
from graphllada.models.provenance import provenance_file, trained_on
from graphllada.models.saving import load_model, model_files
from graphllada.pipeline.shipped import DEFAULT_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    files = model_files(*load_model(folder), torch.float16)
    write_atomically(DEFAULT_MODEL, provenance_file(trained_on(folder)) | files)


if __name__ == "__main__":
    main()
