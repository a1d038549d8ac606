"""The forms of a node, and learning which of them a set of texts prefers."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import triples

from graphllada.graphs.triples import Graph, Kind
from graphllada.graphs.values import write_date, write_number
from graphllada.mentions.choosing import FormChooser
from graphllada.mentions.finding import find_mentions, fold
from graphllada.mentions.forms import forms_of
from graphllada.mentions.uses import Uses
from graphllada.pipeline.finishing import with_forms
from graphllada.pipeline.jobs import Draft, Passage
from graphllada.pipeline.people import people_of
from graphllada.settings import DataSettings, ModelSettings
from graphllada.training.data.examples import build_examples
from graphllada.training.forms import learn_forms

PEOPLE = "Ada Okafor", "Ivan Holt", "Mira Sato", "Paul Verne", "Nora Quinn", "Omar Lind"


def examples_of(*pairs):
    graphs = [Graph(str(number), triples(*facts), (text,)) for number, (facts, text) in enumerate(pairs)]
    return build_examples(graphs, DataSettings(forms=True, all_nodes=True), ModelSettings())


def learned(*pairs, start=None):
    return learn_forms(examples_of(*pairs).aligned, start or FormChooser())


def styled(choose, facts, text, fixed=(), dates="learned"):
    facts = triples(*facts)
    mentions = find_mentions([node for fact in facts for node in (fact.subject, fact.object)], text)
    passage = Passage(facts, text, mentions, "model", Draft(None, None, text, mentions, fixed=fixed))
    done = with_forms(passage, list(map(choose, Uses(facts, people_of(facts)).in_text(text, mentions))), dates)
    assert [own.node for own in done.mentions] == [own.node for own in mentions]
    return done.text


def always(*steps):
    return FormChooser({step: {": ": 1.0} for step in steps})


@pytest.mark.parametrize(
    ("name", "kind", "some", "never"),
    [
        ("A.C. Milán", Kind.NAME, ["AC Milán", "A.C. Milan"], []),
        ("Abilene, Texas", Kind.NAME, ["Abilene", "Abilene Texas"], []),
        ("Pop music", Kind.NAME, ["pop music", "pop"], []),
        ("Death metal", Kind.NAME, ["death metal"], ["Death"]),
        ("Delta II", Kind.NAME, [], ["Delta"]),
        ("Bread, almonds, garlic", Kind.NAME, ["bread, almonds, garlic"], ["Bread", "Bread, almonds"]),
        ("Netherlands", Kind.NAME, ["Dutch"], []),
        ("example.org", Kind.NAME, [], ["exampleorg"]),
        ("1 May 1902", Kind.DATE, ["May 1, 1902", "the 1st of May 1902", "1902-05-01"], []),
        ("2,500,000 euros", Kind.NUMBER, ["2500000 euros", "2.5 million euros"], []),
        ("2,512,345", Kind.NUMBER, [], ["2.5 million", "2.51 million"]),
        ("007", Kind.NUMBER, [], ["7", "seven"]),
    ],
)
def test_forms_by_hand(name, kind, some, never):
    forms = list(forms_of(name, kind))
    assert forms[0] == name and set(some) <= set(forms) and set(never).isdisjoint(forms)


@given(st.decimals(-(10**10), 10**10, places=2) | st.integers(0, 5000).map(lambda n: Decimal(n * 10**5)))
def test_every_form_of_a_number_has_its_value(value):
    name = write_number(format(value, "f"))
    for form in forms_of(name, Kind.NUMBER, format(value, "f")):
        digits, _, scale = form.replace(",", "").partition(" ")
        if digits.isalpha():
            digits = "zero one two three four five six seven eight nine ten".split().index(digits)  # noqa: SIM905
        assert Decimal(digits) * {"": 1, "million": 10**6, "billion": 10**9}[scale] == value


@given(st.dates(date(1000, 1, 1)))
def test_every_form_of_a_date_is_that_day(day):
    patterns = "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"

    def readings(form):
        words = [word.rstrip("stndrh,") if word[0].isdigit() else word.rstrip(",") for word in form.split()]
        for pattern in patterns:
            try:
                yield datetime.strptime(" ".join(w for w in words if w not in ("the", "of")), pattern).date()
            except ValueError:
                continue

    assert all(day in readings(form) for form in forms_of(write_date(day.isoformat()), Kind.DATE))


@given(st.text("abAB Éé.,-()'東", min_size=1, max_size=20))
def test_no_form_of_a_name_is_empty_or_has_letters_of_its_own(name):
    for form, steps in forms_of(name, Kind.NAME).items():
        assert form and ("plural" in steps or set(fold(form)) <= set(fold(name)))


def test_a_house_style_carries_over_to_new_names():
    jobs = "Teacher", "Test pilot", "Architect", "Nurse", "Baker", "Engineer"
    countries = ("France", "French"), ("Peru", "Peruvian"), ("Japan", "Japanese")
    choose = learned(
        *(
            (
                [(name, "nationality", country), (name, "job", job), (name, "born", f"195{n}-03-1{n}")],
                f"{name} is a {demonym} {job.lower()}. {name.split()[1]} was born on March 1{n}, 195{n}.",
            )
            for n, (name, job, (country, demonym)) in enumerate(zip(PEOPLE, jobs, countries * 2, strict=True))
        ),
        *(([(name, "visited", "Peru")], f"{name} has been to Peru.") for name in PEOPLE),
    )
    facts = [("Lena Marsh", *own) for own in [("nationality", "Italy"), ("job", "Dentist"), ("born", "1980-07-02")]]
    text = "Lena Marsh is an Italy Dentist. Lena Marsh was born on 2 July 1980."
    assert styled(choose, facts, text) == "Lena Marsh is an Italian dentist. Marsh was born on July 2, 1980."
    assert styled(choose, facts, text, dates="iso").endswith("on 1980-07-02.")
    assert styled(choose, [("Ann", "visited", "Italy")], "Ann has been to Italy.") == "Ann has been to Italy."


def test_further_training_changes_only_what_its_texts_show():
    def dated(style):
        return [([(name, "born", f"1950-03-1{n}")], f"{name}: {style.format(n)}.") for n, name in enumerate(PEOPLE)]

    first = learned(*dated("March 1{}, 1950"), *(([(name, "job", "Baker")], f"{name} is a baker.") for name in PEOPLE))
    second = learned(*dated("1950-03-1{}") * 3, start=first)
    facts, text = [("Al", "born", "1980-07-02"), ("Al", "job", "Nurse")], "Al, born 2 July 1980, is a Nurse."
    assert styled(first, facts, text) == "Al, born July 2, 1980, is a nurse."
    assert styled(second, facts, text) == "Al, born 1980-07-02, is a nurse."


def test_texts_that_name_their_nodes_as_given_teach_nothing():
    assert learned(*(([(name, "job", "Baker")], f"{name} is a Baker.") for name in PEOPLE)) == FormChooser()


def test_a_pronoun_needs_a_gender_that_one_person_has():
    pairs = [
        ([(name, "gender", "female"), (name, "job", "baker")], f"{name} is female. She is a baker.") for name in PEOPLE
    ]
    choose, text = learned(*pairs), "Zoe is female. Zoe is a nurse."
    assert all(" She " not in "".join(map(str, own.wording)) for own in examples_of(*pairs).kept)
    facts = [("Zoe", "gender", "female"), ("Zoe", "job", "nurse")]
    assert styled(choose, facts, text) == "Zoe is female. She is a nurse."
    assert styled(choose, [*facts, ("Eve", "gender", "female")], text) == text
    assert styled(choose, facts[1:], text) == text


@pytest.mark.parametrize(
    ("step", "facts", "text", "expected"),
    [
        ("1 parts", [("Al", "school", "AFIT, M.S. 1962")], "Al attended AFIT, M.S. 1962.", None),
        ("1 parts", [("Al", "in", "Ayr, Ohio")], "Al is in Ayr, Ohio. Ayr, Ohio is.", "Al is in Ayr, Ohio. Ayr is."),
        ("no brackets", [("Al", "takes", "Zinc (5 mg)")], "Al takes Zinc (5 mg).", None),
        ("before another node", [("Ayr, Ohio", "in", "Ohio")], "Ayr, Ohio is in Ohio.", "Ayr is in Ohio."),
        ("1 parts", [("Paris, Texas", "twin", "Paris, France")], "Paris, Texas likes Paris, France.", None),
        ("1 parts", [("Paris, Texas", "twin", "Paris")], "Paris, Texas likes Paris.", None),
        ("1 parts", [("Ayr, Ohio", "twin", "Ayr, Utah")], "Ayr, Ohio likes Ayr, Utah. Ayr, Ohio is.", None),
        ("1 parts", [("Ayr, Ohio", "twin", "Ayr")], "Ayr, Ohio likes Ayr. Ayr, Ohio is.", None),
        ("last word", [("Al Roy", "son", "Bo Roy")], "Al Roy has a son. Al Roy likes Bo Roy.", None),
        ("last word", [("Al Roy", "son", "Bo")], "Al Roy has Bo. Al Roy is glad.", "Al Roy has Bo. Roy is glad."),
        ("no full stops", [("Al", "club", "Ayr F.C.")], "Al is at Ayr F.C. So?", "Al is at Ayr FC. So?"),
        ("no full stops", [("Al", "club", "Ayr F.C.")], "Al is at Ayr F.C. now.", "Al is at Ayr FC now."),
        ("demonym", [("Al", "from", "United States")], "Al is a United States man.", "Al is an American man."),
        ("lower case", [("Rice", "in", "Ale")], "Rice is in Ale.", "Rice is in ale."),
    ],
)
def test_a_form_is_clear_and_fits_its_sentence(step, facts, text, expected):
    assert styled(always(step), facts, text) == (expected or text)


@given(st.lists(st.sampled_from([", Ohio", ", Lee County", " (75 mg)", " (retired)", ", M.S. 1962"]), unique=True))
def test_every_form_of_a_first_mention_keeps_what_nothing_else_says(asides):
    facts = triples(("Al", "knows", name := "Ayr" + "".join(asides)))
    text = f"Al knows {name} well."
    _, use = Uses(facts, {}).in_text(text, find_mentions([facts[0].subject, facts[0].object], text))
    assert all(fold(aside) in fold(form) for form, _ in use.forms for aside in asides)


def test_a_templates_own_words_stay():
    facts, text = [("Al", "from", "United States"), ("Al", "job", "Nurse")], "Al is a United States Nurse."
    choose = FormChooser({"demonym": {": ": 2.0}, "lower case": {": ": 1.0}})
    assert styled(choose, facts, text) == "Al is an American nurse."
    assert styled(choose, facts, text, fixed=[(22, 28)]) == "Al is an American Nurse."
    assert styled(always("demonym"), facts, text, fixed=[(0, 8)]) == text


def test_a_name_that_holds_another_node_counts_as_both():
    facts = [("Al", "born in", "Atlanta, Georgia"), ("Atlanta, Georgia", "state", "Georgia")]
    [example] = examples_of((facts, "Al was born in Atlanta, Georgia.")).kept
    names = [part if isinstance(part, str) else f"[{part.name}]" for part in example.wording]
    assert "".join(names) == "[Al] was born in [Atlanta, Georgia], [Georgia]."
