"""Referring to things. Given new relations, the model strings out short sentences that all open with "It" or "Its"."""

import re
from collections.abc import Sequence

from graphllada.graphs.triples import Triple
from graphllada.mentions.wording import NODE_MARK, Marks

_ATTRIBUTE = rf"(?:(?!and )[a-z]+ ){{1,4}}(?:of (?:the )?{NODE_MARK} )?(?:is|was|are|were) (?:the |an? )?{NODE_MARK}\."


def with_clear_pronouns(text: str, marks: Marks, triples: Sequence[Triple]) -> str:
    """For a text about one subject. "It" follows only a sentence that opens with the name, and attributes go in pairs.

    After "Its author is Ann", or "The author of Emma is Ann", "it" could be another thing.
    """
    if len({triple.subject for triple in triples}) != 1:
        return text
    mark = marks.of(triples[0].subject)
    name = f"The {mark}" if re.search(rf"\b[Tt]he {mark}", text) else mark
    first, *others = re.split(rf"(?<=\.) (?=[A-Z]|{NODE_MARK})", text)
    sentences = [first]
    for sentence in others:
        before = sentences[-1]
        if re.fullmatch(f"Its {_ATTRIBUTE}", sentence) and re.fullmatch(f"(?:{name}'s|The) {_ATTRIBUTE}", before):
            sentences[-1] = f"{before[:-1]} and i{sentence[1:]}"
        elif re.match(rf"(?:The )?{mark}(?!'s)", before):
            sentences.append(sentence)
        else:
            sentences.append(re.sub(r"^It(s)?\b", lambda it: name + "'s" * bool(it[1]), sentence))
    return " ".join(sentences)
