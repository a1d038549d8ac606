"""Readable names for nodes and relations."""

import re
from functools import lru_cache
from urllib.parse import unquote

from graphllada.english.dictionary import tags_of
from graphllada.graphs.controls import inert_name
from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.graphs.values import BOOLEANS, write_date

IS_A = "is a"
WIKIDATA_WORDINGS = {
    "instance of": IS_A,
    "subclass of": "is a kind of",
    "sex or gender": "gender",
    "religion or worldview": "worldview",
    "languages spoken, written or signed": "speaks",
    "writing language": "writes in",
    "located in the administrative territorial entity": "located in",
    "work period (start)": "first active year",
    "work period (end)": "last active year",
    "award received": "award",
    "position held": "position",
    "member of political party": "member of",
    "member of sports team": "member of",
    "mouth of the watercourse": "flows into",
    "archives at": "archive",
    "coordinate location": "position",
}
"""For the common property labels that read badly in a sentence."""
_TYPE_PREDICATES = {"http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "rdf:type", "a"}
_WEB_IRI = re.compile(r"https?://[^\s/]+/\S*[^\s/]/?")
# Freebase's "/people/person/place_of_birth". Two joined by a full stop lead through a node with no name.
_PATHS = re.compile(r"(/\w+){2,}(\.(/\w+){2,})*")
# "dbo:birthPlace", and Neo4j's ":ACTED_IN". What follows the colon in "name:en" is too short to be the relation.
_PREFIXED = re.compile(r"(?:[A-Za-z][\w-]*)?:([A-Za-z][\w/-]{2,})")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Z][a-z])")
_WRITTEN_DATE = re.compile(r"\d\d? [A-Z][a-z]+ \d{4}")
_QUANTITY = re.compile(r"[+-]?\d[\d,]*(\.\d+)?( [a-z][A-Za-z /]*)?")
_ADDRESS_RELATION = re.compile(r"\b(url|uri|website|web site|homepage|home page|web page|link)\b", re.IGNORECASE)


def one_line(text: str) -> str:
    return inert_name(" ".join(text.split()))


def last_part(iri: str) -> str:
    """ "http://example.org/Ada_Lovelace" becomes "Ada Lovelace"."""
    trimmed = iri.rstrip("/#")
    slash = max(trimmed.rfind("/"), trimmed.rfind("#"))
    part = trimmed[slash + 1 :] if slash >= 0 else trimmed.rpartition(":")[2]
    return one_line(unquote(part).replace("_", " ")) or iri


def split_words(identifier: str) -> str:
    """ "birthPlace" and "BIRTH_PLACE" become "birth place". An acronym among other words keeps its capitals."""
    spaced = _WORD_BREAK.sub(" ", identifier.replace("_", " ").strip("[]"))
    words = spaced.split()
    if spaced.isupper() and (len(spaced) > 4 or _is_word(spaced.lower())):
        return " ".join(words).lower()
    return " ".join(word if word.isupper() and len(word) > 1 else word.lower() for word in words) or identifier


def _is_word(letters: str) -> bool:
    """Neo4j's OWNS and HAS are words. A shorter noun is as likely to be an acronym, as VAT and RAM are."""
    if len(letters) == 3:
        return bool(tags_of(letters) & {"VBZ", "VBD"})
    return len(letters) > 3 and bool(tags_of(letters))


def split_title(identifier: str) -> str:
    """ "FishTopping" becomes "Fish Topping", and "hasTopping" becomes "has topping"."""
    return _WORD_BREAK.sub(" ", identifier) if identifier[0].isupper() else split_words(identifier)


def is_web_address(text: str) -> bool:
    return bool(_WEB_IRI.fullmatch(text))


@lru_cache(maxsize=1 << 12)
def name_relation(predicate: str) -> str:
    if predicate in _TYPE_PREDICATES:
        return IS_A
    if _WEB_IRI.fullmatch(predicate):
        return split_words(last_part(predicate))
    if _PATHS.fullmatch(predicate):
        return " ".join(dict.fromkeys(split_words(last_part(path)) for path in predicate.split("./")))
    if prefixed := _PREFIXED.fullmatch(predicate):
        return split_words(prefixed[1])
    # Several words with some in lower case were written for people already.
    return one_line(predicate) if " " in predicate and not predicate.isupper() else split_words(predicate)


@lru_cache(maxsize=1 << 12)
def holds_address(relation: str) -> bool:
    """Whether the relation's value is an address to print, and not a thing to name."""
    return bool(_ADDRESS_RELATION.search(relation))


def kind_of(name: str) -> Kind:
    if _WRITTEN_DATE.fullmatch(name):
        return Kind.DATE
    return Kind.NUMBER if _QUANTITY.fullmatch(name) else Kind.NAME


def plain_triple(subject: str, predicate: str, object_: str) -> Triple:
    """A triple from untyped strings. Names stay as given, except IRIs, ISO dates and booleans."""
    relation = name_relation(predicate.strip())
    return Triple(plain_node(one_line(subject)), relation, plain_value(object_, relation), predicate.strip())


def plain_value(written: str, relation: str) -> Node:
    value = one_line(written)
    if value.lower() in BOOLEANS and value not in ("Yes", "No", "NO"):  # Those also name a band, a film, a country.
        return Node(value, BOOLEANS[value.lower()], Kind.BOOLEAN)
    return Node(value, value) if holds_address(relation) else plain_node(value)


def with_unit(value: Node, unit: str) -> Node:
    """Only a bare number takes one. 5 metres and 5 years are two nodes, though the source wrote both as 5."""
    if not re.fullmatch(r"[+-]?[\d.,]+", value.name):
        return value
    return Node(value.term, f"{value.name}{'' if unit == '%' else ' '}{unit}", Kind.NUMBER)


@lru_cache(maxsize=16)  # A subject comes again and again.
def plain_node(term: str) -> Node:
    if written := write_date(term):
        return Node(term, written, Kind.DATE)
    name = last_part(term) if _WEB_IRI.fullmatch(term) else term
    return Node(term, name, kind_of(name))
