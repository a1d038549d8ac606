"""Other spellings of an entry, and entries for words that the corpus lacks, which a model can state only by copying."""

import gzip
import random
import re
import string
from dataclasses import replace
from importlib.resources import files

from lemminflect import getAllInflections, getAllLemmas

from composing.files import Entry
from composing.held_out import HeldOut
from graphllada.english.inflection import article, plural
from graphllada.graphs.names import name_relation

_RESPELLED, _SWAPPED, _COINED = 0.1, 0.08, 0.2
# Few entries have a bare number, and its noun or unit must be made from the relation's words.
_COINED_NUMBER = 0.4
# As a heading ends, and as a text writes it.
_UNITS = {own: own for own in ("kg", "g", "mg", "mm", "cm", "m", "km", "ml", "ppm", "hours", "days", "years", "tonnes")}
_UNITS |= {"kw": "kW", "kwh": "kWh", "eur": "EUR", "usd": "USD", "gbp": "GBP", "ha": "hectares", "l": "litres"}
_UNITS |= {"pct": "percent", "percent": "percent", "min": "minutes", "sec": "seconds", "months": "months", "ft": "feet"}
_UNITS |= {"m2": "square metres", "km2": "square kilometres", "cm2": "square centimetres", "sqm": "square metres"}
_UNITS |= {"m3": "cubic metres", "cm3": "cubic centimetres", "sq ft": "square feet", "lb": "pounds", "oz": "ounces"}
_UNITS |= {"hrs": "hours", "weeks": "weeks", "ms": "milliseconds", "mph": "mph", "kph": "km/h", "rpm": "rpm"}
_UNITS |= {"mb": "MB", "gb": "GB", "mhz": "MHz", "mw": "MW", "kpa": "kPa", "db": "dB", "psi": "psi", "dl": "decilitres"}
_RATES = {own: own for own in ("kg", "hour", "day", "week", "month", "year", "tonne", "unit", "person", "km")}
_RATES |= {"m2": "square metre", "m3": "cubic metre", "l": "litre", "ha": "hectare", "min": "minute", "yr": "year"}


class Variants:
    def __init__(self, held_out: HeldOut, rng: random.Random) -> None:
        self._held_out, self._rng = held_out, rng
        table = gzip.decompress((files("lemminflect") / "resources" / "infl_lu.csv.gz").read_bytes()).decode()
        rows = [line.split(",")[:2] for line in table.splitlines()]
        words = [(word, kind) for word, kind in rows if re.fullmatch("[a-z]{4,11}", word) and word not in held_out]
        self._nouns = [word for word, kind in words if kind == "noun" and set(getAllLemmas(word)) == {"NOUN"}]
        self._things = [word for word, kind in words if kind == "noun" and len(word) < 8 and plural(word) != word]
        self._doers = [noun for noun in self._nouns if noun.endswith(("er", "or"))]
        self._adjectives = [word for word, kind in words if kind == "adj" and set(getAllLemmas(word)) == {"ADJ"}]
        verbs = (word for word, kind in words if kind == "verb" and set(getAllLemmas(word)) == {"VERB"})
        self._verbs = [verb for verb in verbs if {"VBZ", "VBD"} <= set(getAllInflections(verb, "VERB"))]

    def __call__(self, entry: Entry) -> Entry:
        draw = self._rng.random()
        if entry.objects in ("count", "decimal") and self._rng.random() < _COINED_NUMBER:
            varied = self._coined_number(entry)
        elif draw < _COINED:
            varied = self._coined(entry)
        elif draw < _COINED + _SWAPPED:
            varied = self._swapped(entry)
        else:
            varied = self._respelled(entry) if draw < _COINED + _SWAPPED + _RESPELLED else entry
        return entry if varied.relation in self._held_out else varied

    def _respelled(self, entry: Entry) -> Entry:
        """Case and separators are gone before a model reads a relation, so only "has" and "is" are varied."""
        words, wording = name_relation(entry.relation), entry.wordings[0]
        bare = re.sub("^(has|is) ", "", words)
        if re.fullmatch(rf"(the {re.escape(bare)} of {{s}}|{{s}}'s {re.escape(bare)}) is {{o}}", wording):
            if isinstance(entry.objects, tuple) and self._rng.random() < 0.4:
                inverse = (f"{{s}} is the {bare} of {{o}}",)
                return _like(entry, f"{self._rng.choice(['', 'is '])}{bare} of", inverse)
            return replace(entry, relation=bare if bare != words else f"has {words}")
        if wording.startswith(f"{{s}} is {bare} "):
            return replace(entry, relation=bare if bare != words else f"is {words}")
        return entry

    def _swapped(self, entry: Entry) -> Entry:
        """A noun that the relation shares with its wording becomes another in both."""
        words, wording = name_relation(entry.relation), entry.wordings[0]
        shared = [w for w in words.split() if set(getAllLemmas(w)) >= {"NOUN"} and w in getAllLemmas(w)["NOUN"]]
        shared = [w for w in shared if len(w) > 3 and re.search(rf"(\bthe|\ban?|'s) (\w+ )?{re.escape(w)}\b", wording)]
        if not shared or entry.ambiguous or entry.objects == "boolean":
            return entry
        old, new = re.escape(self._rng.choice(shared)), self._rng.choice(self._nouns)
        wording = re.sub(rf"\b{old}\b", new, re.sub(rf"\ban? (?={old}\b)", f"{article(new)} ", wording))
        return _like(entry, re.sub(rf"\b{old}\b", new, words), (wording,))

    def _coined(self, entry: Entry) -> Entry:
        """The plainest wording of a dictionary word, between the entry's kinds."""
        rng = self._rng
        forms = getAllInflections(rng.choice(self._verbs), "VERB")
        does, did = forms["VBZ"][0], forms["VBD"][0]
        done, noun = forms.get("VBN", [did])[0], self._compound(rng.choice([self._nouns, self._doers]))
        if entry.objects in ("date", "year") and rng.random() < 0.4:
            noun = f"{self._compound(self._nouns)} {entry.objects}"
            return _like(entry, noun, (f"the {noun} of {{s}} is {{o}}",))
        if entry.objects in ("date", "year"):
            wording = f"{{s}} was {done} {'on' if entry.objects == 'date' else 'in'} {{o}}"
            return _like(entry, done + rng.choice(["", "", " at", " on", " date"]), (wording,))
        if entry.objects == "boolean":
            return self._coined_boolean(entry, does, done)
        if isinstance(entry.objects, str) and entry.objects != "person":
            noun = self._compound(self._nouns)
            return _like(entry, noun, (f"the {noun} of {{s}} is {{o}}",))
        preposition = rng.choice(["by", "by", "by", "by", "in", "with", "for", "to", "from"])
        owned = f"the {noun} of {{s}} is {{o}}", f"the {plural(noun)} of {{s}} are {{o}}"
        phrase = f"{does} {plural(self._compound(self._things))} {rng.choice(['to', 'from', 'for', 'with', 'at'])}"
        relation, wording, listed = rng.choice([
            (phrase, f"{{s}} {phrase} {{o}}", ""),
            *[(does, f"{{s}} {does} {{o}}", "")] * 3,
            *[(did, f"{{s}} {did} {{o}}", "")] * 2,
            *[(f"{done} {preposition}", f"{{s}} {rng.choice(['is', 'was'])} {done} {preposition} {{o}}", "")] * 2,
            *[(noun, *owned)] * 3,
            (f"has {noun}", *owned),
            (f"{noun} of", f"{{s}} is the {noun} of {{o}}", ""),
        ])  # fmt: skip
        return replace(_like(entry, relation, (wording,)), list_wording=listed or wording)

    def _coined_number(self, entry: Entry) -> Entry:
        """A count of things, or a measure whose heading ends in its unit."""
        rng = self._rng
        noun = self._compound(self._things)
        if entry.objects == "count" and rng.random() < 0.55:
            things = plural(noun)
            name = rng.choice([*[f"{noun} count"] * 4, f"number of {things}", f"num {things}", f"no. of {things}"])
            return _like(entry, name, (f"{{s}} has {{o}} {things}",))
        heading, unit = rng.choice(list(_UNITS.items()))
        if rng.random() < 0.2:
            short, long = rng.choice(list(_RATES.items()))
            heading, unit = f"{heading} per {short}", f"{unit} per {long}"
        return _like(entry, f"{noun} {heading}", (f"{{s}} has {article(noun)} {noun} of {{o}} {unit}",))

    def _compound(self, heads: list[str]) -> str:
        """A noun, which may follow another, an adjective or an acronym."""
        rng = self._rng
        acronym = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(2, 4)))
        modifier = rng.choices(["", rng.choice(self._nouns), rng.choice(self._adjectives), acronym], [11, 5, 3, 1])[0]
        return f"{modifier} {rng.choice(heads)}".lstrip()

    def _coined_boolean(self, entry: Entry, does: str, done: str) -> Entry:
        rng = self._rng
        noun, adjective = rng.choice(self._nouns), rng.choice(self._adjectives)
        state, do = rng.choice([done, adjective, f"{noun} {done}"]), getAllLemmas(does, "VERB")["VERB"][0]
        relation, true, false = rng.choice([
            *[(rng.choice(["", "is "]) + state, f"is {state}", f"is not {state}")] * 3,
            (f"has {noun}", f"has {article(noun)} {noun}", f"does not have {article(noun)} {noun}"),
            (f"{does} {plural(noun)}", f"{does} {plural(noun)}", f"does not {do} {plural(noun)}"),
        ])  # fmt: skip
        return _like(entry, relation, (f"{{s}} {true}", f"{{s}} {false}"))


def _like(entry: Entry, relation: str, wordings: tuple[str, ...]) -> Entry:
    """Another relation between the same kinds."""
    return Entry(
        relation, entry.subjects, entry.objects, wordings, entry.place, entry.subject_is_person, entry.object_is_person
    )
