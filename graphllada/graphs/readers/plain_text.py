"""Plain text, a line for each text, which a Tracformer can learn from without graphs."""

from pathlib import Path

from graphllada.errors import InputError
from graphllada.graphs.names import one_line
from graphllada.graphs.readers.files import read_text
from graphllada.graphs.triples import Graph


def read_plain_text(path: Path) -> list[Graph]:
    lines = enumerate(map(one_line, read_text(path).split("\n")), 1)
    if not (texts := [Graph(str(number), (), (line,), source=f"{path}:{number}") for number, line in lines if line]):
        raise InputError(f"{path}: the file is empty. Give it a text on each line.")
    return texts
