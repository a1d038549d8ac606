"""The input formats, and telling which one a file is in."""

import re
from pathlib import Path
from typing import Literal

from graphllada.errors import InputError

Format = Literal[
    "turtle", "ntriples", "nquads", "trig", "rdfxml", "jsonld", "webnlg", "lagrange", "dart", "jsonl", "csv", "tsv"
]

_BY_SUFFIX: dict[str, Format] = {
    ".ttl": "turtle",
    ".nt": "ntriples",
    ".nq": "nquads",
    ".nquads": "nquads",
    ".trig": "trig",
    ".rdf": "rdfxml",
    ".owl": "rdfxml",
    ".jsonld": "jsonld",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
}
_JSON_SIGNS: dict[Format, bytes] = {
    "dart": rb'"tripleset"\s*:',
    "lagrange": rb'"triples"\s*:\s*"',
    "jsonl": rb'"triples"\s*:\s*\[',
    "jsonld": rb'"@(context|id|graph|type)"\s*:',
}
_PIPE_SIGNS = {
    ".xml": rb"<(\?xml|!|rdf:RDF|benchmark)",
    ".json": rb"\{|\[\s*\{",
    ".nq": rb'(\S+ ){2}(\S+|".*"\S*) [<_]\S+ \.\r?\n',
    ".trig": rb"(?i)[#<]|_:|@?(prefix|base)\s",
}
_BLANK = b" \t\r\n\xef\xbb\xbf"


def suffix_of(path: Path) -> str:
    """The suffix in lower case, ignoring a final .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def detect_format(path: Path, head: bytes, pipe: str | None = None) -> Format:
    """`head` is the start of the file. `pipe` is its name, if it came through one and so may have no suffix."""
    suffix = suffix_of(path)
    if pipe and not suffix:
        suffix = next((suffix for suffix, sign in _PIPE_SIGNS.items() if re.match(sign, head.lstrip(_BLANK))), ".csv")
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix == ".xml":
        # Without its zero bytes, UTF-16 shows the same tag.
        return "webnlg" if re.search(rb"<(benchmark|entries)[\s>]", head.replace(b"\0", b"")) else "rdfxml"
    if suffix == ".json":
        signs = {name: re.search(sign, head, re.IGNORECASE) for name, sign in _JSON_SIGNS.items()}
        found = {sign.start(): name for name, sign in signs.items() if sign}
        return found[min(found)] if found else "jsonl"
    known = ", ".join([*_BY_SUFFIX, ".xml", ".json"])
    raise InputError(f"{path}: its suffix names no format. Pass --format, or use one of {known}.")
