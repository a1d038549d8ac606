"""Referring to people. The model writes no "he" or "she", and now and then calls a person "it"."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Triple
from graphllada.mentions.wording import NODE_MARK, Marks

PRONOUNS = {"male": ("he", "his", "him", "himself"), "female": ("she", "her", "hers", "herself")}
_PERSONAL_TYPE = re.compile(r"human|person|.*(writer|author|artist|scientist|ician|player|actor|employee|student)")
_PERSONAL_RELATION = re.compile(r"\b(birth|born|occupation|spouse|nationality|alma mater|educated at|citizenship)\b")


def people_of(triples: Sequence[Triple]) -> dict[str, str]:
    """The term of each subject that is a person, with the gender that the graph gives, or an empty string."""
    people: dict[str, str] = {}
    for triple in triples:
        term, relation, value = triple.subject.term, triple.relation, triple.object.name
        if relation in ("gender", "sex", "sex or gender"):
            # Two answers are no answer.
            gender = value.lower() if value.lower() in PRONOUNS else "?"
            people[term] = gender if people.get(term) in (None, "", gender) else "?"
        elif _PERSONAL_TYPE.fullmatch(value[:100]) if relation == IS_A else _is_personal(relation):
            people.setdefault(term, "")
    return {term: gender.strip("?") for term, gender in people.items()}


@lru_cache(maxsize=1 << 12)
def _is_personal(relation: str) -> bool:
    return bool(_PERSONAL_RELATION.search(relation))


def refer_to_people(text: str, marks: Marks, triples: Sequence[Triple], people: Mapping[str, str]) -> str:
    """`text` has a mark for each node."""
    subjects = {marks.of(triple.object): triple.subject for triple in triples}
    for person in dict.fromkeys(t.subject for t in triples if t.subject.term in people):
        mark, pronouns = marks.of(person), PRONOUNS.get(people[person.term])
        own = "".join(value for value, subject in subjects.items() if subject == person)
        kinds = "".join(marks.of(t.object) for t in triples if t.subject == person and t.relation == IS_A)
        text = re.sub(rf"\b[Tt]he (?={mark}(?! [a-z]+ of))", "", text)
        text = re.sub(rf"(?<=[{mark}{kinds}])(,?) (?:which|that)\b", r"\1 who", text)
        # "It" stands for the subject of the fact that follows it.
        leads = rf"(?=[^.{NODE_MARK[1:-1]}]*[{own}{mark}])"
        text = re.sub(rf"\b[Ii]t(s)?\b{leads}", lambda it: mark + "'s" * bool(it[1]), text)  # noqa: B023
        if pronouns and all(triple.subject == person for triple in triples):
            text = _with_pronouns(text, mark, *pronouns[:2])
    return text


def _with_pronouns(text: str, mark: str, subject: str, possessive: str) -> str:
    """After the first mention."""
    before, first, rest = text.partition(mark)
    rest = re.sub(rf"\b[Tt]he ((?:[a-z]+ ){{1,4}}?)of {mark} (?=is|are|was|were)", rf"{possessive} \1", rest)
    rest = re.sub(rf"(?<=\. ){mark}(?= [a-z]+s\b| [a-z]+ed\b)", subject, rest.replace(f"{mark}'s", possessive))
    return before + first + re.sub(rf"(?<=\. )({subject}|{possessive})\b", lambda word: word[0].title(), rest)
