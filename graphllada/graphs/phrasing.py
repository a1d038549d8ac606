"""A plain sentence for any fact, made of its own words."""

import re
from functools import lru_cache

from graphllada.graphs.english import PREPOSITIONS, article, plural
from graphllada.graphs.names import IS_A
from graphllada.graphs.triples import Kind, Node, Triple

_AUXILIARY = re.compile(r"(is|was|are|were|has|had|have|can|does|did|may|must)\b")
# A plural noun ends in "s" too, so only verbs that relations are commonly named with count.
_VERBS = frozenset(
    """affects belongs borders causes cites consists contains creates depends depicts describes directs employs extends
    flows follows imports includes influences inhibits interacts knows leads likes lives loves makes manages mentions
    offers operates owns participates plays precedes produces provides regulates reifies replaces represents requires
    sells serves shares speaks supports teaches treats uses works wrote writes won""".split()  # noqa: SIM905
)
_PARTICIPLE = re.compile(r"[a-z]*[a-df-z]ed|born|built|made|known|written|given|held|found|sold|spoken|taken|shown")
_ADJECTIVE = re.compile(r"[a-z]+(ed|ble|ly|ive|ic|al|ous|ary|ant|ent|free)|same|open|free|disjoint|similar|close|near")
_DESCRIBING = re.compile(r"\b(description|comment|abstract|definition|summary|note|biography)$")
_SHORTEST_PASSAGE = 25

Parts = tuple[str | Node, ...]


@lru_cache(maxsize=1 << 12)
def is_noun(relation: str) -> bool:
    """Whether "the RELATION of X" is English."""
    words = relation.lower().split()
    verbal = _AUXILIARY.match(relation) or words[0] in _VERBS or _PARTICIPLE.fullmatch(relation)
    return not (verbal or words[-1] in PREPOSITIONS)


def is_passage(triple: Triple) -> bool:
    """Whether the value is prose, to be quoted rather than built into a sentence."""
    value = triple.object
    if value.kind is not Kind.NAME:
        return False
    # A blank node's long name is our own, such as a union of classes.
    return _describes(triple.relation) or (value.name.count(" ") >= _SHORTEST_PASSAGE - 1 and value.term[:2] != "_:")


@lru_cache(maxsize=1 << 12)
def _describes(relation: str) -> bool:
    return bool(_DESCRIBING.search(relation))


def quoted(triple: Triple) -> Parts:
    subject, passage = triple.subject, triple.object
    closed = passage.name.rstrip("\"'”)").endswith((".", "!", "?"))
    if not _describes(triple.relation):
        return *plain(triple)[:-2], "“", passage, "”" if closed else "”."
    # A description that opens with its subject's name needs no introduction.
    if closed and subject.name.partition(" (")[0].strip('"') in passage.name[: len(subject.name) + 20]:
        return (passage,)
    return subject, " is described as follows: “" if closed else " is described as “", passage, "”" if closed else "”."


def plain(triple: Triple) -> Parts:
    """Ends with the object and a full stop, unless the object is a boolean."""
    subject, relation, value = triple.subject, triple.relation, triple.object
    if value.implied:
        return _boolean(subject, relation, value.name == "yes")
    words, many = relation.split(), value.kind is Kind.LIST
    if relation == IS_A:
        return subject, f" is {article(value.name)} ", value, "."
    if words[0] == "has" and len(words) > 1 and is_noun(noun := relation.removeprefix("has ")):
        return subject, f" has the {plural(noun) if many else noun} ", value, "."
    if is_noun(relation):
        return f"The {plural(relation) if many else relation} of ", subject, " are " if many else " is ", value, "."
    if _AUXILIARY.match(relation) or words[0] in _VERBS:
        return subject, f" {relation} ", value, "."
    if len(words) == 1 and _PARTICIPLE.fullmatch(relation):
        when = " on" if re.match(r"\d\d? [A-Z]", value.name) else " in" if re.search(r"\d{4}$", value.name) else ":"
        return subject, f" was {relation}{when} ", value, "."
    head = words[-2] if len(words) > 1 else ""
    counted = words[-1] == "of" and head != "part" and not _PARTICIPLE.fullmatch(head) and not head.endswith("s")
    return subject, f" is {article(relation)} {relation} " if counted else f" is {relation} ", value, "."


def sentence_for(triple: Triple) -> str:
    sentence = "".join(part.name if isinstance(part, Node) else part for part in plain(triple))
    return sentence.removesuffix(".") if triple.object.name.endswith(".") else sentence


def _boolean(subject: Node, relation: str, holds: bool) -> Parts:
    verb, _, rest = relation.partition(" ")
    if verb == "has" and rest:
        owned = rest if rest.endswith(("s", "ing")) else f"{article(rest)} {rest}"
        return subject, f" {'has' if holds else 'does not have'} {owned}."
    if verb in ("is", "was", "can") and rest:
        return subject, f" {verb} {'' if holds else 'not '}{rest}."
    if _ADJECTIVE.fullmatch(relation.split()[-1]) and not (rest and verb.endswith("s")):
        return subject, f" is {'' if holds else 'not '}{relation}."
    return "For ", subject, f", “{relation}” is {'true' if holds else 'false'}."
