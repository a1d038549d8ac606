"""WebNLG's XML: an <entry> per graph, with <mtriple> facts and <lex> references."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from graphllada.errors import InputError
from graphllada.graphs.names import kind_of, name_relation, one_line, split_words
from graphllada.graphs.triples import Graph, Kind, Node, Triple, nodes_of
from graphllada.graphs.values import write_date, write_number

_BRACKETED = re.compile(r"(.+?) ?\(([^()]+)\)")
_UNITS = {"kilometrePerSeconds": "kilometres per second", "degreeCelsius": "degrees Celsius"}


def read_webnlg(content: bytes, path: Path) -> Iterator[Graph]:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        line = getattr(error, "position", (1,))[0]
        raise InputError(f"{path}:{line}: not well-formed XML: {error}. Correct it there.") from error
    for number, entry in enumerate(root.iter("entry"), 1):
        id_ = entry.get("eid", f"Id{number}")
        source = f"{path}, entry {id_}"
        triples = [_triple(fact.text or "", source) for fact in entry.iter("mtriple")]
        if not triples:
            raise InputError(f"{source}: has no <mtriple>. Add one, or remove the entry.")
        # The enriched releases put the sentence in a <text> child.
        texts = [one_line(lex.findtext("text") or lex.text or "") for lex in entry.iter("lex")]
        yield Graph(id_, _keep_apart(triples), tuple(filter(None, texts)), entry.get("category", ""), source)


def _triple(fact: str, source: str) -> Triple:
    parts = [part.strip() for part in fact.split(" | ")]
    if len(parts) != 3 or not all(parts):
        raise InputError(f'{source}: "{fact.strip()}" is not a triple. Write it as "subject | relation | object".')
    subject, predicate, object_ = parts
    relation = name_relation(predicate)
    return Triple(_node(subject, ""), relation, _node(object_, relation), predicate)


def _node(term: str, relation: str) -> Node:
    quoted = term.startswith('"')
    name = _unquoted(term)
    if written := write_date(name):
        return Node(term, written, Kind.DATE)
    if not quoted and (written := write_number(name, relation)):
        return Node(term, written, Kind.NUMBER)
    if bracketed := _BRACKETED.fullmatch(name):
        head, tail = bracketed[1].strip('"'), bracketed[2]
        if "_(" in term:  # Wikipedia's way to tell two articles apart; nobody says it.
            return Node(term, head)
        if amount := write_number(head) or (head.endswith("illion") and head):
            return Node(term, f"{amount} {_UNITS.get(tail) or split_words(tail)}", Kind.NUMBER)
    if term.endswith("_language"):
        name = name.removesuffix(" language")
    return Node(term, name, kind_of(name))


def _unquoted(term: str) -> str:
    literal = re.fullmatch(r'"(.+)"(?:@[\w-]+|\^\^\S+)?', term)
    return one_line((literal[1] if literal else term).replace("_", " ")) or term


def _keep_apart(triples: list[Triple]) -> tuple[Triple, ...]:
    """Gives back its brackets to a name that would otherwise equal another node's."""
    uses = Counter(node.name for node in nodes_of(triples))

    def distinct(node: Node) -> Node:
        return replace(node, name=_unquoted(node.term)) if uses[node.name] > 1 and "_(" in node.term else node

    return tuple(
        replace(triple, subject=distinct(triple.subject), object=distinct(triple.object)) for triple in triples
    )
