"""Opening input files, gzipped or not."""

import gzip
import zlib
from pathlib import Path

from graphllada.errors import InputError, first_line

MAX_FILE_BYTES = 1 << 30
"""Files are read whole, so this bounds memory. It applies after unzipping."""


def read_bytes(path: Path) -> bytes:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    content = bytearray()
    try:
        with opener(path, "rb") as file:
            while chunk := file.read(1 << 20):
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split the file.")
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or first_line(error)
        raise InputError(f"{path}: cannot be read: {cause}. Check the path and that the file is whole.") from error
    if not content.strip():
        raise InputError(f"{path}: the file is empty. Check that it was saved or downloaded whole.")
    return bytes(content)


def decode(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from error
