"""Fetches WebNLG 3.0 English (CC BY-NC-SA 4.0) into a folder, unless it is there, and checks it.

python data_prep/get_webnlg.py data/webnlg
"""

import argparse
import zipfile
from pathlib import Path

from fetching import downloaded, run

from graphllada import InputError
from graphllada.graphs.corpus import read_graphs

COMMIT = "587fa698bec705efbefe72a235a6019c2b9b8b6c"
URL = f"https://gitlab.com/shimorina/webnlg-dataset/-/archive/{COMMIT}/webnlg-dataset-{COMMIT}.zip"
RELEASE = "release_v3.0/en"
GRAPHS_AND_TEXTS = {"train": (13_211, 35_426), "dev": (1_667, 4_464), "test": (1_779, 5_150)}


def fetch(url: str, folder: Path) -> None:
    advice = f"On a machine with a network, download it and copy its {RELEASE} folder here as {folder}."
    with downloaded(url, folder, advice) as path:
        try:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(path.parent, [name for name in archive.namelist() if f"/{RELEASE}/" in name])
        except zipfile.BadZipFile as error:
            raise InputError(f"{url}: is not a whole zip file. {advice}") from error
        release = next(path.parent.glob(f"*/{RELEASE}"), None)
        if release is None:
            raise InputError(f"{url}: has no {RELEASE} folder. Give the address of the whole repository's archive.")
        release.rename(folder)


def check(folder: Path) -> None:
    for split, expected in GRAPHS_AND_TEXTS.items():
        graphs = read_graphs(folder, split=split)
        found = len(graphs), sum(len(graph.texts) for graph in graphs)
        if found != expected:
            raise InputError(
                f"{folder / split}: has {found[0]} graphs and {found[1]} texts, where the release has {expected[0]} "
                f"and {expected[1]}. Move the folder away and run this again."
            )
        print(f"{split}: {found[0]} graphs, {found[1]} texts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", default=URL, help="another copy of the repository's zip archive")
    arguments = parser.parse_args()
    if not arguments.folder.exists() or not any(arguments.folder.iterdir()):
        fetch(arguments.url, arguments.folder)
    check(arguments.folder)


if __name__ == "__main__":
    run(main)
