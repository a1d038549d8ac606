"""The shipped checker, as `check` uses it. These tests download its backbone."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import graphllada
from graphllada import InputError

INFLUENCED = [("Python", "influenced", "Julia")]
ADA = [("Ada Lovelace", "birthPlace", "London"), ("Ada Lovelace", "birthDate", "1815-12-10")]
JOB = [("Ann Lee", "worksAt", "Acme", {"from": 2019, "until": 2022})]
HIRED = [("Ann Lee", "employer", "Acme", {"start time": 1996})]


def checked(graph, text):
    return graphllada.check([graph], [text])[0]


@pytest.mark.parametrize(
    ("graph", "text", "verdicts"),
    [
        (INFLUENCED, "Python influenced Julia.", ["stated"]),
        (INFLUENCED, "Julia was influenced by Python.", ["stated"]),
        (INFLUENCED, "Python is influenced by Julia.", ["contradicted"]),
        (INFLUENCED, "Python did not influence Julia.", ["contradicted"]),
        (ADA, "Ada Lovelace was born on December 10, 1815. She was born in London.", ["stated", "stated"]),
        (ADA, "Ada Lovelace was born on December 10, 1815. Her birthplace was London.", ["stated", "stated"]),
        (ADA, "Ada Lovelace was born in London.", ["stated", "missing"]),
        (ADA, "Ada Lovelace was born on 10 December 1815 and died in London.", ["contradicted", "stated"]),
        (ADA, "Ada Lovelace was born in London on 11 December 1815.", ["stated", "contradicted"]),
        ([("Lamp", "price", "119.90 EUR")], "The Lamp costs 119.50 EUR.", ["contradicted"]),
        ([("Lamp", "weight", "250 g")], "The Lamp weighs 250 g.", ["stated"]),
        ([("Ann Lee", "nationality", "Norway")], "Ann Lee is Norwegian.", ["stated"]),
        ([("The Mill", "familyFriendly", "no")], "The Mill is family friendly.", ["contradicted"]),
        (JOB, "Ann Lee worked at Acme from 2019 to 2022.", ["stated"]),
        (JOB, "Ann Lee worked at Acme from 2019 to 2021.", ["contradicted"]),
        (HIRED, "Ann Lee was employed by Acme from 1996.", ["stated"]),
        (HIRED, "Acme employed Ann Lee until 1996.", ["contradicted"]),
    ],
)
def test_each_fact_gets_its_verdict(graph, text, verdicts):
    check = checked(graph, text)
    assert [fact.verdict for fact in check.facts] == verdicts
    assert check.faithful == (set(verdicts) == {"stated"}) == (not check.problems)


def test_it_judges_by_the_text_and_not_by_the_world():
    pairs = [("France", "Paris"), ("Paris", "France"), ("Kwandu", "Telm")]
    checks = [checked([(s, "capital", o)], f"{o} is the capital of {s}.") for s, o in pairs]
    assert all(check.faithful for check in checks) and len({check.score for check in checks}) == 1


def test_a_verdict_and_an_addition_point_at_their_words():
    text = "Ada Lovelace was born in London. She was born on 10 December 1815 and won the Copley Medal."
    check = checked(ADA, text)
    assert [text[fact.start : fact.end] for fact in check.facts] == [text[:32], text[33:]]
    assert not check.faithful and "Copley Medal" in " ".join(text[own.start : own.end] for own in check.additions)


def test_a_long_text_is_read_to_its_end():
    graph = [(f"Pump {n}", "supplies", f"Tank {n}") for n in range(100, 250)]
    sentences = [f"{s} supplies {o}." for s, _, o in graph]
    sentences[-1] = "Tank 249 supplies Pump 249."
    random.Random(0).shuffle(graph)
    check = checked(graph, " ".join(sentences))
    assert [fact.triple for fact in check.facts if fact.verdict != "stated"] == [("Pump 249", "supplies", "Tank 249")]


def test_a_sentence_that_is_longer_than_the_model_is_read_too():
    true, false = (
        checked(INFLUENCED, f"{'and so on, ' * 200}and {own}") for own in ("Python influenced Julia", "so on")
    )
    assert true.facts[0].score > 10 * false.facts[0].score


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        (" . ", "is empty"),
        ("Ada Lovelace est née à London le 10 décembre 1815.", "is not in English"),
        ("Ada Lovelace wurde am 10. Dezember 1815 in London geboren.", "is not in English"),
        ("エイダ・ラブレスはロンドンで生まれた。", "is not in English"),
    ],
)
def test_a_text_that_cannot_be_read_says_why(text, problem):
    check = checked(ADA, text)
    assert not check.faithful and check.score == 0 and problem in check.problems[0]


@settings(max_examples=15)
@given(st.lists(st.text(max_size=60), min_size=1, max_size=3))
def test_any_text_gets_the_verdict_that_it_gets_alone(texts):
    texts = [*(f"Python influenced Julia{text}" for text in texts), "Python influenced Julia."]
    together = graphllada.check([INFLUENCED] * len(texts), texts)
    assert [(own.score, own.facts) for own in together] == [
        (c.score, c.facts) for c in (checked(INFLUENCED, t) for t in texts)
    ]


@pytest.mark.parametrize(
    ("texts", "keywords", "message"),
    [
        (None, {}, "has no text"),
        (["a", "b"], {}, "there are 1 graphs"),
        ("a", {}, "a list"),
        ([5], {}, "Give a string"),
        (["a " * 100_001], {}, "limit of 200,000"),
        (["a"], {"threshold": 1}, "threshold"),
    ],
)
def test_what_cannot_be_checked_is_refused(texts, keywords, message):
    with pytest.raises(InputError, match=message):
        graphllada.check([INFLUENCED], texts, **keywords)


@pytest.fixture
def two(write):
    texts = "Python influenced Julia.", "Julia influenced Python. <script>"
    return write("two.jsonl", "".join(json.dumps({"triples": INFLUENCED, "text": text}) + "\n" for text in texts))


def test_the_command_writes_records_a_summary_and_the_worst_first(run, two, tmp_path):
    status, _, err = run("check", two, "-o", tmp_path / "out.jsonl", "--report", tmp_path / "page.html")
    records = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert status == 0 and [(own["id"], own["faithful"]) for own in records] == [("1", True), ("2", False)]
    assert "2 checked, 1 faithful, 1 not" in err
    page = (tmp_path / "page.html").read_text()
    assert page.index("</span>2</h2>") < page.index("<h2>1</h2>") and "&lt;script&gt;" in page


def test_strict_fails_a_pipeline_only_for_an_unfaithful_text(run, two, write):
    assert run("check", two, "--strict")[0] == 1
    assert run("check", two, "--strict", "--predictions", write("p.txt", "Python influenced Julia.\n" * 2))[0] == 0


def test_a_wrong_count_of_predictions_leaves_the_earlier_output(run, two, write):
    earlier = write("out.jsonl", "earlier")
    status, _, err = run("check", two, "--predictions", write("p.txt", "One.\n"), "-o", earlier)
    assert status == 2 and "has 1 lines, and the data has 2 graphs" in err and earlier.read_text() == "earlier"


def test_evaluate_can_count_with_it(run, two, write):
    texts = write("p.txt", "Python influenced Julia.\nJulia influenced Python.\n")
    out = run("evaluate", two, "--predictions", texts, "--entailment", "--checker", "graphllada", "--json")[1]
    assert json.loads(out)[0]["omissions"] == 0.5
