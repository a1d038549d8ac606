"""CSV and TSV, a triple per row. Rows form a graph per subject, or per value of an id or graph column."""

import csv
import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from graphllada.errors import InputError
from graphllada.graphs.names import one_line, plain_triple
from graphllada.graphs.readers.files import decode
from graphllada.graphs.triples import Graph, Triple

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]

_SEPARATORS = (",", "\t", ";", "|")
_ROLES = ("subject", "relation", "object")
_COLUMN_NAMES = {
    "subject": ("subject", "subj", "s", "head", "source", "from", "entity", "entity1", "node1"),
    "relation": ("relation", "predicate", "pred", "p", "property", "rel", "relationship", "attribute", "edge", "label"),
    "object": ("object", "obj", "o", "tail", "target", "to", "value", "entity2", "node2"),
    "id": ("graph", "graphid", "g", "id"),
    "text": ("text", "sentence", "reference"),
}
_SAMPLE_ROWS = 50


def read_table(content: bytes, path: Path, separator: str) -> Iterator[Graph]:
    text = decode(content, path)
    rows = list(_rows(text, _best_separator(text, separator, path), path))
    columns, width, body = _layout(rows, path)
    header = [cell.lower() for cell in rows[-len(body) - 1][1]] if len(body) < len(rows) else None
    triples: dict[str, list[Triple]] = defaultdict(list)
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    lines: dict[str, int] = {}
    for line, cells in body:
        if [cell.lower() for cell in cells] == header:  # Two exports joined into one file.
            continue
        if len(cells) > width:
            raise InputError(
                f"{path}:{line}: has {len(cells)} cells where {width} are expected. Put quotes around a value that "
                "holds the separator, or name the columns in a header: subject, relation, object."
            )
        values = {role: cells[column] if column < len(cells) else "" for role, column in columns.items()}
        for role in (*_ROLES, "id"):
            if values.get(role) == "":
                raise InputError(f"{path}:{line}: has no {role}. Fill the cell in, or remove the row.")
        id_ = values.get("id", values["subject"])
        lines.setdefault(id_, line)
        triples[id_].append(plain_triple(*(values[role] for role in _ROLES)))
        texts[id_][one_line(values.get("text", ""))] = None
    for id_, line in lines.items():
        yield Graph(id_, tuple(triples[id_]), tuple(filter(None, texts[id_])), source=f"{path}:{line}")


def _rows(text: str, separator: str, path: Path) -> Iterator[Row]:
    """The rows that hold something, without their trailing empty cells."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 0
    while start < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            # Plain TSV has no quoting, so a cell may start with a quotation mark.
            if separator != "\t" or reader.line_num > start + 1:
                raise InputError(f"{path}:{start + 1}: {error}. Check the quotation marks in this row.") from error
            cells = lines[start].split("\t")
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield start + 1, cells
        start = reader.line_num


def _best_separator(text: str, usual: str, path: Path) -> str:
    def fit(separator: str) -> int:
        rows = 0
        try:
            for _, cells in islice(_rows(text, separator, path), _SAMPLE_ROWS):
                rows += (len(cells) >= len(_ROLES)) + (_SAMPLE_ROWS if _columns(cells) else 0)
        except InputError:
            pass  # If this separator still wins, reading with it reports the fault.
        return rows

    return max((usual, *_SEPARATORS), key=fit)


def _columns(cells: list[str]) -> dict[str, int] | None:
    """The column of each role, if this row is a header. Of two names for a role, the more usual one wins."""
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    columns = {}
    for role, aliases in _COLUMN_NAMES.items():
        if found := [names.index(alias) for alias in aliases if alias in names]:
            columns[role] = found[0]
    return columns if all(role in columns for role in _ROLES) else None


def _layout(rows: list[Row], path: Path) -> tuple[dict[str, int], int, list[Row]]:
    """The column of each role, the table's width, and the rows below any title and header."""
    for number, (line, cells) in enumerate(rows):
        if columns := _columns(cells):
            if number:
                log.info("%s:%d: took this line as the header, and what is above it as a title.", path, line)
            if unused := [cell for column, cell in enumerate(cells) if cell and column not in columns.values()]:
                log.warning("%s:%d: these columns are not used: %s.", path, line, ", ".join(unused))
            return columns, len(cells), rows[number + 1 :]
        if sum(map(bool, cells)) >= len(_ROLES):
            break
    return {role: column for column, role in enumerate(_ROLES)}, len(_ROLES), rows
