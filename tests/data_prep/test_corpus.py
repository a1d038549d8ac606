"""The project's corpus, and what is composed from it."""

import random

import pytest
from build_corpus import composed, corpus, whole, write
from composing.clauses import PAST, PERFECT, PLURAL, inflected
from composing.files import CORPUS, CorpusError, Entry, Fact, read_entries, read_texts
from composing.held_out import HeldOut, read_tsv, spelling
from composing.variants import Variants
from planting.cases import Case, read_judged
from planting.faults import Planter
from planting.restating import restatements

import graphllada
from graphllada.settings import DataSettings, ModelSettings
from graphllada.training.data.examples import build_examples


@pytest.fixture(scope="module")
def written():
    return corpus()


def relations_of(written):
    entries, texts = written
    qualifiers = {own.relation for entry in entries for own in entry.qualifiers}
    in_texts = {name for text in texts for fact in text.facts for name in (fact.relation, *dict(fact.qualifiers))}
    judged = {f.relation for path in CORPUS.glob("judged/*.txt") for case in read_judged(path) for f in case.facts}
    return {entry.relation for entry in entries} | qualifiers | in_texts | judged


def test_it_is_as_broad_as_the_docs_say(written):
    assert len({spelling(entry.relation) for entry in written[0]}) > 7000 and len(written[1]) > 2500


def test_no_held_out_relation_is_in_it(written, data):
    lists = (row for path in (data / "relations").glob("*.tsv") for row in read_tsv(path))
    for held_out in HeldOut.of(data / "rel2text"), HeldOut(row["label"] for row in lists if row["held_out"]):
        assert "HAS_EMPLOYER" in held_out and "supplier" not in held_out
        assert not [relation for relation in relations_of(written) if relation in held_out]


def test_training_finds_every_node_in_nearly_every_pair(written, tmp_path):
    held_out, (entries, texts) = HeldOut(["maker"]), written
    records = list(composed(entries, held_out, 500, random.Random(0)))
    assert records == list(composed(entries, held_out, 500, random.Random(0)))
    write(tmp_path / "pairs.jsonl", [*records, *(whole(text, noted=True) for text in texts[::10])])
    examples = build_examples(graphllada.read(tmp_path / "pairs.jsonl"), DataSettings(all_nodes=True), ModelSettings())
    assert len(examples.left_out) < 0.01 * len(examples.kept)


@pytest.mark.parametrize(
    ("wording", "form", "expected"),
    [
        ("{s} supplies {o}", PAST, "{s} supplied {o}"),
        ("{s} teaches at {o}", PERFECT, "{s} has taught at {o}"),
        ("{s} has the track {o}", PLURAL, "{s} have the track {o}"),
        ("the mayor of {s} is {o}", PAST, "the mayor of {s} was {o}"),
        ("{s} is a member of {o}", PLURAL, None),
    ],
)
def test_a_wording_changes_its_tense_and_number(wording, form, expected):
    assert inflected(wording, form) == expected


def test_a_line_that_lacks_a_slot_or_a_name_is_refused(write):
    with pytest.raises(CorpusError, match=r"a.txt:2: .*once each"):
        read_entries(write("a.txt", "\nage | person | count | {s} is old"), {})
    with pytest.raises(CorpusError, match="lacks 'Oslo'"):
        read_texts(write("b.txt", "Ann | age | 9\n| home | Oslo\n> Ann is 9."))


def test_judged_texts_are_read_with_their_labels(write):
    (true, faulty) = read_judged(
        write("a.txt", "Ann | age | 9\n| home | Oslo\n> Ann, 9, is in Oslo.\n!1 -2 > Ann [[Lee]] is 8.")
    )
    assert true.record()["verdicts"] == ["stated", "stated"]
    assert faulty.record()["verdicts"] == ["contradicted", "missing"] and faulty.text[slice(*faulty.added[0])] == "Lee"


@pytest.mark.parametrize(
    ("kind", "facts", "text"),
    [
        ("reversed", [("Bob", "mentors", "Ann")], "Ann mentors Bob."),
        ("denied", [("Ann", "mentors", "Bob")], "Ann does not mentor Bob."),
        ("another relation", [("Ann", "pays", "Bob")], "Ann mentors Bob."),
    ],
)
def test_a_planted_fault_is_what_its_kind_says(kind, facts, text):
    true = [
        Case((Fact("Ann", "mentors", "Bob"),), "Ann mentors Bob."),
        Case((Fact("Cy", "pays", "Di"),), "Cy pays Di."),
    ]
    planted = [Planter(true, random.Random(seed)).plant(true[0], kind) for seed in range(9)]
    assert (tuple(Fact(*fact) for fact in facts), text) in [(own.facts, own.text) for own in planted if own]
    assert all(own.faults == {0: "contradicted"} for own in planted if own)


def test_a_wording_gives_other_names_for_its_relation_with_their_direction():
    entry = Entry("supplier", "person", "person", ("{s} is supplied by {o}", "{o} is the supplier of {s}"), "")
    assert {("supplied", True), ("supplied by", False), ("supplier", False), ("supplier of", True)} <= {
        *restatements(entry)
    }


def test_a_coined_number_is_worded_with_its_relations_own_noun_or_unit():
    variants = Variants(HeldOut([]), random.Random(0))
    entry = Entry("seats", "person", "count", ("{s} seats {o}",), "here", True, False)
    coined = {own.relation: own.wordings[0] for own in (variants(entry) for _ in range(1500))}
    counts = {name: words for name, words in coined.items() if name.endswith("ch count") and "{s} has {o}" in words}
    volumes = [words for name, words in coined.items() if name.endswith(" m3") and " per " not in name]
    assert counts and all(words.startswith(f"{{s}} has {{o}} {name[:-6]}") for name, words in counts.items())
    assert all(words.endswith(("ches", "chs")) for words in counts.values())
    assert volumes and all(words.endswith("{o} cubic metres") for words in volumes)
