"""The shipped models. These tests download their backbones, and say what must be true of a text, not its words."""

import re
from pathlib import Path

import pytest

import graphllada
from graphllada.evaluation.metrics.references import score
from graphllada.models.name_classes import name_classifier
from graphllada.models.storage.shipped import SHIPPED
from graphllada.settings import read_recipe

ROOT = Path(__file__).parent.parent
ADA = [("Ada Lovelace", "birthPlace", "London"), ("Ada Lovelace", "knownFor", "the Analytical Engine")]


@pytest.fixture(scope="module")
def model():
    return graphllada.load()


def written(model, *facts, **settings):
    """The model's own first text, with no guard to put a plain sentence in its place."""
    (result,) = model.verbalize([facts], guard=False, **settings)
    assert {piece.method for piece in result.pieces} == {"model"} and not result.problems
    return result.text


def test_the_readmes_example_is_all_the_models_own_and_passes(model):
    results = model.verbalize(graphllada.read(ROOT / "examples/facts.ttl"))
    assert {check for result in results for check in result.checks} == {"verified"}
    shown = (ROOT / "README.md").read_text(encoding="utf-8").partition("```text\n")[2].splitlines()
    assert all(name in line for own, line in zip(results, shown, strict=False) for _, _, name in own.triples)


def test_names_come_out_as_they_went_in(model):
    (result,) = model.verbalize([[("Łódź", "twin town", "東京"), ("Łódź", "nickname", "<mask>")]])
    assert all(name in result.text for name in ("Łódź", "東京", "<mask>")) and not result.fallback


@pytest.mark.parametrize(
    ("facts", "pattern"),
    [
        ([("Python", "influenced", "Julia")], r"^Python (has )?influenced Julia|^Julia \w+ influenced by Python"),
        ([("Initech", "acquires", "Globex")], r"^Initech (has )?acquire[sd] Globex"),
        ([("Ann Lee", "mentor", "Bob Ray")], r"Lee's mentor is Bob|mentor of Ann Lee is Bob|Lee \w+ mentored by Bob"),
        ([("Ann Lee", "per:city_of_birth", "Oslo")], r"born in Oslo|of birth .*is Oslo"),
        ([("Roma", "nominatedFor", "Golden Lion")], r"nominated for (the )?Golden Lion"),
        ([("Pump 7", "valve_count", "12")], r"12 valves|valve count"),
        ([("Pale Ale", "hasHop", "Citra"), ("Pale Ale", "hasHop", "Mosaic")], r"\bhops\b"),
        ([("Ann Lee", "OWNS", "Rex")], r"Ann Lee owns Rex"),
        ([("The Mill", "familyFriendly", "yes")], r"is family.friendly"),
        ([("The Mill", "familyFriendly", "no")], r"not family.friendly"),
        ([("Ann Lee", "worksAt", "Acme", {"from": 2019, "until": 2022})], r"worked (at|for) Acme.* 2019 \w+ 2022"),
        ([("Ann Lee", "livesIn", "Oslo"), ("Ann Lee", "deathDate", "1990-01-02")], r"\blived in Oslo"),
    ],
)
def test_a_relation_keeps_its_sense_direction_and_time(model, facts, pattern):
    assert re.search(pattern, written(model, *facts))


def test_two_relations_with_one_value_are_both_stated(model):
    (result,) = model.verbalize([[("Grieg", "birthPlace", "Bergen"), ("Grieg", "deathPlace", "Bergen")]])
    assert "born in Bergen" in result.text and "died in Bergen" in result.text and not result.fallback


def sold_as(model, wording):
    facts = ("Aero X2", "seller", "Klang Shop"), ("Aero X2", "weight", "250 g")
    return model.verbalize([facts], reword={"seller": wording})[0]


@pytest.mark.parametrize("wording", ["You can buy {s} from {o}", "Order {s} from {o}", "Ask {o} about {s}"])
def test_a_given_wording_is_followed_and_keeps_its_own_subject(model, wording):
    text, sentence = sold_as(model, wording).text, wording.format(s="(the )?(Aero X2|it)", o="(the )?Klang Shop")
    assert re.search(f"{sentence}[.,]", text, re.IGNORECASE) and "250 g" in text


def test_the_model_joins_a_given_wording_to_other_facts(model):
    result = sold_as(model, "{s} is on sale at {o}")
    assert "is on sale at" in result.text and result.text.count("Aero X2") == 1 and not result.fallback


@pytest.mark.parametrize(("name", "least"), [("default", 35), ("webnlg", 45)])
def test_dev_graphs_get_good_text_with_no_guessed_gender(data, name, least):
    graphs = graphllada.read(data / "webnlg/dev")[::42]
    results = graphllada.load(name).verbalize(graphs)
    assert score([own.text for own in results], graphs).bleu > least
    assert not [own for own in results if re.search(r"\b(he|she|his|her)\b", own.text, re.IGNORECASE)]
    assert sum(own.fallback for own in results) < 6


def test_they_are_small_and_have_their_recipes_settings(model):
    assert sum(path.stat().st_size for path in SHIPPED["default"].parent.rglob("*.*")) < 40_000_000
    recipe = read_recipe(ROOT / "train/default.toml")
    assert model.model.settings == recipe.model and recipe.model.licence == "apache-2.0"
    assert model.decoding == recipe.decoding == model.settings(preset="balanced")


@pytest.mark.parametrize(
    ("template", "text"),
    [
        (
            "Born in {}, {} is best known for {}.",
            "Born in London, Ada Lovelace is best known for the Analytical Engine.",
        ),
        (
            "Ada Lovelace {} London and is known for {}.",
            "Ada Lovelace was born in London and is known for the Analytical Engine.",
        ),
    ],
)
def test_it_writes_around_fixed_text(model, template, text):
    assert written(model, *ADA, template=template) == text


def test_a_template_gets_its_true_filling_or_is_flagged(model):
    graphs = [[("Ada Lovelace", relation, "Lord Byron")] for relation in ("father", "rival", "employer")]
    true, rival, employer = model.verbalize(graphs, template="{} was the daughter of {}.")
    assert (true.text, true.problems) == ("Ada Lovelace was the daughter of Lord Byron.", ())
    assert rival.checks == employer.checks == ("failed",)


def test_names_are_told_apart_for_reuse(model):
    class_of = name_classifier(model.model)
    assert [class_of(name).person for name in ("Maria Keller", "Rotterdam")] == [True, False]
    # The probe errs towards no article.
    with_the = ("University of Leeds", "University of Oslo", "Ministry of Health", "United Kingdom", "Royal Society")
    assert sum(class_of(name).the for name in with_the) >= 3
    assert not any(class_of(name).the for name in ("Leeds", "Acme", "Maria Keller"))


def test_douglas_adams_is_told_in_the_past(model, data):
    (result,) = model.verbalize(graphllada.read(data / "rdf/wikidata-Q42.ttl"))
    assert not result.missing and re.search(r"born .{0,25}in Cambridge", result.text)
    assert not re.search(r"\b(lives|resides|is educated|is employed)\b", result.text)
    assert re.search(r"1991 \w+ 11 May 2001|start time: 25 November 1991", result.text)
