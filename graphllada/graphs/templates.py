"""Templates: text that the user fixes, with blanks for the model."""

import re
from dataclasses import dataclass

from graphllada.errors import InputError

LONGEST_BLANK = 200
_PART = re.compile(r"\{\{|\}\}|\{(?::([0-9]{1,9}))?\}|[{}\r\n]|[^{}\r\n]+")
_SHOWN = 40


@dataclass(frozen=True)
class Template:
    fixed: tuple[str, ...]
    """Before each blank, and after the last."""
    blanks: tuple[int | None, ...]
    """Each one's length in tokens, or None where the model chooses."""

    @property
    def ends_open(self) -> bool:
        """Whether its last blank starts a sentence and ends the text, and so can take any number of sentences."""
        return self.blanks[-1:] == (None,) and not self.fixed[-1].strip() and self.fixed[-2].rstrip()[-1:] in ".!?"

    def fillings(self, text: str) -> list[str] | None:
        """What a text has in each blank, each as short as it can be. None if it does not fit."""
        found, position = [], len(self.fixed[0])
        end = len(text) - len(self.fixed[-1])
        if not self.blanks or not (text.startswith(self.fixed[0]) and text.endswith(self.fixed[-1])):
            return [] if not self.blanks and text == self.fixed[0] else None
        for fixed in self.fixed[1:-1]:
            if (start := text.find(fixed, position + 1, end)) < 0:
                return None
            found.append(text[position:start])
            position = start + len(fixed)
        return [*found, text[position:end]] if position <= end else None


def parse_template(written: str, source: str = "") -> Template:
    """`{}` is a blank, `{:5}` is one of five tokens, and `{{` and `}}` are braces."""
    fixed, blanks = [[""]], list[int | None]()
    for part in _PART.finditer(written):
        if fault := _fault(part):
            start = max(0, part.start() - _SHOWN)
            shown = re.sub(r"\s", " ", written[start : part.start() + _SHOWN])
            raise InputError(
                f"{source}{': ' * bool(source)}the template has a fault at character {part.start() + 1}: {fault}\n"
                f"  {shown}\n  {' ' * (part.start() - start)}^"
            )
        if part[0] == "{}" or part[1]:
            blanks.append(int(part[1]) if part[1] else None)
            fixed.append([])
        else:
            fixed[-1].append(part[0][0] if part[0] in ("{{", "}}") else part[0])
    return Template(tuple(map("".join, fixed)), tuple(blanks))


def _fault(part: re.Match[str]) -> str | None:
    if part[1] and not 1 <= int(part[1]) <= LONGEST_BLANK:
        return f"a blank has from 1 to {LONGEST_BLANK} tokens."
    return {
        "{": "this { starts no blank. Write {} or {:5} for a blank, and {{ for a brace.",
        "}": "this } ends no blank. Write }} for a brace.",
        **dict.fromkeys("\r\n", "a text is one line. Take the line break out."),
    }.get(part[0])
