"""The forms in which a node can be written. Each is derived from its name, in steps that have names."""

import re
import unicodedata
from collections.abc import Callable, Container, Iterator
from functools import lru_cache

from graphllada.english.dates import DAY, MONTHS
from graphllada.english.demonyms import DEMONYMS
from graphllada.english.inflection import plural, with_suffix
from graphllada.english.sentences import capitalised
from graphllada.graphs.triples import Kind
from graphllada.mentions.values import SMALL_NUMBERS

Form = tuple[str, ...]
"""The steps that lead to it. The name itself takes none."""
SURNAME, DEMONYM = "last word", "demonym"
_NO_BRACKETS, _PARTS = "no brackets", " parts"

_ENDING = re.compile(r" (language|people|music|[A-Z]\.? ?[A-Z]\.?|S\.p\.A\.|Inc\.?|Ltd\.?)$")
# What a short form may not drop: a numeral, as in "Delta II", or what looks like the rest of a list.
_TELLING = re.compile(r"\b[IVX]+$|, [^A-Z]| and |,.*,.*,")
_AMOUNT = re.compile(r"(-?)(\d{1,3}(?:,\d{3})+|[1-9]\d*|0)(\.\d+)?( \D.*)?")
_LONGEST = 200
"""A longer value is prose, and has one form."""
_DATES = (
    "{month} {day}, {year}", "{month} {nth}, {year}", "{month} {day} {year}", "{month} {nth} {year}",
    "{nth} {month} {year}", "{nth} {month}, {year}", "{day} {month}, {year}", "{nth} of {month} {year}",
    "{nth} of {month}, {year}", "the {nth} of {month} {year}", "the {nth} of {month}, {year}", "{day} {mon} {year}",
    "{mon} {day}, {year}", "{year}-{mm}-{dd}", "{dd}/{mm}/{year}", "{mm}/{dd}/{year}", "{dd}.{mm}.{year}",
)  # fmt: skip
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "no full stops": lambda name: re.sub(r"(?<=[A-Za-z])\.(?![a-z]{2})", "", name),
    "no commas": lambda name: name.replace(", ", " "),
    "no hyphens": lambda name: re.sub(r"(?<=[^\W\d])[-–](?=[^\W\d])", " ", name),
    "hyphens": lambda name: name.replace("–", "-"),
    "no accents": lambda name: re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name)),
    "no quotes": lambda name: re.sub(r"""(?<!\w)['"]+|['"]+(?!\w)|[,;]$""", "", name).strip(),
    "and": lambda name: name.replace(" & ", " and "),
    "plural": lambda name: plural(name.lower()) if re.fullmatch(r"[A-Za-z][a-z]+( [a-z]+)*", name) else name,
}
_CASES: dict[str, Callable[[str], str]] = {
    "lower case": lambda name: re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name),
    "small initial": lambda name: re.sub(r"^[A-Z][a-z]+\b", lambda word: word[0].lower(), name),
    "small last word": lambda name: re.sub(r"(?<= )[A-Z][a-z]+$", lambda word: word[0].lower(), name),
    "capital": capitalised,
    "title case": lambda name: re.sub(r"(?<!\S)[a-z](?=\w{3})", lambda first: first[0].upper(), capitalised(name)),
    "upper case": str.upper,
    "all lower case": str.lower,
}


def shortened(name: str) -> Iterator[tuple[Form, str]]:
    """The name, and what is left of it without its brackets, its parts after a comma, an ending or "The"."""
    parts = re.sub(r" ?\([^)]*\)", "", name).split(", ")
    cuts: list[tuple[Form, str]] = [((), name), ((_NO_BRACKETS,), ", ".join(parts))]
    cuts += [((f"{count}{_PARTS}",), ", ".join(parts[:count])) for count in range(1, len(parts))]
    for steps, short in cuts:
        yield steps, short
        if ending := _ENDING.search(short):
            yield (*steps, f"no {ending[1]}"), short[: ending.start()]
        yield (*steps, "no The"), short.removeprefix("The ")


def says_less(steps: Form) -> bool:
    """Whether it leaves out words that may be facts, as "AFIT" does of "AFIT, M.S. 1962"."""
    return any(step in (SURNAME, _NO_BRACKETS) or step.endswith(_PARTS) for step in steps)


def heads(name: str, others: Container[str]) -> Iterator[tuple[str, str]]:
    """Where it ends in one of the other names, what comes before, and that name: "Felipe VI" and "Spain"."""
    for link in re.finditer(r"(?:,| of| in)(?: the)? ", name[:_LONGEST]):
        if link.start() and name[link.end() :] in others:
            yield name[: link.start()], name[link.end() :]


@lru_cache(maxsize=1 << 14)
def forms_of(name: str, kind: Kind, term: str = "") -> dict[str, Form]:
    """Each way to write it, with the fewest steps that give it. The name itself is first."""
    forms: dict[str, Form] = {name: ()}
    if len(name) <= _LONGEST and kind in (Kind.NAME, Kind.NUMBER, Kind.DATE):
        found = _of_name(name) if kind is Kind.NAME else _of_date(name) if kind is Kind.DATE else _of_amount(name, term)
        for steps, written in sorted(found, key=lambda form: len(form[0])):
            forms.setdefault(unicodedata.normalize("NFC", written.strip()) or name, steps)
    return forms


def _of_name(name: str) -> Iterator[tuple[Form, str]]:
    for short, cut in {short: cut for cut, short in reversed([*shortened(name)])}.items():
        if cut and (not short or _TELLING.search(name.partition(short)[2])):
            continue
        for spelling, spelled in _changed(short, _SPELLINGS):
            yield from (((*cut, *spelling, *case), written) for case, written in _changed(spelled, _CASES))
    if demonym := DEMONYMS.get(name):
        yield (DEMONYM,), demonym
    if last := re.fullmatch(r"(?:[^\W\d_a-z]\S* ){1,3}([^\W\d_a-z][a-z][\w-]+)", name):
        yield (SURNAME,), last[1]


def _changed(name: str, changes: dict[str, Callable[[str], str]]) -> Iterator[tuple[Form, str]]:
    yield (), name
    yield from (((step,), written) for step, change in changes.items() if (written := change(name)) != name)


def _of_date(name: str) -> Iterator[tuple[Form, str]]:
    if (found := DAY.fullmatch(name)) and len(found[3]) == 4:
        day, month, year = found.groups()
        parts = {"day": day, "nth": with_suffix(int(day)), "month": month, "mon": month[:3], "year": year}
        parts |= {"dd": f"{int(day):02}", "mm": f"{MONTHS.index(month) + 1:02}"}
        yield from (((pattern,), pattern.format(**parts)) for pattern in _DATES)


def _of_amount(name: str, term: str) -> Iterator[tuple[Form, str]]:
    """None rounds it."""
    if not (found := _AMOUNT.fullmatch(name)):
        return
    sign, digits, fraction, unit = found.groups("")
    whole = int(digits.replace(",", ""))
    for grouping, written in ((), digits), (("no separators",), str(whole)), (("separators",), f"{whole:,}"):
        yield grouping, sign + written + fraction + unit
        if padded := re.match(rf'"?{sign}{whole}({re.escape(fraction or ".")}0+)(?![\deE])', term):
            yield (*grouping, "its zeros"), sign + written + padded[1] + unit
    if not (sign or fraction):
        if whole < len(SMALL_NUMBERS):
            yield ("in words",), SMALL_NUMBERS[whole] + unit
        for size, scale in (10**6, "million"), (10**9, "billion"):
            if size <= whole < 1000 * size and whole % (size // 100) == 0:
                yield ("scaled",), f"{whole / size:g} {scale}{unit}"
