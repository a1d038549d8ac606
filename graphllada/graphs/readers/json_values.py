"""The records of a JSON file, whether they come a line each, spread over lines, or in one array."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from graphllada.errors import InputError
from graphllada.graphs.ledger import Ledger
from graphllada.graphs.readers.files import MAX_RECORD, as_text, check_decoded, lines_of, too_large

# Numbers stay as they were written: 1.50 and 007 are not ours to round.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str)
_NOT_SPACE = re.compile(r"\S|\Z")
_HEAD = 1 << 16


class Record(NamedTuple):
    source: str
    value: Any
    text: str


def read_records(file: IO[bytes], name: str, ledger: Ledger) -> Iterator[Record]:
    is_array = file.read(_HEAD).decode("utf-8-sig", "ignore").lstrip().startswith("[")
    file.seek(0)
    return _elements(as_text(file), name, ledger) if is_array else _sequence(as_text(file), name, ledger)


def _sequence(file: IO[str], name: str, ledger: Ledger) -> Iterator[Record]:
    for line, text in _stretches(file, name):
        start = 0
        while (following := _skip_space(text, start)) < len(text):
            line, start = line + text.count("\n", start, following), following
            try:
                value, end = _decode(text, start, name, line)
                check_decoded(text[start:end], name, line)
            except InputError as error:
                ledger.bad(error, text[start:])
                break
            yield Record(f"{name}:{line}", value, text[start:end])
            line, start = line + text.count("\n", start, end), end


def _stretches(file: IO[str], name: str) -> Iterator[tuple[int, str]]:
    """The lines of each record, told by their look so that one broken record cannot swallow the next."""
    lines: list[str] = []
    first = size = 0
    for number, line in enumerate(lines_of(file, name), 1):
        # A record over several lines has not closed yet, and goes on with anything but a brace in the margin.
        if lines and (line.startswith("{") or (len(lines) == 1 and not lines[0].rstrip().endswith(("{", "[", ",")))):
            yield first, "".join(lines)
            lines, size = [], 0
        first, size = first if lines else number, size + len(line)
        lines.append(line)
        if size > MAX_RECORD:
            raise too_large(f"{name}:{first}")
    yield first, "".join(lines)


def _elements(file: IO[str], name: str, ledger: Ledger) -> Iterator[Record]:
    text, position, line, number, expected = "", 0, 1, 0, "["
    while True:
        # With a whole record's room in view, a failure to decode is a true fault.
        if len(text) - position < MAX_RECORD and (more := file.read(2 * MAX_RECORD)):
            text, position = text[position:] + more, 0
        start = _skip_space(text, position)
        line += text.count("\n", position, start)
        mark = text[start : start + 1]
        if start - position > _HEAD:
            position = start
        elif not mark and expected == "[":
            return
        elif mark and mark in expected:
            position, expected = start + 1, {"[": "]", ",": "", "]": "["}[mark]
        elif expected in ("", "]"):
            number += 1
            value, position = _decode(text, start, name, line)
            if position - start > MAX_RECORD:
                raise too_large(f"{name}:{line}")
            try:
                check_decoded(text[start:position], name, line)
                yield Record(f"{name}:{line}, record {number}", value, text[start:position])
            except InputError as error:
                ledger.bad(error, text[start:position])
            line, expected = line + text.count("\n", start, position), ",]"
        else:
            wanted = "a comma or ]" if expected == ",]" else "nothing more after the array"
            raise InputError(f"{name}:{line}: not valid JSON: expected {wanted}. Correct it there.")


def _decode(text: str, start: int, name: str, line: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        check_decoded(text[start : error.pos + 1], name, line)
        if len(text) - start >= MAX_RECORD and (error.pos - start >= MAX_RECORD or "Unterminated" in error.msg):
            raise too_large(f"{name}:{line}") from error
        seen = line + text[start : error.pos].rstrip().count("\n")
        where = f" (seen at line {seen})" if seen != line else f" at column {error.colno}" * (error.colno > 1)
        raise InputError(f"{name}:{line}: not valid JSON: {error.msg}{where}. Correct it there.") from error
    except RecursionError as error:
        raise InputError(f"{name}:{line}: nested too deeply. A record needs only three levels.") from error


def _skip_space(text: str, start: int) -> int:
    return _NOT_SPACE.search(text, start).start()  # type: ignore[union-attr]
