"""The class of each token of a text."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from graphllada.graphs.triples import Triple, nodes_of
from graphllada.mentions.finding import find_mentions
from graphllada.mentions.values import Span
from graphllada.mentions.words import FUNCTION_WORDS, content_words, is_form_of

TokenClass = Literal["entity", "relation", "function", "structural", "other"]
CLASSES: tuple[TokenClass, ...] = get_args(TokenClass)

# A full stop that closes the text, or that has a space after it and no initial or title before it.
_SENTENCE_END = re.compile(r"\.(?=[\"”')]*\s*$)|(?<!\b[A-Z])(?<!\b(?:St|Mr|Ms|Dr|No|Mt))\.(?=[\"”')]*\s)")
# Of the characters of a token such as ")." or "'s", the first class here wins.
_PRECEDENCE: tuple[TokenClass, ...] = ("structural", "entity", "relation", "function", "other")


def classify(
    text: str, tokens: Sequence[Span], triples: Sequence[Triple], names: Sequence[Span] = ()
) -> list[TokenClass]:
    """Every token of a word or a name has its class. `names` are known to be nodes, and the others are searched for.

    An empty token holds the first bytes of the character after it.
    """
    classes: list[TokenClass] = ["other"] * len(text)

    def mark(span: Span, token_class: TokenClass) -> None:
        classes[slice(*span)] = [token_class] * (span[1] - span[0])

    stems = {word for triple in triples for word in content_words(triple.relation, generic=True)}
    for word in re.finditer(r"[^\W\d_]+", text):
        if word[0].lower() in FUNCTION_WORDS:
            mark(word.span(), "function")
        elif any(is_form_of(word[0].lower(), stem) for stem in stems):
            mark(word.span(), "relation")
    for stop in _SENTENCE_END.finditer(text):
        mark(stop.span(), "structural")
    for span in [*names, *((mention.start, mention.end) for mention in find_mentions(nodes_of(triples), text))]:
        mark(span, "entity")
    return [min(classes[start : max(end, start + 1)], key=_PRECEDENCE.index, default="other") for start, end in tokens]
