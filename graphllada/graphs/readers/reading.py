"""From a path to graphs."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from graphllada.errors import InputError
from graphllada.graphs.readers.files import read_bytes
from graphllada.graphs.readers.formats import Format, detect_format, suffix_of
from graphllada.graphs.readers.rdf import read_rdf
from graphllada.graphs.readers.records import read_dart, read_json_lines, read_lagrange
from graphllada.graphs.readers.tables import read_table
from graphllada.graphs.readers.webnlg import read_webnlg
from graphllada.graphs.triples import Graph, check_graph

log = logging.getLogger(__name__)

_READERS: dict[str, Callable[[bytes, Path], Iterable[Graph]]] = {
    "turtle": partial(read_rdf, syntax="turtle"),
    "ntriples": partial(read_rdf, syntax="nt"),
    "nquads": partial(read_rdf, syntax="nquads"),
    "trig": partial(read_rdf, syntax="trig"),
    "rdfxml": partial(read_rdf, syntax="xml"),
    "jsonld": partial(read_rdf, syntax="json-ld"),
    "webnlg": read_webnlg,
    "lagrange": read_lagrange,
    "dart": read_dart,
    "jsonl": read_json_lines,
    "csv": partial(read_table, separator=","),
    "tsv": partial(read_table, separator="\t"),
}
_SPLITS = ("train", "dev", "test")
# A WebNLG release holds its test entries three times; these two copies are for other tasks.
_OTHER_TASKS = ("semantic-parsing", "without-refs")


def read_graphs(path: str | Path, format: Format | None = None, split: str | None = None) -> list[Graph]:
    """The graphs of a file, or of a folder of WebNLG files. `split` picks a part of a whole release's folder."""
    path = Path(path)
    if format is not None and format not in _READERS:
        raise InputError(f"{format!r} is not a format. Choose one of {', '.join(_READERS)}.")
    if not path.is_dir():
        return _read_file(path, format)
    if split and any((path / name).is_dir() for name in _SPLITS):
        if not (path / split).is_dir():
            raise InputError(f"{path}: has no {split} folder. Name the file or folder to read.")
        path = path / split
        log.info("Reading %s.", path)
    files = _webnlg_files(path)
    if len(files) == 1:
        return _read_file(files[0], format)
    # Entry ids start again in each file.
    return [
        replace(graph, id=f"{file.relative_to(path).as_posix()}#{graph.id}")
        for file in files
        for graph in _read_file(file, format)
    ]


def _webnlg_files(folder: Path) -> list[Path]:
    files = []
    for file in sorted(folder.rglob("*")):
        if any(task in file.name for task in _OTHER_TASKS):
            log.info("%s: skipped, since it repeats the test entries for another task.", file)
        elif suffix_of(file) == ".xml" and not file.name.startswith("."):
            files.append(file)
    if not files:
        raise InputError(
            f"{folder}: has no .xml files. A folder must be a WebNLG release; name other files one by one."
        )
    return files


def _read_file(path: Path, format: Format | None) -> list[Graph]:
    content = read_bytes(path)
    format = format or detect_format(path, content)
    graphs = [check_graph(graph) for graph in _READERS[format](content, path)]
    if not graphs:
        raise InputError(f"{path}: has no facts to state when read as {format}. Check the file, or pass --format.")
    return graphs
