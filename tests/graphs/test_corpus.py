import gzip
import re
import socket
from collections import Counter

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from graphllada import InputError, read
from graphllada.graphs.corpus import Corpus
from graphllada.graphs.ledger import Ledger, Reason
from graphllada.settings import ReadingSettings

PREFIXES = """@prefix : <http://e.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
BAND = """:g rdfs:label "Genesis" ; a :Band ; :member :Phil . :Abacab :artist :g ; :length 422 ; :trackCount 422 .
:Phil :born :London ; :address [ :street "Main St" ] . :Queen a :Band ."""
NODES = [":a", ":b", "_:x", "_:y", "_:z"]
PREDICATES = [":p", "a", "rdfs:label", "rdf:first", "rdf:rest", "owl:unionOf", "owl:onProperty", "owl:hasValue"]
STATEMENTS = st.tuples(
    st.sampled_from(NODES),
    st.sampled_from(PREDICATES),
    st.sampled_from([*NODES, "rdf:nil", '"x"', '"y"@de', "(1 _:x)", "[ :p 1 ]"]),
    st.sampled_from(["", ":g", ":h"]),
)


@pytest.fixture
def facts(write):
    def read_facts(name="a.ttl", content=PREFIXES + BAND, **settings):
        return [" ".join(t.names) for graph in read(write(name, content), **settings) for t in graph.triples]

    return read_facts


@given(st.lists(STATEMENTS, max_size=12), st.sampled_from([{}, {"exclude": ["p"]}, {"about": ["Anchor"], "hops": 1}]))
def test_every_triple_has_exactly_one_fate(tmp_path_factory, statements, settings):
    path = tmp_path_factory.getbasetemp() / "any.trig"
    path.write_text(PREFIXES + ":Anchor :q :a ." + "".join(f"{g} {{ {s} {p} {o} }}" for s, p, o, g in statements))
    skipped = []
    ledger = Ledger(on_skip=lambda terms, reason: skipped.append(reason))
    with Corpus([path], settings=ReadingSettings(**settings), ledger=ledger) as corpus:
        spoken = [triple for graph in corpus for triple in graph.triples]
    written = 1 + sum({"(1 _:x)": 5, "[ :p 1 ]": 2}.get(o, 1) for _, _, o, _ in statements)
    assert ledger.read == written == ledger.spoken + ledger.names + len(skipped)
    assert ledger.spoken == len(spoken) and ledger.skipped == Counter(skipped)
    assert not any(re.search(r"_:|\bb\d", name) for triple in spoken for name in triple.names)


def test_a_label_counts_as_a_name_only_if_a_spoken_fact_uses_it(write):
    path = write("a.ttl", PREFIXES + BAND)
    with Corpus([path], settings=ReadingSettings(about=("Queen",))) as corpus:
        ledger = corpus.ledger
    assert (ledger.spoken, ledger.names, ledger.skipped) == (1, 0, {Reason.NOT_ABOUT: 7, Reason.UNUSED_NAME: 2})


@pytest.mark.parametrize("about", ["Genesis", "genesis", "http://e.org/g", "<http://e.org/g>", ":g"])
def test_an_entity_is_picked_by_name_or_iri(facts, about):
    assert facts(about=[about]) == ["Genesis is a band", "Genesis member Phil"]


def test_hops_follow_links_both_ways_but_not_through_a_class(facts):
    assert {fact.split()[0] for fact in facts(about=["Genesis"], hops=9)} == {"Genesis", "Abacab", "Phil", "the"}
    assert {fact.split()[0] for fact in facts(about=["Abacab"], hops=1)} == {"Genesis", "Abacab"}


@pytest.mark.parametrize("relation", ["trackCount", "Track count", "ex:track_count", "http://e.org/trackCount"])
def test_rules_find_a_relation_however_it_is_written(facts, relation):
    rules = {"include": [relation, "length"], "reword": {relation: "size"}, "units": {"length": "seconds"}}
    table = "".join(f"Abacab,http://e.org/{name},422\n" for name in ("length", "trackCount", "other"))
    assert facts(**rules) == facts("a.csv", table, **rules) == ["Abacab length 422 seconds", "Abacab size 422"]


def test_a_blank_node_goes_with_the_fact_that_leads_to_it(facts):
    assert facts(include=["address"]) == ["the address of Phil street Main St"]
    assert not [fact for fact in facts(exclude=["address"]) if "Main St" in fact]


def test_a_rule_that_matches_nothing_is_reported(facts, caplog):
    facts(exclude=["lenght"])
    assert "no relation is called 'lenght'" in caplog.text


def test_a_query_selects_and_makes_facts_that_keep_their_labels(write):
    query = "PREFIX : <http://e.org/> CONSTRUCT { ?a :artist ?b . ?m :playedOn ?a } { ?a :artist ?b . ?b :member ?m }"
    with Corpus([write("a.ttl", PREFIXES + BAND)], settings=ReadingSettings(query=query)) as corpus:
        spoken = [triple.names for graph in corpus for triple in graph.triples]
    assert spoken == [("Abacab", "artist", "Genesis"), ("Phil", "played on", "Abacab")]
    ledger = corpus.ledger
    assert (ledger.read, ledger.constructed, ledger.spoken, ledger.names, ledger.skipped.total()) == (10, 1, 2, 1, 8)


@pytest.mark.parametrize("keyword", ["SERVICE", "sErViCe SILENT", "\\u0053ERVICE"])
def test_a_query_makes_no_request(facts, keyword):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(InputError, match=r"SERVICE|not valid SPARQL"):
            facts(query=f"CONSTRUCT {{ ?s ?p ?o }} {{ {keyword} <{address}> {{ ?s ?p ?o }} }}")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert facts(query="CONSTRUCT { ?service ?p ?o } { ?service ?p ?o FILTER (?o = <http://e.org/London>) }") == [
        "Phil born London"
    ]


def test_files_keep_their_order_and_their_own_blank_nodes(write):
    paths = [
        write("a.ttl", PREFIXES + ":A :p :n1 ; :knows _:x . _:x :age 1 ."),
        write("b.csv", "B,p,c"),
        write("c.ttl", PREFIXES + ':C :knows _:x . _:x :age 2 . :n1 rdfs:label "Named" .'),
    ]
    with Corpus(paths) as corpus:
        objects = [[triple.object.name for triple in graph.triples] for graph in corpus]
    assert objects == [["Named", "an unnamed thing", "1"], ["c"], ["an unnamed thing", "2"]]


def test_real_files_are_accounted_for_and_speak_no_ids(data):
    paths = [path for path in (data / "rdf").iterdir() if path.is_file()]
    assert len(paths) == 6
    for path in paths:
        with Corpus([path]) as corpus, Corpus([path]) as again:
            triples, ledger = [triple for graph in corpus for triple in graph.triples], corpus.ledger
            assert corpus.fingerprint == again.fingerprint
        assert ledger.read == len(triples) + ledger.names + ledger.skipped.total()
        if path.suffix == ".gz":
            assert ledger.read == len(rdflib.Graph().parse(data=gzip.decompress(path.read_bytes())))
        unspeakable = r"\b[QP]\d+\b|http|[0-9a-f]{8}" if "wikidata" in path.name else "^_:"
        assert not [name for triple in triples for name in triple.names if re.search(unspeakable, name)]
