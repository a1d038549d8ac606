"""Joining pieces about one person, so that a biography does not give the full name in every sentence."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graphllada.pipeline.passages import Passage
from graphllada.pipeline.people import PRONOUNS

_PRONOUNS_IN_A_ROW = 3
# After one of these the reader has met someone else, whom "he" could mean.
_BRINGS_A_PERSON = re.compile(
    r"((?<!gend)(?<!numb)er|or|ent|child|sibling|spouse|friend|relative|knows| by| of| to| with)s?$"
)


def with_pronouns(passages: Sequence[Passage], people: Mapping[str, str]) -> list[Passage]:
    joined, in_a_row = list(passages[:1]), 0
    for passage in passages[1:]:
        before = joined[-1]
        subjects = {triple.subject.term for triple in (*before.triples, *passage.triples)}
        pronouns = PRONOUNS.get(people.get(subjects.pop(), "")) if len(subjects) == 1 else None
        clear = pronouns and not any(_BRINGS_A_PERSON.search(triple.relation) for triple in before.triples)
        shorter = _opened_with(passage, *pronouns[:2]) if pronouns and clear and in_a_row < _PRONOUNS_IN_A_ROW else None
        in_a_row = in_a_row + 1 if shorter else 0
        joined.append(shorter or passage)
    return joined


def _opened_with(passage: Passage, subject: str, possessive: str) -> Passage | None:
    """None unless it opens with "X did", "X's home" or "The home of X is"."""
    if not passage.mentions or passage.method == "quotation" or passage.mentions[0].node != passage.triples[0].subject:
        return None
    name, *others = passage.mentions
    before, after = passage.text[: name.start], passage.text[name.end :]
    if owned := re.fullmatch(r"The (.+) of ", before):
        opening = f"{possessive} {owned[1]}" if re.match(r" (is|are|was|were) ", after) else None
    elif after.startswith("'s ") and not before:
        opening, after = possessive, after.removeprefix("'s")
    else:
        opening = subject if not before and re.match(r" ([a-z]+(s|ed)|won|wrote) ", after) else None
    if opening is None:
        return None
    text = opening[0].upper() + opening[1:] + after
    shift = len(text) - len(passage.text)
    return replace(passage, text=text, mentions=[replace(m, start=m.start + shift, end=m.end + shift) for m in others])
