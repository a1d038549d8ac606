"""Qualifiers, descriptions, given wordings and tense, from the input to the prompt and the record."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import random_model

import graphllada
from graphllada import InputError
from graphllada.graphs.names import name_relation
from graphllada.graphs.qualifiers import adjoined, spread
from graphllada.graphs.readers.records import to_triples
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import DataSettings, DecodingSettings, ModelSettings
from graphllada.training.data.examples import build_examples, in_text_order

JOB = ["Ann", "employer", "Acme", {"role": "pilot", "from": 2019, "until": "2022-03-01", "note": None}]


@pytest.fixture
def read(write):
    return lambda record, **rules: graphllada.read(write("g.jsonl", json.dumps(record)), **rules)


@pytest.fixture
def babbler(backbone):
    """It fails every check, so its texts are the plain sentences."""
    return Verbalizer(random_model(backbone, notes=True), DecodingSettings(retries=0, steps=1))


def prompt_of(model, graph):
    prompter, first_node = model.model.prompter, model.model.vocabulary.first_node
    (job,) = model.cutter()(graph)
    tokens = prompter.prompt(spread(job.triples)).tokens[1:-1]
    return "".join(f" <{t - first_node}>" if t >= first_node else prompter.backbone.decode([t]) for t in tokens)


@pytest.mark.parametrize(
    ("record", "prompt"),
    [
        ({"triples": [["Ann", "mayor", "Bob", {"from": "Oslo"}]]}, " <0> Ann: mayor <1> Bob; + from <2> Oslo;"),
        ({"descriptions": {"mayor": "head"}}, " <0> Ann: mayor <1> Bob [ head];"),
        ({"wordings": {"mayor": "{o} leads {s}."}}, " <0> Ann <1> Bob = <1> leads <0>;"),
        ({"ended": ["Ann"]}, " <0> Ann: mayor <1> Bob (past);"),
        ({"triples": [["Ann", "died", "Oslo"]]}, " <0> Ann: died <1> Oslo (past);"),
    ],
)
def test_the_model_reads_what_is_noted(babbler, read, record, prompt):
    assert prompt_of(babbler, read({"triples": [["Ann", "mayor", "Bob"]]} | record)[0]) == prompt


def test_qualifiers_are_stated_and_recorded_whatever_the_model_writes(babbler, read):
    (result,) = babbler.verbalize(read({"triples": [JOB, ["Ann", "employer", "Acme", {"role": "cook"}]]}))
    assert result.text == (
        "The employer of Ann is Acme (role: pilot; from: 2019; until: 1 March 2022). "
        "The employer of Ann is Acme (role: cook)."
    )
    assert result.qualifiers[1] == (("role", "cook"),) and not result.missing
    assert graphllada.Result.from_json(json.dumps(result.to_dict()), "") == result


def test_a_fact_with_more_qualifiers_than_a_piece_holds_loses_none(babbler):
    (result,) = babbler.verbalize([[["Ann", "friend", "Bob", {f"q{n}": f"v{n}" for n in range(20)}]]])
    assert all(f"q{n}: v{n}" in result.text for n in range(20))


def test_a_changed_qualifier_is_revised(babbler):
    old = babbler.verbalize([[JOB, ["Bob", "friend", "Cyd"]]])
    (new,) = babbler.revise(old, [[[*JOB[:3], {"role": "cook"}], ["Bob", "friend", "Cyd"]]])
    assert new.text == "The employer of Ann is Acme (role: cook). The friend of Bob is Cyd."


def test_a_given_wording_is_used_even_by_a_model_that_cannot_read_it(toy_model, read):
    graphs = read({"triples": [["Ann", "friend", "Bob"]]}, reword={"friend": "you can reach {s} through {o}"})
    assert graphllada.load(toy_model).verbalize(graphs)[0].text == "You can reach Ann through Bob."


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"wordings": {"b": "{s} and {s}"}}, "needs {s} and {o} once each"),
        ({"descriptions": {"B": "x"}}, "which no triple has"),
        ({"ended": ["c"]}, "this graph's subjects"),
        ({"triples": [["a", "b", "c", {"d": {"e": 1}}]]}, "a qualifier of triple 1"),
    ],
)
def test_a_wrong_note_is_refused_with_its_line(read, record, cause):
    with pytest.raises(InputError, match=r"g.jsonl:1") as error:
        read({"triples": [["a", "b", "c"]]} | record)
    assert cause in str(error.value)


@given(st.permutations(spread(to_triples([JOB, [*JOB[:3], {"role": "cook"}], ["Ann", "age", "9"]], ""))))
def test_in_any_plan_a_qualifier_follows_its_own_fact(order):
    plan, fact = adjoined(order), None
    for triple in plan:
        fact = fact if triple.qualifies else triple
        assert triple.qualifies in (None, fact)
    assert sorted(map(repr, plan)) == sorted(map(repr, order))


def test_training_follows_the_text_through_qualifiers_and_repeated_values(read):
    record = {
        "triples": [["Ann", "birthPlace", "Oslo"], ["Ann", "home", "Oslo"], [*JOB[:3], {"from": 2019, "role": "cook"}]],
        "text": "Ann was born in Oslo, joined Acme as a cook in 2019, and lives in Oslo.",
    }
    (example,) = build_examples(read(record), DataSettings(), ModelSettings(copies=True)).kept
    order = [triple.relation for triple in in_text_order(example.triples, example.wording)]
    assert order == ["birth place", "employer", "role", "from", "home"]


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("per:city_of_birth", "city of birth"),
        (":ACTED_IN", "acted in"),
        (":OWNS", "owns"),
        ("HAS", "has"),
        ("CITY", "city"),
        ("ISBN", "ISBN"),
        ("VAT", "VAT"),
        ("name:en", "name:en"),
        ("/people/person/place_of_birth", "place of birth"),
        ("/award/nominee/award_nominations./award/nomination/award", "award nominations award"),
        ("km/h", "km/h"),
    ],
)
def test_a_relation_loses_its_prefix_or_path(written, words):
    assert name_relation(written) == words
