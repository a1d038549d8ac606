import json
import socket

import pytest
import rdflib

from graphllada import InputError, read
from graphllada.graphs.rdf_graphs import from_rdflib
from graphllada.graphs.triples import nodes_of

PREFIXES = """@prefix : <http://e.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


@pytest.fixture
def turtle(write):
    return lambda body, name="a.ttl": read(write(name, PREFIXES + body))


def named(graphs):
    return [[triple.names for triple in graph.triples] for graph in graphs]


def test_a_text_per_subject_in_the_order_of_the_file(turtle):
    graphs = turtle(":Z :p :B . :A :p :C . :Z :q :A .")
    assert [graph.id for graph in graphs] == ["http://e.org/Z", "http://e.org/A"]
    assert named(graphs) == [[("Z", "p", "B"), ("Z", "q", "A")], [("A", "p", "C")]]


def test_a_text_per_named_graph_with_labels_from_anywhere(turtle):
    graphs = turtle(':g { :A :p :B . :C :p :D } :h { :A :q :D } :A rdfs:label "Ada" . :E :p :F .', "a.trig")
    assert named(graphs) == [[("Ada", "p", "B"), ("C", "p", "D")], [("Ada", "q", "D")], [("E", "p", "F")]]


def test_an_english_label_names_a_node_and_another_name_is_a_fact(turtle):
    body = ':Q1 rdfs:label "Lodsch"@de, "Łódź"@en-GB ; foaf:name "Lodz" ; :P17 :Q2 . :P17 rdfs:label "Country"@en .'
    assert named(turtle(body + ':Q2 rdfs:label "Polska"@pl .')) == [
        [("Łódź", "name", "Lodz"), ("Łódź", "country", "Polska")]
    ]


def test_nodes_with_one_name_stay_two(turtle):
    (graph,) = turtle(':song rdfs:label "Abacab" ; :on :album . :album rdfs:label "Abacab" .')
    assert [node.name for node in nodes_of(graph.triples)] == ["Abacab", "Abacab"]


@pytest.mark.parametrize(
    ("statement", "relation", "name"),
    [
        (':p "1815-12-10"^^xsd:date', "p", "10 December 1815"),
        (':p "1815-12-10T00:00:00Z"^^xsd:dateTime', "p", "10 December 1815"),
        (':p "1969-07-20T20:17:00Z"^^xsd:dateTime', "p", "20 July 1969 at 20:17 UTC"),
        (':p "1815-02-30"^^xsd:date', "p", "1815-02-30"),
        (':p "1815"^^xsd:gYear', "p", "1815"),
        (':p "1815-12"^^xsd:gYearMonth', "p", "December 1815"),
        (":population 1777539", "population", "1,777,539"),
        (":postalCode 90210", "postal code", "90210"),
        (':p "90210"', "p", "90210"),
        (":p 1.50", "p", "1.5"),
        (":p 2.5e3", "p", "2500"),
        (':p "0"^^xsd:boolean', "p", "no"),
        (':p "many"^^xsd:integer', "p", "many"),
        (':p """two\n lines"""', "p", "two lines"),
        ("a :MusicGroup", "is a", "music group"),
        (":hasISBNCode <http://e.org/%C5%81%C3%B3d%C5%BA/>", "has ISBN code", "Łódź"),
        ("foaf:homepage <http://e.org/about>", "homepage", "http://e.org/about"),
        (":p (:B :C :D)", "p", "B, C and D"),
    ],
)
def test_values_read_as_people_write_them(turtle, statement, relation, name):
    assert named(turtle(f":A {statement} .")) == [[("A", relation, name)]]


def test_blank_nodes_join_their_subject_under_stable_ids(turtle):
    body = ":A :address [ :city :Oslo ] . _:x :next _:y . _:y :next _:x ."
    graphs = turtle(body)
    assert named(graphs)[0] == [("A", "address", "unnamed address"), ("unnamed address", "city", "Oslo")]
    assert [len(graph.triples) for graph in graphs] == [2, 2]
    assert graphs == turtle(body)


def test_rdflib_objects_give_what_their_file_gives(turtle):
    body = ':g { :A :p :B . :C :p :D } :A rdfs:label "Ada" . :E :p :F .'
    dataset = rdflib.Dataset().parse(data=PREFIXES + body, format="trig")
    assert sorted(named(from_rdflib(dataset))) == sorted(named(turtle(body, "a.trig")))


@pytest.mark.parametrize(
    "context", ["{}", '["{}", {{}}]', '{{"@import": "{}"}}', '{{"p": {{"@id": "http://e.org/p", "@context": "{}"}}}}']
)
def test_a_remote_context_is_refused_and_never_fetched(write, context):
    with socket.create_server(("127.0.0.1", 0)) as server:
        filled = context.format(f"http://127.0.0.1:{server.getsockname()[1]}/context")
        document = {"@context": filled if context == "{}" else json.loads(filled), "p": {"q": 1}}
        with pytest.raises(InputError, match="never fetched"):
            read(write("a.jsonld", json.dumps(document)))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_xml_entities_stay_inside_the_file(write):
    document = """<!DOCTYPE r [<!ENTITY e {}>]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://e.org/">
    <rdf:Description rdf:about="http://e.org/A"><p>&e;</p></rdf:Description></rdf:RDF>"""
    assert named(read(write("a.rdf", document.format('"inner"')))) == [[("A", "p", "inner")]]
    with pytest.raises(InputError, match="never fetched"):
        read(write("a.rdf", document.format(f'SYSTEM "{write("outer.txt", "outer").as_uri()}"')))


def test_the_w3c_turtle_suite_is_read_or_refused(data):
    counted = 0
    for path in sorted((data / "rdf/w3c-turtle").glob("*.ttl")):
        try:
            graphs = read(path)
        except InputError:
            continue
        expected = path.with_suffix(".nt")
        if expected.exists() and "collection" not in path.name and "(" not in path.read_text(encoding="utf-8"):
            statements = {line for line in expected.read_bytes().split(b"\n") if line.startswith((b"<", b"_"))}
            assert sum(len(graph.triples) for graph in graphs) == len(statements), path.name
            counted += 1
    assert counted > 60
