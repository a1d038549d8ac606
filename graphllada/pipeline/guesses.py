"""Taking out what a model adds from its memory of other graphs: a number's unit, or what kind of thing a topic is."""

import re
from collections.abc import Sequence

from graphllada.graphs.triples import Triple, nodes_of
from graphllada.mentions.values import UNIT
from graphllada.mentions.wording import Marks, Wording
from graphllada.mentions.words import FUNCTION_WORDS, content_words, is_form_of

_NOUNS = r"(?P<kind>[a-z]+(?: [a-z]+){0,2}?)"


def without_guessed_kinds(wording: Wording, triples: Sequence[Triple]) -> Wording:
    """ "The novel Emma was written by" and "Emma is a dish from" lose their nouns, unless a relation has them."""
    marks = Marks(nodes_of(triples))
    text = marks.write(wording)
    given = [word for triple in triples for word in content_words(triple.relation, generic=True)]
    subject = f"[{''.join(marks.of(triple.subject) for triple in triples)}]"

    def mended(match: re.Match[str]) -> str:
        words = match["kind"].split()
        grounded = any(word in FUNCTION_WORDS or any(is_form_of(word, own) for own in given) for word in words)
        return match[0] if grounded else match["kept"]

    for pattern in (
        rf"(?:^ ?|(?<=\.) )The {_NOUNS}(?P<comma>,)? ?(?P<kept>{subject})(?(comma),)",
        rf"(?P<kept>{subject}) \({_NOUNS}\)",
        rf"(?P<kept>{subject} (?:is|was)) an? {_NOUNS}(?= (?:from|found|located)\b)",
    ):
        text = re.sub(pattern, mended, text)
    return marks.read(text)


def without_guessed_unit(text: str, mark: str, triple: Triple, familiar: bool) -> str:
    """Training pairs can teach what unit a relation's plain numbers have. They say nothing of a typed literal's."""
    value = triple.object
    if familiar and value.name[-1].isdigit() and not value.term.endswith(">"):
        return text

    def kept(unit: re.Match[str]) -> str:
        given = value.name[-1].isdigit() and any(word[:4] in triple.relation for word in unit[0].split())
        return unit[0] if given else ")" * (unit[0].count(")") > unit[0].count("("))

    return re.sub(rf"(?<={mark}){UNIT}", kept, re.sub(rf"[$£€](?={mark})", "", text))
