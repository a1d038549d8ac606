"""The files that a command is given, and those that it writes beside its results."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from graphllada.errors import InputError, writing_to

Named = tuple[str | None, str]


def named(arguments: Sequence[str] | None) -> list[Named]:
    """NAME=VALUE, unless that is itself a path. A name may hold "=", as in "λ=0.5=runs/model"."""
    found: list[Named] = []
    for argument in arguments or ():
        cuts = [-1, *(place for place, character in enumerate(argument) if character == "=")]
        # Unlike Path.exists, it is false for "" and for a name too long to be a file's.
        cut = next((cut for cut in cuts if os.path.exists(argument[cut + 1 :])), cuts[-1])  # noqa: PTH110
        if not argument[cut + 1 :]:
            raise InputError(f"{argument!r}: has no value. Write NAME=VALUE, or the value alone.")
        found.append((argument[: max(cut, 0)] or None, argument[cut + 1 :]))
    return found


def write_file(path: Path, content: bytes) -> None:
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def refuse_clashes(inputs: Sequence[Path], outputs: Sequence[Path | None]) -> None:
    files = [path for path in outputs if path and (path.is_file() or not path.exists())]
    for number, path in enumerate(files):
        if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
            raise InputError(f"{path}: is also an input. Write the output to another file.")
        if path.resolve() in [other.resolve() for other in files[:number]]:
            raise InputError(f"{path}: is named for two outputs. Give each its own file.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot be written: there is no folder {path.parent}. Create it first.")


class SideFile:
    """JSON Lines. It is opened at its first line, so a run that fails before that leaves an earlier file alone."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.path, self._stack = path, stack
        self._file: IO[str] | None = None

    def write(self, **values: object) -> None:
        # Bytes that were not UTF-8 are kept, as escapes.
        line = json.dumps(values, ensure_ascii=False).encode(errors="backslashreplace").decode()
        with writing_to(self.path):
            self._file = self._file or self._stack.enter_context(self.path.open("w", encoding="utf-8"))
            self._file.write(line + "\n")

    def finish(self) -> None:
        """An earlier run's lines must not pass for this one's."""
        if self._file:
            self._file.flush()
        elif self.path.is_file():
            self.path.write_bytes(b"")
