"""A database on disk for what may not fit in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from graphllada.errors import InputError

_CACHE_KIB = 64 << 10


def scratch_database() -> sqlite3.Connection:
    """SQLite keeps a database with no name in memory until it outgrows its cache, and leaves no file after a kill."""
    database = sqlite3.connect("", isolation_level=None)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{_CACHE_KIB}; BEGIN")
    return database


@contextmanager
def spilling() -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        raise InputError(
            f"the input cannot be kept in the folder for temporary files: {error}. Set TMPDIR to one with more room."
        ) from error
