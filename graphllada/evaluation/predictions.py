"""A system's texts in a file, a line for each graph."""

import json
from pathlib import Path

from graphllada.errors import InputError
from graphllada.graphs.readers.files import read_text
from graphllada.graphs.readers.formats import suffix_of


def read_predictions(path: Path, expected: int) -> list[str]:
    """Plain text, in which an empty line is an empty prediction, or the JSON Lines that `verbalize` writes."""
    content = read_text(path)
    lines = [line.strip() for line in content.removesuffix("\n").split("\n")] if content else []
    if suffix_of(path) == ".jsonl":
        lines = [_text_of(line, f"{path}:{number}") for number, line in enumerate(lines, 1) if line]
    else:
        while len(lines) > expected and not lines[-1]:
            lines.pop()
    if len(lines) != expected:
        raise InputError(f"{path}: has {len(lines)} lines, and the data has {expected} graphs. Give a line per graph.")
    return lines


def _text_of(line: str, source: str) -> str:
    try:
        return json.loads(line)["text"].strip()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f'{source}: not a JSON object with a "text" string. Correct that line.') from error
