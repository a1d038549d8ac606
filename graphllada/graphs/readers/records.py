"""The JSON formats, each a record per graph: JSON Lines, LAGRANGE and DART."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import IO, Any

from graphllada.errors import InputError
from graphllada.graphs.ledger import Ledger
from graphllada.graphs.names import WIKIDATA_WORDINGS, one_line, plain_triple
from graphllada.graphs.readers.json_values import read_records
from graphllada.graphs.triples import Graph, Triple, check_graph

_LAGRANGE_TRIPLE = re.compile(r"\s*<S>((?:(?!<P>).)*)<P>(.*?)<O>(.*)", re.DOTALL)
_DART_TABLE = "[TABLECONTEXT]"


def _read(
    to_graph: Callable[[Mapping[str, Any], int, str], Graph], file: IO[bytes], name: str, ledger: Ledger
) -> Iterator[Graph]:
    """A graph's number counts bad records too, so that mending one changes no other's id."""
    bad_before, good = ledger.bad_records, 0
    for source, value, text in read_records(file, name, ledger):
        try:
            if not isinstance(value, dict):
                raise InputError(f'{source}: not a JSON object. Write a graph as {{"triples": [["a", "b", "c"]]}}.')
            record = {key.strip().lower(): item for key, item in value.items()}
            graph = check_graph(to_graph(record, 1 + good + ledger.bad_records - bad_before, source))
        except InputError as error:
            ledger.bad(error, text)
        else:
            good += 1
            yield graph


def _own_graph(record: Mapping[str, Any], number: int, source: str) -> Graph:
    triples = record.get("triples")
    if isinstance(triples, str) and "<S>" in triples:
        return _lagrange_graph(record, number, source)
    id_, category = _scalar(record, "id", source), _scalar(record, "category", source)
    texts, template = _texts(record.get("text"), source), _scalar(record, "template", source) or None
    return Graph(id_ or str(number), to_triples(triples, source), texts, category, source, template)


def _dart_graph(record: Mapping[str, Any], number: int, source: str) -> Graph:
    notes = record.get("annotations", [])
    if not isinstance(notes, list) or not all(isinstance(note, dict) for note in notes):
        raise InputError(f'{source}: "annotations" must be a list of objects, each with a "text".')
    triples = [
        replace(triple, subject=replace(triple.subject, name="table")) if triple.subject.term == _DART_TABLE else triple
        for triple in to_triples(record.get("tripleset"), source, key="tripleset")
    ]
    texts = _texts([note.get("text") for note in notes], source)
    return Graph(str(number), tuple(triples), texts, _scalar(notes[0], "source", source) if notes else "", source)


def to_triples(rows: Any, source: str, key: str = "triples") -> tuple[Triple, ...]:
    """From a list of [subject, relation, object]."""
    if not isinstance(rows, Sequence) or isinstance(rows, str):
        raise InputError(f'{source}: needs "{key}", a list of [subject, relation, object].')
    triples = []
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise InputError(f"{source}: triple {number} is {row!r:.80}. Write it as [subject, relation, object].")
        for role, part in zip(("subject", "relation", "object"), row, strict=True):
            if not isinstance(part, str | int | float) or not str(part).strip():
                raise InputError(f"{source}: the {role} of triple {number} is {part!r:.80}. Give it a name or number.")
        triples.append(plain_triple(*(str(part).lower() if isinstance(part, bool) else str(part) for part in row)))
    return tuple(triples)


def _lagrange_graph(record: Mapping[str, Any], number: int, source: str) -> Graph:
    written = record.get("triples")
    matches = (
        [_LAGRANGE_TRIPLE.fullmatch(part) for part in written.split("<sep>")] if isinstance(written, str) else [None]
    )
    if not all(matches):
        raise InputError(f'{source}: needs "triples" written as "<S>subject<P>relation<O>object", joined by "<sep>".')
    triples = to_triples([match.groups() for match in matches if match], source)
    triples = tuple(replace(t, relation=WIKIDATA_WORDINGS.get(t.relation, t.relation)) for t in triples)
    return Graph(str(number), triples, _texts(record.get("sentence"), source), source=source)


read_json_lines = partial(_read, _own_graph)
read_lagrange = partial(_read, _lagrange_graph)
read_dart = partial(_read, _dart_graph)


def _texts(value: Any, source: str) -> tuple[str, ...]:
    texts = [] if value is None else value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{source}: its text is {value!r:.80}. Give a string, or a list of strings.")
    return tuple(filter(None, map(one_line, texts)))


def _scalar(record: Mapping[str, Any], key: str, source: str) -> str:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise InputError(f'{source}: "{key}" is {value!r:.80}. Give a string or a number.')
    return value or ""
