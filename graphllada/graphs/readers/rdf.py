"""The RDF syntaxes, parsed by rdflib into quads in the file's order."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.parsers import expat

import rdflib
from rdflib.plugins.stores.memory import Memory

from graphllada.errors import InputError, first_line
from graphllada.graphs.rdf_graphs import Quad, group_quads
from graphllada.graphs.readers.files import decode
from graphllada.graphs.triples import Graph

_DEFAULT_GRAPH = rdflib.URIRef("urn:x-rdflib:default")
_SYNTAX_NAMES = {"nt": "N-Triples", "nquads": "N-Quads", "xml": "RDF/XML", "json-ld": "JSON-LD", "trig": "TriG"}


class _Recorder(Memory):
    """A store that only lists what it is given, since rdflib's own forget the order."""

    def __init__(self) -> None:
        super().__init__()
        self.quads: list[Quad] = []

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, object_ = triple
        graph = None if context.identifier == _DEFAULT_GRAPH else context.identifier
        self.quads.append((subject, predicate, object_, graph))


def read_rdf(content: bytes, path: Path, syntax: str) -> list[Graph]:
    data = content if syntax == "xml" else decode(content, path)
    try:
        if syntax == "xml":
            _refuse_external_entities(content, path)
        if syntax == "json-ld":
            _refuse_remote_contexts(json.loads(data), path)
        quads = _parse(data, syntax, path)
    except InputError:
        raise
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply to parse. Convert it to N-Triples, which is flat.") from error
    except Exception as error:  # rdflib's parsers raise many kinds, down to IndexError at a sudden end.
        line = _line_of(error, data, syntax, path)
        raise InputError(
            f"{path}{f':{line}' if line else ''}: not valid {_SYNTAX_NAMES.get(syntax, 'Turtle')}: {_cause(error)}. "
            "Correct it, or pass --format if it is in another format."
        ) from error
    return group_quads(quads, str(path))


def _parse(data: str | bytes, syntax: str, path: Path) -> list[Quad]:
    store = _Recorder()
    with _literals_as_written():
        rdflib.Graph(store, _DEFAULT_GRAPH).parse(data=data, format=syntax, publicID=path.resolve().as_uri())
    return store.quads


@contextmanager
def _literals_as_written() -> Iterator[None]:
    """rdflib would rewrite values, and log a traceback for each that does not suit its datatype."""
    logger = logging.getLogger("rdflib.term")
    before = rdflib.NORMALIZE_LITERALS, logger.disabled
    rdflib.NORMALIZE_LITERALS, logger.disabled = False, True
    try:
        yield
    finally:
        rdflib.NORMALIZE_LITERALS, logger.disabled = before


def _refuse_external_entities(content: bytes, path: Path) -> None:
    def declared(name: str, _parameter: bool, value: str | None, *_location: str | None) -> None:
        if value is None:
            raise InputError(
                f"{path}:{parser.CurrentLineNumber}: the entity {name} lies outside the file, and is never fetched. "
                "Write its text into the file."
            )

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = declared
    parser.Parse(content, True)


def _refuse_remote_contexts(document: Any, path: Path) -> None:
    pending = [(document, False)]
    while pending:
        value, names_context = pending.pop()
        if isinstance(value, str) and names_context:
            raise InputError(
                f"{path}: its context {value:.200} lies outside the file, and is never fetched. Put the context's "
                'JSON in place of that address, such as {"@vocab": "https://schema.org/"}.'
            )
        if isinstance(value, list):
            pending += [(item, names_context) for item in value]
        elif isinstance(value, dict):
            pending += [(item, key in ("@context", "@import")) for key, item in value.items()]


def _cause(error: Exception) -> str:
    if isinstance(error, IndexError):
        return "it ends in the middle of a statement"
    explained = re.search(r"Bad syntax \((.*)\) at \^", str(error))
    return explained[1] if explained else re.sub(r"^\S+:\d+:\d+: ", "", first_line(error))


def _line_of(error: Exception, data: str | bytes, syntax: str, path: Path) -> int | None:
    if isinstance(data, str) and syntax in ("nt", "nquads"):
        return _first_bad_line(data.split("\n"), syntax, path)
    if line := getattr(error, "lineno", None):
        return line
    if isinstance(data, str) and isinstance(error, IndexError):
        return data.rstrip().count("\n") + 1
    # The Turtle parser's own count runs ahead whenever it backtracks; its offset into the text is right.
    if isinstance(data, str) and isinstance(offset := getattr(error, "_i", None), int):
        return data[:offset].count("\n") + 1 if offset >= 0 else data.rstrip().count("\n") + 1
    position = re.search(r":(\d+):\d+: ", str(error))
    return int(position[1]) if position else None


def _first_bad_line(lines: list[str], syntax: str, path: Path) -> int:
    """The line-based parsers give no line number, so find it by halving."""
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            _parse("\n".join(lines[low:middle]) + "\n", syntax, path)
            low = middle
        except Exception:
            high = middle
    return low + 1
