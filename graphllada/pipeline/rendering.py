"""Writing a wording out. Spacing, capitals and articles are mended around the names, never inside them."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from graphllada.graphs.english import plural, separators
from graphllada.graphs.names import IS_A
from graphllada.graphs.phrasing import is_noun
from graphllada.graphs.triples import Kind, Node, Triple
from graphllada.mentions.finding import Mention
from graphllada.mentions.wording import NODE_MARK, Marks, Wording, joined
from graphllada.pipeline.articles import suited, without_needless_articles
from graphllada.pipeline.guesses import without_guessed_unit
from graphllada.pipeline.people import refer_to_people
from graphllada.pipeline.things import with_clear_pronouns

_SENTENCE_END = re.compile(r"[.!?](?:\s+|$)")


def render(
    wording: Wording,
    triples: Sequence[Triple] = (),
    people: Mapping[str, str] | None = None,
    is_familiar: Callable[[str], bool] = lambda _: True,
    foreign: bool = False,
) -> tuple[str, list[Mention]]:
    """`is_familiar` says whether the model was trained on a relation, and `foreign` that the graph is of a new kind."""
    marks = Marks([])
    marked = _capitalised(_mended(wording, marks))
    for triple in triples:  # "Ann successor was Bob" lacks its possessive.
        noun = rf" {re.escape(triple.relation)}s? (?:is|was|are|were)\b"
        marked = re.sub(rf"(?<={marks.of(triple.subject)}),?(?={noun})", "'s", marked)
        marked = _with_subject(marked, marks.of(triple.subject), marks.of(triple.object), triple.relation)
        if triple.object.kind is Kind.NUMBER:
            marked = without_guessed_unit(marked, marks.of(triple.object), triple, is_familiar(triple.relation))
        if triple.object.kind is Kind.LIST and triple.relation != IS_A:
            marked = _in_the_plural(marked, marks.of(triple.object), triple.relation.removeprefix("has "))
    marked = refer_to_people(marked, marks, triples, people or {})
    if foreign:
        marked = without_needless_articles(with_clear_pronouns(marked, marks, triples), marks, triples)
    return assemble(marks.read(marked))


def render_blank(wording: Wording, before: str, after: str) -> tuple[str, list[Mention]]:
    """One blank of a template, between text that may not be changed."""
    marks, opens = Marks([]), before.rstrip()[-1:] in ".!?"
    marked = _mended(wording, marks)
    # What the fixed text says just beside the blank need not be said again.
    if last := re.search(r"(\b[A-Za-z]+|[,.]) ?$", before):
        marked = re.sub(rf"(?i)^{re.escape(last[1])}(?![\w'-]) ?(?=.)", "", marked)
    if first := re.match(r" ?([A-Za-z]+\b|[,.])", after):
        marked = re.sub(
            rf"(?<=.) ?(?<![A-Za-z]){re.escape(first[1])}$" if first[1].isalpha() else r"(?<=.)[,.]$", "", marked
        )
    return assemble(marks.read(_capitalised(marked) if opens else marked), opens)


def _mended(wording: Wording, marks: Marks) -> str:
    marked = _spaced(marks.write(_spoken(wording)))
    marked = re.sub(rf"\b([Tt]he|[Aa]n?) ({NODE_MARK})", lambda m: suited(m[1], marks.node(m[2])) + m[2], marked)
    return re.sub(rf"({NODE_MARK}) ([a-z]+)(?![\w'-])", lambda m: _without_echo(m, marks.node(m[1])), marked)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def assemble(wording: Wording, opens_sentence: bool = True) -> tuple[str, list[Mention]]:
    """The text, with a mention for each node, or for each member of a list."""
    parts: list[str] = []
    mentions: list[Mention] = []
    length = 0
    for part in wording:
        last = parts[-1] if parts else "" if opens_sentence else " "
        if isinstance(part, str):  # "Acme Inc." ends its sentence with its own full stop.
            written = part.removeprefix(".") if last.endswith((".", "!", "?")) else part
        else:
            members, start = part.members or (part,), length
            for member, separator in zip(members, separators([member.name for member in members]), strict=True):
                mentions.append(Mention(start, start + len(member.name), member))
                start += len(member.name) + len(separator)
            # "the address of Ann" is a description and not a name, so it may take a capital.
            opens = part.term.startswith("_:") and re.match("(the|an?) ", part.name) and last[-2:] in ("", ". ")
            written = part.name[0].upper() + part.name[1:] if opens else part.name
        parts.append(written)
        length += len(written)
    return "".join(parts), mentions


def has_bare_names(wording: Wording) -> bool:
    """Whether some sentence has a node and no word, and so states nothing."""
    sentences = _SENTENCE_END.split(_spaced(Marks([]).write(_spoken(wording))))
    return any(re.search(NODE_MARK, sentence) and not re.search(r"\w", sentence) for sentence in sentences)


def has_bare_copy(wording: Wording) -> bool:
    """Whether a node's copy merely follows it, as in "born in Oslo, Oslo", which leaves the copy's fact unstated."""
    spoken = _spoken(wording)
    nodes = [(place, part) for place, part in enumerate(spoken) if isinstance(part, Node)]
    return any(
        first.term == second.term
        and first != second
        and "".join(map(str, spoken[start + 1 : end])).strip(", ") in ("", "and", "in")
        for (start, first), (end, second) in pairwise(nodes)
    )


def _spoken(wording: Wording) -> Wording:
    """An implied node's token only marks its fact as stated."""
    return joined(part for part in wording if not (isinstance(part, Node) and part.implied))


def _spaced(text: str) -> str:
    def space_before(node: re.Match[str]) -> str:
        before = text[: node.start()]
        opens = before.endswith(("(", "[", "“", "‘", "-", "/", "$", "£", "€", "#"))
        return node[0] if opens or (before.endswith('"') and before.count('"') % 2) else " " + node[0]

    text = re.sub(NODE_MARK, space_before, text)
    text = " ".join(re.sub(rf"({NODE_MARK})(?=\w)", r"\1 ", text).split())
    text = re.sub(r" (?=[,.;:)](?!\w)|'s\b)", "", text)
    # Two positions that are decided apart may both take the same word, name or mark.
    text = re.sub(rf"(?<![^ ])([A-Za-z]+|{NODE_MARK})(?: \1(?![\w'-]))+", r"\1", text, flags=re.IGNORECASE)
    text = re.sub(r"[,;]+(?=[,.;])|(?<=\.)[,.;]+(?= |$)", "", text)
    # Only a stop after a name surely ends a sentence: after a word it may close an abbreviation.
    return re.sub(rf"(?<={NODE_MARK}\. ).", lambda first: first[0].upper(), text)


def _without_echo(name_and_word: re.Match[str], node: Node) -> str:
    """The model may follow "coffee shop" with "shop", since to it the name is one token."""
    return name_and_word[1] if node.name.split()[-1:] == [name_and_word[2]] else name_and_word[0]


def _with_subject(text: str, subject: str, value: str, relation: str) -> str:
    """Gives a fact its subject where the sentence has another, or none."""
    owned = rf"(?:{subject}'s|Its) [a-z ]+|The [a-z ]+ of (?:the )?{subject} "
    # "Ann's home is Oslo and works for Acme."
    clause = rf"(?<![a-z,] )((?:{owned})(?:is|was|are|were) (?:the )?{NODE_MARK}),? and "
    text = re.sub(rf"{clause}(?=(?:is|was|[a-z]+(?:s|ed))\b[a-z ]*{value})", rf"\1. {subject} ", text)
    # "The archive is the library."
    return re.sub(rf"(\bThe {re.escape(relation)})(?= (?:is|was) (?:the )?{value}\.)", rf"\1 of {subject}", text)


def _in_the_plural(text: str, mark: str, noun: str) -> str:
    """ "The track of X is A and B" becomes "The tracks of X are A and B"."""
    if not is_noun(noun):
        return text
    either = rf"\b(?:{re.escape(noun)}|{re.escape(plural(noun))})"

    def mended(match: re.Match[str]) -> str:
        return f"{plural(noun)}{match[1]} {'are' if match[2] in ('is', 'are') else 'were'} "

    text = re.sub(rf"{either}((?: of (?:the )?{NODE_MARK})?) (is|are|was|were) (?=(?:the )?{mark})", mended, text)
    return re.sub(rf"\b(?:an?|the) {either}(?: of)?(?= {mark})", lambda _: f"the {plural(noun)}", text)
