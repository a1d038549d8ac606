"""What can be found wrong with a text from its graph alone."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from graphllada.english.claims import NEGATION, is_number, unsupported
from graphllada.english.people import PRONOUNS
from graphllada.english.sentences import ends_sentence, sentence_spans
from graphllada.english.words import COVERED, GENDERED, content_words, is_form_of
from graphllada.graphs.clauses import relation_words
from graphllada.graphs.triples import Triple, facts_per_node
from graphllada.mentions.finding import Mention
from graphllada.pipeline.jobs import Problem

_OWN_SUBJECT = re.compile(r"(?!(the|an?) \{s\})(\S+ )+\{s\}", re.IGNORECASE)


def find_problems(
    text: str,
    mentions: Sequence[Mention],
    triples: Sequence[Triple],
    people: Mapping[str, str],
    fixed: Sequence[tuple[int, int]] = (),
    is_familiar: Callable[[str], bool] = lambda _: False,
    by_patterns: bool = True,
) -> Iterator[Problem]:
    """Nodes that are missing, and names, numbers, genders and denials that the triples do not support.

    What is said in the `fixed` stretches is the user's own. Names and denials are told `by_patterns`, which a text
    that the checker reads has no need of.
    """
    mentioned = {mention.node for mention in mentions}
    for triple in triples:
        for node in (triple.subject, *triple.object.values):
            if node not in mentioned and not node.implied:
                mentioned.add(node)
                yield Problem(f"does not mention {node.name}", triple)

    own, given = own_words(text, mentions), _words_of(triples)
    for word in unsupported(own, given):
        if (by_patterns or word[0].isdigit()) and not any(start <= word.start() < end for start, end in fixed):
            yield Problem(f"has the {'number' if is_number(word[0]) else 'name'} {word[0]}, which the graph lacks")
    supported = given | {p for triple in triples for p in PRONOUNS.get(people.get(triple.subject.term, ""), ())}
    for word in GENDERED.finditer(own):
        if word[0].lower() not in supported and not any(start <= word.start() < end for start, end in fixed):
            yield Problem(f"says “{word[0]}”, but the graph gives no such gender")
    # The model reads only the start of a name, and may close a bracket that opens there.
    if not fixed and own.count(")") > own.count("(") + sum(relation_words(t).count(")") for t in triples):
        yield Problem("closes a bracket that it did not open")

    booleans = [triple for triple in triples if triple.object.implied]
    denials = sum(triple.object.name == "no" and not is_familiar(triple.relation) for triple in booleans)
    # Training pairs may word a boolean as they like: "Leave your dogs at home".
    free = sum(is_familiar(triple.relation) for triple in booleans)
    free += sum(len(NEGATION.findall(relation_words(triple))) for triple in triples)
    free += sum(len(NEGATION.findall(own[start:end])) for start, end in fixed)
    if by_patterns and not denials <= len(NEGATION.findall(own)) <= denials + free:
        yield Problem("denies what the graph affirms, or affirms what it denies")


def repeated_nodes(mentions: Sequence[Mention], triples: Sequence[Triple]) -> list[str]:
    """The terms of those that the text names more often than they have facts."""
    facts: Counter[str] = Counter()
    for node, count in facts_per_node(triples).items():
        facts.update({member.term: count for member in node.values})
    return [term for term, count in Counter(mention.node.term for mention in mentions).items() if count > facts[term]]


def unfollowed_clauses(text: str, triples: Sequence[Triple]) -> Iterator[Problem]:
    """A given wording may change its tense, number and articles, but must keep its words.

    Those that open it may change only in number, or "Ask {o} about {s}" would pass as "{o} is asked about {s}".
    """
    for triple in (own for own in triples if own.clause):
        words = set(re.findall(r"\w+", text.lower()))
        opening = content_words(triple.clause.partition("{")[0], generic=True)
        if not has_words_of(triple, text) or any(words.isdisjoint({word, f"{word}s"}) for word in opening):
            yield Problem(f"does not follow the wording “{triple.clause}”", triple)


def misjoined_clauses(text: str, mentions: Sequence[Mention], triples: Sequence[Triple]) -> Iterator[Problem]:
    """A wording such as "You can buy {s} from {o}" has its own subject, which cannot also take "and weighs 250 g"."""
    for triple in (own for own in triples if _OWN_SUBJECT.match(own.clause)):
        objects = {node for own in triples if own.subject == triple.subject for node in own.object.values}
        others = objects - {node for own in triples if own.clause == triple.clause for node in own.object.values}
        last = triple.object.values if triple.clause.find("{o}") > triple.clause.find("{s}") else [triple.subject]
        for start, end in sentence_spans(text, [(own.start, own.end) for own in mentions]):
            nodes = [own.node for own in mentions if start <= own.start < end]
            if any(node in last and later in others for node, later in pairwise(nodes)):
                yield Problem(f"joins another fact to the wording “{triple.clause}”", triple)


def has_words_of(triple: Triple, text: str) -> bool:
    words, wanted = re.findall(r"\w+", text.lower()), content_words(relation_words(triple), generic=True)
    return all(any(is_form_of(word, own) for word in words) for own in wanted)


def unsupported_words(text: str, mentions: Sequence[Mention], triples: Sequence[Triple]) -> Iterator[re.Match[str]]:
    """The names and numbers that the triples lack."""
    return unsupported(own_words(text, mentions), _words_of(triples))


def _words_of(triples: Sequence[Triple]) -> set[str]:
    given = (words[:1000] for triple in triples for words in (*triple.names, triple.clause))
    return set(re.findall(r"\w+", " ".join(given).lower()))


def own_words(text: str, mentions: Sequence[Mention]) -> str:
    """The text with its names covered."""
    parts, cursor = [], 0
    for mention in mentions:
        name = text[mention.start : mention.end]
        ends = ends_sentence(name, text[mention.end : mention.end + 2])
        parts += [text[cursor : mention.start], COVERED * (len(name) - 1), "." if ends else COVERED]
        cursor = mention.end
    return "".join([*parts, text[cursor:]])
