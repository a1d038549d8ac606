from hypothesis import given, settings
from hypothesis import strategies as st

from graphllada.graphs.ledger import Reason

CLASSES = ["Ant", "Bee", "Cow", "Doe", "Eel"]


def types(sentences):
    return [triple.object.name for triple in sentences.graphs[0].triples]


@settings(max_examples=25)
@given(st.sets(st.sampled_from(CLASSES), min_size=1), st.sets(st.tuples(*[st.sampled_from(CLASSES)] * 2), max_size=6))
def test_a_type_is_left_out_just_when_a_narrower_one_implies_it(told, own, edges):
    below = set(edges)
    for _ in CLASSES:
        below |= {(a, d) for a, b in below for c, d in below if b == c}
    expected = [c for c in sorted(own) if not any((o, c) in below and (c, o) not in below for o in own)]
    body = "".join([*(f":x a :{c} ." for c in sorted(own)), *(f":{a} rdfs:subClassOf :{b} ." for a, b in edges)])
    assert types(told(body)) == [name.lower() for name in expected]


def test_of_many_types_the_rarest_are_spoken(told):
    sentences = told(f":x a :Being, :Q5, {', '.join(':' + name for name in CLASSES)} . :y a :Being .")
    assert types(sentences) == [name.lower() for name in CLASSES]
    assert sentences.ledger.skipped == {Reason.LESS_SPECIFIC: 2}


def test_yagos_classes_lose_their_ids_and_the_general_ones_go(told):
    body = """@prefix y: <http://dbpedia.org/class/yago/> .
    :x a y:Abstraction100002137, y:YagoLegalActor, y:MusicalOrganization108246613, y:WikicatBandsFromOslo ."""
    assert types(told(body)) == ["musical organization", "band from Oslo"]


def test_a_yago_class_goes_where_a_category_narrows_it(told):
    body = """@prefix y: <http://dbpedia.org/class/yago/> .
    :x a y:Bridge102898711, y:Landmark108624891, y:BridgesInPorto ."""
    assert types(told(body)) == ["landmark", "bridge in Porto"]
