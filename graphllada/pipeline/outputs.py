"""Writing results as lines of text or of JSON."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphllada.errors import InputError
from graphllada.pipeline.results import Result

_LINES: dict[str, Callable[[Result], str]] = {
    "": lambda result: result.text,
    ".txt": lambda result: result.text,
    ".jsonl": lambda result: json.dumps(result.to_dict(), ensure_ascii=False),
}


@contextmanager
def open_output(path: Path | None) -> Iterator[Callable[[Result], object]]:
    """Gives a function that writes one result. A file that exists is replaced only once all are written."""
    if path is None:
        yield lambda result: print(result.text, file=sys.stdout, flush=True)
        return
    line = _LINES.get(path.suffix.lower())
    if line is None or path.is_dir():
        raise InputError(f"{path}: cannot take the output. Name a file that ends in .txt or .jsonl.")
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # Such as /dev/stdout.
    partial = path if in_place else path.with_name(path.name + ".partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            yield lambda result: file.write(line(result) + "\n")
        if not in_place:
            partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Check the folder and free space.") from error
    finally:
        if not in_place and partial.exists() and not partial.stat().st_size:
            partial.unlink()
