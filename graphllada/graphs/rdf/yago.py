"""YAGO's classes, of which DBpedia gives each thing dozens, with neither labels nor hierarchy."""

import re
from collections.abc import Sequence

from graphllada.english.dictionary import tags_of
from graphllada.english.words import PREPOSITIONS
from graphllada.graphs.names import last_part, split_title, split_words

_NAMESPACES = (
    "http://dbpedia.org/class/yago/",
    "http://yago-knowledge.org/resource/wordnet_",
    "http://yago-knowledge.org/resource/wikicat_",
)
# A class from WordNet ends with a 1, for a noun, and its place in WordNet's file.
_SYNSET = re.compile(r"(?:wordnet )?(.+?) ?1(\d{8})")
_LAST_OF_TOPS = 34_213
"""That file opens with the most general nouns: entity, object, artifact and so on, up to phenomenon."""


def is_class(iri: str) -> bool:
    return iri.startswith(_NAMESPACES)


def is_general(iri: str) -> bool:
    synset = _SYNSET.fullmatch(name := last_part(iri))
    return int(synset[2]) <= _LAST_OF_TOPS if synset else name.startswith("Yago")


def noun_of(iri: str) -> str:
    """ "Garden103417345" is "garden", and Wikipedia's category "GardensInLondon" is "garden in London"."""
    import lemminflect  # Most runs never need it.

    if synset := _SYNSET.fullmatch(name := last_part(iri)):
        return split_words(synset[1])
    name = re.sub(r"^[Ww]ikicat ?(?=\S)", "", name)
    words = (name if " " in name else re.sub(r"(?<=[a-z])(?=\d)", " ", split_title(name))).split()
    head = _head(words)
    if "NNS" in tags_of(noun := words[head].lower()):
        words[head] = lemminflect.getAllLemmas(noun, "NOUN")["NOUN"][0]
    return " ".join(word.lower() if word.lower() in PREPOSITIONS else word for word in words)


def kind_of(iri: str) -> str:
    """The plain noun that a class narrows, or nothing: a "garden in London" is a "garden"."""
    words = noun_of(iri).split()
    return words[_head(words)] if len(words) > 1 else ""


def _head(words: Sequence[str]) -> int:
    return next((n for n, word in enumerate(words) if n and word.lower() in PREPOSITIONS), len(words)) - 1
