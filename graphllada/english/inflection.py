"""Plurals, articles, lists and ordinals."""

import re
from collections.abc import Sequence

from graphllada.english.dictionary import plurals_of
from graphllada.english.words import PREPOSITIONS

# The dictionary lacks these units, or gives another plural first.
_SAME_PLURAL = re.compile(r"\w*hertz|siemens|lux|yen|yuan|won|percent|series|species|staff|horsepower|\w+craft")
_OTHER_PLURALS = {"foot": "feet", "person": "people", "millennium": "millennia"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


def with_s(word: str) -> str:
    """A regular noun's plural, or a verb's third person."""
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")


def plural(phrase: str) -> str:
    """ "place of birth" becomes "places of birth", and "degree Celsius" becomes "degrees Celsius"."""
    words = phrase.split()
    after_head = (n for n, word in enumerate(words) if n and (word in PREPOSITIONS | {"per", "or"} or word.istitle()))
    head = len(words) - 1 if words[0][0].isupper() else next(after_head, len(words)) - 1
    if head and words[head].endswith("ed"):  # "award received"
        head -= 1
    noun = words[head]
    if noun.isalpha() and noun.islower() and not _SAME_PLURAL.fullmatch(noun) and not re.search("[^su]s$", noun):
        changed = (form for form in plurals_of(noun) if form != noun)
        words[head] = _OTHER_PLURALS.get(noun) or next(changed, noun if plurals_of(noun) else with_s(noun))
    return " ".join(words)


def article(noun: str) -> str:
    """By the sound of its first word. Capitals are spelled out, unless they can be said as a word, as NASA can."""
    if re.match(r"[A-Z](?:[A-Z]{0,2}|[^\WAEIOUa-z_\d][A-Z]+)(?![A-Za-z])", noun):
        return "an" if noun[0] in "AEFHILMNORSX" else "a"
    vowel = r"(?!eu|one\b|uni(?![dmn])|us[aeu]|ut[io]|ur[aiou]|uk|ug[a])[aeiou]|h(our|eir|ono|ones)|8|1[18](?!\d)"
    return "an" if re.match(vowel, noun.lower()) else "a"


def with_article_for(before: str, noun: str) -> str:
    """The words before a noun, with an "a" or "an" at their end made to suit it."""
    return re.sub(r"\b([Aa])n? $", lambda found: f"{found[1]}{article(noun)[1:]} ", before)


def listing(items: Sequence[str], conjunction: str = "and") -> str:
    return "".join(item + separator for item, separator in zip(items, separators(items, conjunction), strict=True))


def separators(items: Sequence[str], conjunction: str = "and") -> list[str]:
    """What follows each item of a list. Items that hold commas are kept apart by semicolons."""
    if len(items) > 2 and any(", " in item for item in items):
        return [*["; "] * (len(items) - 2), f"; {conjunction} ", ""]
    return [*[", "] * (len(items) - 2), f" {conjunction} ", ""][-len(items) :]


def ordinal(number: int) -> str:
    return _ORDINALS[number - 1] if number <= len(_ORDINALS) else with_suffix(number)


def with_suffix(number: int) -> str:
    """22 becomes "22nd"."""
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
