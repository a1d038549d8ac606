"""Finding a date or an amount in a text, however it is written."""

import re
from collections.abc import Iterator

from graphllada.english.dates import MONTHS
from graphllada.english.sentences import Span
from graphllada.english.words import UNIT

_NUMBER = re.compile(r"(?<![\w.,])([-−]|minus )?(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?( (?:million|billion))?(?![\d])")
_SCALES = {" million": 1e6, " billion": 1e9}
SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNIT = re.compile(UNIT)


def find_date(name: str, text: str) -> Iterator[Span]:
    """`name` is a date as this package writes it: "10 December 1815"."""
    parts = re.fullmatch(r"(\d+) (\w+) (\d+)", name)
    if not parts or parts[2] not in MONTHS:
        return
    day, month, year = parts.groups()
    d, m = f"0?{day}", f"0?{MONTHS.index(month) + 1}"
    nth, word = rf"{d}(?:st|nd|rd|th)?", rf"(?:{month}|{month[:3]}t?\.?)"
    forms = (
        rf"(?:the )?{nth},? (?:of )?{word},? ?(?:of |in )?{year}",
        rf"{word},? (?:the )?{nth}[,.]? ?(?:of |in )?{year}",
        rf"{year}[-/.]{m}[-/.]{d}",
        rf"(?:{d}[-/.]{m}|{m}[-/.]{d})[-/.](?:{year}|{year[-2:]})",
    )
    for match in re.finditer(rf"\b(?:{'|'.join(forms)})\b", text, re.IGNORECASE):
        yield match.span()


def find_amount(name: str, text: str) -> Iterator[Span]:
    """Spans with the value of `name`, or that value rounded. They take in the unit if the name has one."""
    own = _NUMBER.match(name)
    if not own:
        return
    value, has_unit = _value(own), own.end() < len(name)
    for match in _NUMBER.finditer(text):
        rounded = value and abs(_value(match) / value - 1) < 0.005 and (own[3] or match[4])
        if _value(match) == value or rounded:
            unit = _UNIT.match(text, match.end()) if has_unit else None
            if not unit:
                yield match.span()
            else:
                yield match.start(), unit.end() - (unit[0].endswith(")") and "(" not in unit[0])
    if not has_unit and value in range(len(SMALL_NUMBERS)):
        for match in re.finditer(rf"\b{SMALL_NUMBERS[int(value)]}\b(?! of)", text, re.IGNORECASE):
            yield match.span()


def leading_number(text: str) -> int:
    """The length of the number that it starts with, or 0."""
    return found.end() if (found := _NUMBER.match(text)) else 0


def states_amount(name: str, written: str) -> bool:
    """Whether what `find_amount` found is the amount itself, or that amount rightly rounded to the digits shown."""
    own, found = _NUMBER.match(name), _NUMBER.match(written)
    if not (own and found):
        return True
    last_digit = 0.1 ** max(len(found[3] or "") - 1, 0) * _SCALES.get(found[4], 1)
    return abs(_value(found) - _value(own)) <= 0.500001 * last_digit


def _value(number: re.Match[str]) -> float:
    sign, whole, fraction, scale = number.groups()
    return (-1 if sign else 1) * float(whole.replace(",", "") + (fraction or "")) * _SCALES.get(scale, 1)
