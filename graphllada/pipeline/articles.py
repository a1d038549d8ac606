"""The article before a name. To the model a name is one token, so it often has to guess."""

import re
from collections.abc import Sequence

from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.mentions.wording import NODE_MARK, Marks

# Nouns that give "the" to a name which they head, as in "the Gulf of Mexico" and "the Davis Cup".
_DEFINITE_HEADS = frozenset(
    """academy act agency alliance archipelago army assembly association authority award bank basilica battle board
    bridge building bureau canal cathedral center centre challenge championship channel church coast college commission
    committee company conference congress constitution convention corporation corps council court cup dam department
    desert dynasty empire encyclopedia expedition federation festival force foundation front fund gallery gulf hotel
    institute isle journal kingdom league library medal memorial ministry monument movement museum navy observatory
    ocean office orchestra order organisation organization parliament party peninsula prize program programme project
    range republic reservoir revolution river school sea senate service siege society strait system telescope temple
    theater theatre tour tower treaty trophy union university valley war""".split()  # noqa: SIM905
)
# After these a name stands alone. Before a noun, as in "the Antares rocket", the article is the noun's.
_AFTER_A_NAME = rf"[,.;]|'s\b|$| {NODE_MARK}| (?:are|were|had|have|and|which|that|who|[a-z]{{3,}}ed|[a-z]+s)\b"


def without_needless_articles(text: str, marks: Marks, triples: Sequence[Triple]) -> str:
    """Takes "the" from a topic or a label whose form does not call for it: "The Dog Days was", "in the Room 12".

    Before other objects it stays, since their verb often decides: "won the Golden Lion".
    """
    objects = {triple.object.term for triple in triples}

    def mended(match: re.Match[str]) -> str:
        node = marks.node(match[1])
        in_doubt = node.kind is Kind.NAME and (node.term not in objects or node.name[-1].isdigit())
        return match[1] if in_doubt and not _may_be_definite(node.name) else match[0]

    return re.sub(rf"\b[Tt]he ({NODE_MARK})(?={_AFTER_A_NAME})", mended, text)


def _may_be_definite(name: str) -> bool:
    """Its head is one of those nouns or any in lower case, or it is an acronym, or a plural such as "Alps"."""
    phrase, *rest = re.split(r"(?<=\w)(?:,| (?:of|for|on|at|in|de|du|di) | \()", name, maxsplit=1)
    first, head = phrase.partition(" ")[0], phrase.rpartition(" ")[2]
    if head.islower() or (name.isupper() and name.isalpha()) or (not rest and re.search("[^sui]s$", head)):
        return True
    return not _DEFINITE_HEADS.isdisjoint([first.lower(), head.lower()])


def suited(article: str, node: Node) -> str:
    """The article, with its space, that suits the name."""
    if node.name.lower().startswith(("the ", "a ", "an ")) or node.name.startswith(("only ", "something ")):
        return ""
    if article.lower() == "the":
        return article + " "
    if re.match(r"(?!eu|one)[aeio][a-z]", node.name, re.IGNORECASE):
        return article[0] + "n "
    # Acronyms, numbers, "h" and "u" go by their sound, which the model judges better.
    return article[0] + " " if re.match(r"(?![HhUu])[A-Za-z][a-z]", node.name) else article + " "
