"""The tokens that a relation's words may turn into in a text, as "valve count" does into "valves"."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import takewhile

from graphllada.english.words import content_words, stems_of
from graphllada.models.backbones.protocol import Tokens

# A shorter stem begins too many words that have nothing to do with it.
_SHORTEST_STEM = 3


class WordFamilies:
    def __init__(self, backbone: Tokens, tokens: Iterable[int]) -> None:
        self._spelled = sorted((backbone.decode([token]).strip(), token) for token in tokens)

    def of(self, relation: str) -> set[int]:
        """Those that begin with one of its words or their stems, after a space or not."""
        stems = {stem for word in content_words(relation, generic=True) for stem in (word, *stems_of(word))}
        return {token for stem in stems if len(stem) >= _SHORTEST_STEM for token in self._beginning(stem)}

    def _beginning(self, stem: str) -> list[int]:
        later = range(bisect_left(self._spelled, (stem,)), len(self._spelled))
        return [self._spelled[n][1] for n in takewhile(lambda n: self._spelled[n][0].startswith(stem), later)]
