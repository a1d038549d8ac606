"""A system's texts in a file, a line for each graph."""

import json
from pathlib import Path

from graphllada.errors import InputError
from graphllada.graphs.readers.files import read_text
from graphllada.graphs.readers.formats import suffix_of


def read_predictions(path: Path, expected: int) -> list[str]:
    """Plain text, or the JSON Lines that `verbalize` writes. An empty line is an empty prediction."""
    lines = read_text(path).removesuffix("\n").split("\n")
    while len(lines) > expected and not lines[-1].strip():
        lines.pop()
    if len(lines) != expected:
        raise InputError(f"{path}: has {len(lines)} lines, and the data has {expected} graphs. Give a line per graph.")
    if suffix_of(path) != ".jsonl":
        return [line.strip() for line in lines]
    return [_text_of(line, f"{path}:{number}") for number, line in enumerate(lines, 1)]


def _text_of(line: str, source: str) -> str:
    try:
        return json.loads(line)["text"].strip()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f'{source}: not a JSON object with a "text" string. Correct that line.') from error
