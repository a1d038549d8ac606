"""Fetches LAGRANGE from the addresses that its paper gives, and checks it. With no address, checks a folder.

python data_prep/get_lagrange.py data/lagrange [--url ADDRESS]...
"""

import argparse
import shutil
import tarfile
import zipfile
from pathlib import Path
from urllib.parse import urlparse

from fetching import downloaded, run

from graphllada import InputError
from graphllada.graphs.ledger import Ledger
from graphllada.graphs.readers.records import read_lagrange

PAPER = "https://aclanthology.org/2024.lrec-main.335"
FILES = ("lagrange_train.json", "lagrange_test.json")


def advice(folder: Path) -> str:
    return f"Pass the link in {PAPER} as --url, or put {' and '.join(FILES)} into {folder} yourself."


def fetch(url: str, folder: Path) -> None:
    """The address is that of one of the files, or of a zip or tar archive that holds some."""
    with downloaded(url, folder, advice(folder)) as path:
        name = Path(urlparse(url).path).name
        try:
            if name in FILES:
                path.rename(path.with_name(name))
            elif zipfile.is_zipfile(path):
                shutil.unpack_archive(path, path.parent, "zip")
            else:
                with tarfile.open(path) as archive:
                    archive.extractall(path.parent, filter="data")
        except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
            raise InputError(f"{url}: is neither one of the files nor a whole archive. {advice(folder)}") from error
        folder.mkdir(exist_ok=True)
        for file in [file for name in FILES for file in path.parent.rglob(name) if not (folder / name).exists()]:
            file.replace(folder / file.name)


def check(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: is missing. {advice(path.parent)}")
    graphs = triples = 0
    with path.open("rb") as file:
        for graph in read_lagrange(file, str(path), Ledger()):
            if not graph.texts:
                raise InputError(f'{graph.source}: has no "sentence". Download the file again.')
            graphs, triples = graphs + 1, triples + len(graph.triples)
    if not graphs:
        raise InputError(f"{path}: is empty. Download it again.")
    print(f"{path.name}: {graphs} graphs, {triples} triples")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", action="append", default=[], help="of an archive or of one file; repeatable")
    arguments = parser.parse_args()
    for url in arguments.url:
        fetch(url, arguments.folder)
    for name in FILES:
        check(arguments.folder / name)


if __name__ == "__main__":
    run(main)
