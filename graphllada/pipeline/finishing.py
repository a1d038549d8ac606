"""The last changes to a graph's checked passages: repairs that look across them, and the form of each name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from graphllada.english.dates import restyled
from graphllada.english.inflection import with_article_for
from graphllada.english.marks import CAPITAL, NODE_MARK, Marks
from graphllada.english.repairs import repaired
from graphllada.english.sentences import capitalised, ends_sentence
from graphllada.graphs.triples import Kind, Node
from graphllada.mentions.finding import Mention
from graphllada.pipeline.jobs import Passage
from graphllada.pipeline.rendering import Renderer

_PRONOUNS_IN_A_ROW = 3
# Each takes a mark, and a list has any number. Repairs are about how sentences open, so the rest are left as words.
_MOST_MARKED = 200


def with_repairs(passages: Sequence[Passage], people: Mapping[str, str], renderer: Renderer) -> Iterator[Passage]:
    """For a text that was written afresh."""
    in_a_row = 0
    for before, passage in zip([None, *passages], passages, strict=False):
        may_lean = before and passage.method != "quotation" and in_a_row < _PRONOUNS_IN_A_ROW
        passage = _repaired(passage, before if may_lean else None, people, renderer)
        in_a_row = in_a_row + 1 if "opening-pronoun" in passage.repairs else 0
        yield passage


def with_forms(passage: Passage, chosen: Sequence[str] | None, dates: str) -> Passage:
    """`chosen` has a form for each mention. A template's own words stay as they are."""
    text, fixed = passage.text, passage.draft.fixed if passage.draft else ()
    parts, cursor = list[str | tuple[str, Node]](), 0
    for number, mention in enumerate(passage.mentions):
        node, before, written = mention.node, text[cursor : mention.start], text[mention.start : mention.end]
        form, stop = written, ""
        if any(start <= mention.start < end for start, end in fixed):
            pass
        elif node.kind is Kind.DATE and dates != "learned":
            form = restyled(written, dates) if written == node.name else written
        elif chosen and passage.draft and chosen[number] != node.name:
            suited = with_article_for(before, chosen[number])
            if suited == before or not any(start < mention.start - 1 <= end for start, end in fixed):
                form, before = chosen[number], suited
                # The name's own full stop may have ended the sentence too.
                stop = "." * (ends_sentence(written, text[mention.end : mention.end + 2]) and not form.endswith("."))
        parts += [before, (form, node), stop]
        cursor = mention.end
    return _rewritten(passage, [*parts, text[cursor:]])


def _repaired(passage: Passage, before: Passage | None, people: Mapping[str, str], renderer: Renderer) -> Passage:
    text, mentions, marks = passage.text, passage.mentions[:_MOST_MARKED], Marks[Node]()
    starts = [0, *(mention.end for mention in mentions)]
    marked = "".join(text[start : m.start] + marks.of(m.node) for start, m in zip(starts, mentions, strict=False))
    rest = text[starts[-1] :]
    if re.search(f"{NODE_MARK}|{CAPITAL}", text) or not mentions:
        return passage
    previous = renderer.statements(marks, before.triples, people) if before else ()
    context = renderer.context(marks, passage.triples, people, previous=previous)
    mended, made = repaired(marked + rest, context, renderer.repairs, "text")
    if not made:
        return passage
    parts: list[str | tuple[str, Node]] = []
    # A repair drops at most the opening name.
    own = iter(mentions[len(mentions) - len(re.findall(NODE_MARK, mended)) :])
    for part in marks.read(mended):
        if isinstance(part, str):
            parts.append(part)
        else:
            mention = next(own)
            name = text[mention.start : mention.end]
            if parts and isinstance(parts[-1], str) and parts[-1].endswith(CAPITAL):
                parts[-1], name = parts[-1].removesuffix(CAPITAL), capitalised(name)
            parts.append((name, part))
    done = _rewritten(passage, parts)
    shift = len(done.text) - len(text)
    later = [replace(m, start=m.start + shift, end=m.end + shift) for m in passage.mentions[_MOST_MARKED:]]
    return replace(done, mentions=done.mentions + later, repairs=passage.repairs + made)


def _rewritten(passage: Passage, parts: Sequence[str | tuple[str, Node]]) -> Passage:
    """From words, and names as they are to be written."""
    texts, mentions, length = [], [], 0
    for part in parts:
        texts.append(part if isinstance(part, str) else part[0])
        if not isinstance(part, str):
            mentions.append(Mention(length, length + len(part[0]), part[1]))
        length += len(texts[-1])
    return replace(passage, text="".join(texts), mentions=mentions)
