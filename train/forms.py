"""Learns a saved model's forms anew, from these pairs alone. Its other weights stay.

python train/forms.py runs/webnlg data/webnlg
"""

import argparse
from pathlib import Path

from graphllada.files.atomic import write_atomically
from graphllada.graphs.corpus import read_graphs
from graphllada.mentions.choosing import FormChooser
from graphllada.models.storage.config import read_settings
from graphllada.models.storage.saving import forms_file
from graphllada.settings import DataSettings
from graphllada.training.data.examples import build_examples
from graphllada.training.forms import learn_forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("pairs", type=Path)
    arguments = parser.parse_args()
    graphs, (settings, _) = read_graphs(arguments.pairs, split="train"), read_settings(arguments.folder)
    forms = learn_forms(build_examples(graphs, DataSettings(forms=True), settings).aligned, FormChooser())
    write_atomically(arguments.folder, forms_file(forms))


if __name__ == "__main__":
    main()
