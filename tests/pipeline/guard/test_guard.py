import math
from dataclasses import replace
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy import random_model, toy_corpus, triples

import graphllada
from graphllada.decoding.loop import Decoded
from graphllada.graphs.triples import nodes_of
from graphllada.mentions.finding import find_mentions
from graphllada.pipeline.guard.checks import find_problems, misjoined_clauses, repeated_nodes, unfollowed_clauses
from graphllada.pipeline.guard.relations import Relations
from graphllada.pipeline.people import people_of
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import DecodingSettings

BORN = ("Ann", "birth place", "Oslo")
loaded = cache(graphllada.load)


@pytest.fixture
def model(toy_model):
    return graphllada.load(toy_model)


@pytest.mark.parametrize(
    ("text", "more", "problem"),
    [
        ("Ann was born in Oslo.", [], None),
        ("Born in Oslo is Ann.", [], None),
        ("Ann was born.", [], "does not mention Oslo"),
        ("Ann was born in Oslo, Norway.", [], "has the name Norway"),
        ("Ann was born in Oslo. Bob is a friend.", [], "has the name Bob"),
        ("Ann was born in Oslo in 1990.", [], "has the number 1990"),
        ("Ann and two friends were born in Oslo.", [], "has the number two"),
        ("Ann is here. She was born in Oslo.", [], "says “She”"),
        ("Ann is female. She was born in Oslo.", [("Ann", "gender", "female")], None),
        ("Ann is female. He was born in Oslo.", [("Ann", "gender", "female")], "says “He”"),
        ("Ann was not born in Oslo.", [], "denies"),
        ("Ann was born in Oslo and is retired.", [("Ann", "retired", "no")], "denies"),
        ("Ann was born in Oslo and is not retired.", [("Ann", "retired", "no")], None),
        ("Ann was born in Oslo and has a fee of 7 US dollars.", [("Ann", "fee", "7")], "has the name US"),
        ("Ann, ISBN 7, was born in Oslo.", [("Ann", "ISBN", "7")], None),
        ("Ann was born in Oslo. Ann was born in 30.", [("Ann", "age", "30")], "does not state the relation “age”"),
        ("Ann was born in Oslo and is buried in Rome.", [("Ann", "place of burial", "Rome")], None),
        ("Ann was born in Oslo and is an artist of Bob.", [("Ann", "artist", "Bob")], "wrong way round"),
        ("Ann was born in Oslo and is artist Bob.", [("Ann", "artist", "Bob")], "wrong way round"),
        ("Ann was born in Oslo and artist Bob.", [("Ann", "artist", "Bob")], "has no verb"),
        ("Ann was born in Oslo. Ann artist Bob.", [("Ann", "artist", "Bob")], "has no verb"),
        ("Ann was born in Oslo and was illustrator by Bob.", [("Ann", "illustrator", "Bob")], "has no verb"),
        ("Ann was born in Oslo and was illustrated by Bob.", [("Ann", "illustrator", "Bob")], None),
        ("Ann was born in Oslo and burial place of Rome.", [("Ann", "place of burial", "Rome")], "has no verb"),
        ("Ann was born in Oslo. It artist is Bob.", [("Ann", "artist", "Bob")], "has no verb"),
        ("Ann was born in Oslo and artist is Bob.", [("Ann", "artist", "Bob")], "has no verb"),
        ("Ann's birth was in Oslo and artist is Bob.", [("Ann", "artist", "Bob")], None),
        ("Ann has a birth in Oslo and shoe size of 9.", [("Ann", "shoe size", "9")], None),
        ("Ann was born in Oslo and is shoe size 9 too.", [("Ann", "shoe size", "9")], "wrong way round"),
        ("Ann was born in Oslo and is a pilot.", [("Ann", "occupation", "pilot")], None),
        ("Ann was born in Oslo and is a red.", [("Ann", "colour", "red")], "does not state the relation"),
        ("Ann was born in Oslo. Ann also known as Bea.", [("Ann", "also known as", "Bea")], "has no verb"),
        ("Ann, also known as Bea, was born in Oslo.", [("Ann", "also known as", "Bea")], None),
        ("The artist of Ann, Bob, was born in Oslo.", [("Ann", "artist", "Bob")], "gives other facts"),
        ("Ann was born in Oslo and in Lee.", [("Ann", "birth name", "Lee")], "does not state the relation"),
        ("Ann was born in Oslo).", [], "closes a bracket"),
        ("Ann (who was born in Oslo) likes Bob :).", [("Ann", "likes", "Bob :)")], None),
        ("Ann was born in Oslo. Ann's sport is a sport like Judo.", [("Ann", "sport", "Judo")], "repeats words"),
    ],
)
def test_what_the_graph_does_not_support_is_found(text, more, problem):
    facts = triples(BORN, *more)
    mentions = find_mentions(nodes_of(facts), text)
    found = [
        *find_problems(text, mentions, facts, people_of(facts)),
        *Relations(["place of birth", "gender"]).misworded(text, mentions, facts),
    ]
    assert [problem in each.message for each in found] == ([True] if problem else [])


@pytest.mark.parametrize(("others", "out_of_domain"), [(["gender", "height"], False), (["height"], True)])
def test_among_new_relations_a_familiar_one_must_have_its_words_too(others, out_of_domain):
    relations, facts, text = Relations(["colour", "gender"]), triples(("Ann", "colour", "red")), "Ann is a red."
    assert relations.is_out_of_domain([*facts, *triples(*(("Ann", other, "1") for other in others))]) == out_of_domain
    assert (
        len([*relations.misworded(text, find_mentions(nodes_of(facts), text), facts, out_of_domain)]) == out_of_domain
    )


@pytest.mark.parametrize(("text", "repeated"), [("Ann was born in Oslo.", []), ("Ann, of Oslo, is in Oslo.", ["Oslo"])])
def test_a_node_may_be_named_once_for_each_of_its_facts(text, repeated):
    facts = triples(BORN)
    assert repeated_nodes(find_mentions(nodes_of(facts), text), facts) == repeated


def test_of_several_drafts_the_likeliest_pair_of_order_and_wording_is_kept(model, monkeypatch):
    def written(graph, **settings):
        (piece,) = model.verbalize([graph], trace=True, guard=False, **settings)[0].pieces
        return piece.triples, math.prod(entry.confidence for entry in piece.trajectory)

    graph = [BORN, ("Ann", "friend", "Bob"), ("Bob", "birth place", "Rome")]
    each = dict(written(list(order), plan=False) for order in permutations(graph))
    *_, worst, second, best = sorted(each, key=each.get)
    for lead, floor, kept in (1.0001, 0, best), (1.0001, 1, worst), (1.1 * each[best] / each[worst], 0, worst):
        plans = {triples(*worst): 0.3, triples(*best): 0.3 / lead, triples(*second): 0.3 / lead}
        monkeypatch.setattr(model.model, "plans", lambda pieces, count, plans=plans: [plans])
        assert written(graph, drafts=3, draft_floor=floor)[0] == kept


def test_a_length_reward_lets_a_longer_draft_win_once_it_makes_up_the_odds(model, monkeypatch):
    short, long = triples(BORN, ("Ann", "friend", "Bob")), triples(("Ann", "friend", "Bob"), BORN)
    monkeypatch.setattr(model.model, "plans", lambda pieces, count: [{short: 0.4, long: 0.1}])

    def decoded(model, prompts, settings, constraints):
        lengths = [2 if prompt.triples == short else 4 for prompt in prompts]
        return [Decoded([model.vocabulary.full_stops[0]] * n, [0] * n, [0.5] * n, ended=True) for n in lengths]

    monkeypatch.setattr("graphllada.pipeline.writing.decode", decoded)
    # The short draft is 16 times as likely, and the long one has two tokens more.
    for reward, kept in (0, short), (math.log(3.9), short), (math.log(4.1), long):
        (result,) = model.verbalize([short], guard=False, drafts=2, draft_floor=0, length_reward=reward)
        assert result.pieces[0].triples == tuple(triple.names for triple in kept)


def test_only_the_fact_that_fails_gets_a_template(model):
    (result,) = model.verbalize([[BORN, ("Ann", "shoe size", "Bob")]], literal=0.01)
    assert result.text == "Ann was born in Oslo. The shoe size of Ann is Bob."
    assert (result.checks, result.fallback, result.problems) == (("found", "template"), True, ())
    assert [piece.method for piece in result.pieces] == ["model", "template"]
    assert "does not state the relation “shoe size”" in result.pieces[1].rejected


@pytest.mark.parametrize("output", ["nodes", "spelled"])
def test_whatever_the_model_writes_every_node_is_named_after_a_bounded_effort(backbone, output, monkeypatch):
    model = Verbalizer(random_model(backbone, output=output), DecodingSettings(retries=1, steps=1))
    graphs, attempts = toy_corpus(4, seed=1), []
    monkeypatch.setattr(model.model, "plans", lambda pieces, _: attempts.extend(pieces) or [{p: 1} for p in pieces])
    for graph, result in zip(graphs, model.verbalize(graphs), strict=True):
        assert {result.text[s.start : s.end] for s in result.spans} == {node.name for node in nodes_of(graph.triples)}
        assert result.fallback and not result.problems
    assert len(graphs) * 2 <= len(attempts) < 5 * sum(len(graph.triples) for graph in graphs)


ODD = st.text(st.sampled_from([*"aZ1 .,'(\\[_東\0", "\U000f0000"]), min_size=1, max_size=5).filter(str.strip)
ENDS = ODD | st.sampled_from(["Ann", "yes", "no", "male", "5", "1815-12-10", "list", "_:b1", "the end."])
RELATIONS = ODD | st.sampled_from(["has", "has a", "is", "of", "gender", "description", "a", "friend", "birth place"])


@settings(max_examples=40)
@given(st.lists(st.tuples(ENDS, RELATIONS, ENDS), min_size=1, max_size=9))
def test_any_graph_gets_a_text_that_names_every_node(toy_model, graph):
    (result,) = loaded(toy_model).verbalize([graph], retries=0, lists=2, literal=1)
    assert not result.missing and not result.problems and "failed" not in result.checks
    assert {fact for piece in result.pieces for fact in piece.triples} == set(result.triples)
    names = {name.lower() for subject, _, object_ in result.triples for name in (subject, object_)}
    assert {result.text[span.start : span.end].lower() for span in result.spans} <= names


def test_many_values_become_one_list_with_a_span_each(model):
    friends = [f"Friend {number}" for number in range(3000)]
    (result,) = model.verbalize([[("Ann", "friend", friend) for friend in friends]])
    assert f"{', '.join(friends[:-1])} and Friend 2999" in result.text and len(result.pieces) == 1
    assert [result.text[span.start : span.end] for span in result.spans if span.term != "Ann"] == friends
    assert len(result.checks) == len(result.pieces[0].triples) == 3000


@pytest.mark.parametrize(
    ("relation", "value", "sentence"),
    [
        ("description", "Ann (born 1990) is a pilot. She flies.", "{}"),
        ("comment", "A pilot, not a poet", "Ann is described as “{}”."),
        ("motto", "on and " * 20 + "on.", "The motto of Ann is “{}”"),
    ],
)
def test_prose_passes_through_whole(model, relation, value, sentence):
    (result,) = model.verbalize([[BORN, ("Ann", relation, value)]])
    assert sorted(piece.text for piece in result.pieces) == sorted(["Ann was born in Oslo.", sentence.format(value)])
    assert (result.checks, result.fallback) == (("found", "quotation"), False)


def test_graphs_are_read_only_a_little_ahead_of_their_results(model):
    taken = []
    results = model.stream((taken.append(number) or [BORN] for number in range(10_000)), batch_size=4)
    assert next(results).text == "Ann was born in Oslo." and len(taken) <= 5


def test_a_boolean_that_was_trained_on_may_be_worded_in_any_way():
    facts, text = triples(("Ann", "dogs allowed", "no")), "Leave your pets at home, says Ann."
    mentions = find_mentions(nodes_of(facts), text)
    for trained, count in (["dogs allowed"], 0), ([], 2):
        relations = Relations(trained)
        found = [*find_problems(text, mentions, facts, {}, (), relations.is_familiar)]
        assert len([*found, *relations.misworded(text, mentions, facts)]) == count


def test_an_rdf_property_can_be_held_to_its_own_words(model):
    graph = [("Ann", "http://e.org/friend", "Bob")]
    loose, strict = (model.verbalize([graph], literal=0.01, strict_rdf=flag)[0].text for flag in (False, True))
    assert (loose, strict) == ("Ann likes Bob.", "The friend of Ann is Bob.")


@pytest.mark.parametrize(("gender", "pronoun"), [("female", "Her height"), ("unknown", "The height of Ann")])
def test_a_given_gender_is_used_where_no_one_else_could_be_meant(model, gender, pronoun):
    graph = [("Ann", "gender", gender), ("Ann", "height", "2"), ("Ann", "mother", "Cyd"), ("Ann", "weight", "3")]
    (result,) = model.verbalize([graph], literal=0.01, retries=0, plan=False)
    assert f". {pronoun} is 2. " in result.text and result.text.endswith("Cyd. The weight of Ann is 3.")
    assert all(result.text[span.start : span.end] == span.term for span in result.spans)


@pytest.mark.parametrize(
    ("clause", "text", "fails"),
    [
        ("You can buy {s} from {o}", "You can buy Aero from Klang and weighs 250 g.", True),
        ("Order {s} from {o}", "Order Aero from Klang and weighs 250 g.", True),
        ("{o} sells {s}", "Klang sells Aero and weighs 250 g.", True),
        ("You can buy {s} from {o}", "You can buy Aero from Klang. It weighs 250 g.", False),
        ("You can buy {s} from {o}", "You can buy Aero from Klang, and Aero weighs 250 g.", False),
        ("You can buy {s} from {o}", "Aero weighs 250 g, and you can buy it from Klang.", False),
        ("The {s} is sold by {o}", "The Aero is sold by Klang and weighs 250 g.", False),
    ],
)
def test_a_wording_with_its_own_subject_shares_it_with_no_other_fact(clause, text, fails):
    sold, weight = triples(("Aero", "seller", "Klang"), ("Aero", "weight", "250 g"))
    facts = [replace(sold, clause=clause), weight]
    assert bool(list(misjoined_clauses(text, find_mentions(nodes_of(facts), text), facts))) == fails


@pytest.mark.parametrize(
    ("clause", "text", "fails"),
    [
        ("Ask {o} about {s}", "Klang is asked about Aero.", True),
        ("Order {s} from {o}", "Aero can be ordered from Klang.", True),
        ("Order {s} from {o}", "Aero is light, and you can order it from Klang.", False),
        ("The seller of {s} is {o}", "Aero's sellers were Klang and Dax.", False),
        ("{s} sells through {o}", "Aero was selling through Klang.", False),
        ("{s} sells through {o}", "Aero is at Klang.", True),
    ],
)
def test_a_wording_may_change_its_tense_and_number_but_not_its_opening(clause, text, fails):
    (sold,) = triples(("Aero", "seller", "Klang"))
    assert bool(list(unfollowed_clauses(text, [replace(sold, clause=clause)]))) == fails
