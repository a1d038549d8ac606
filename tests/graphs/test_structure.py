from collections import Counter
from decimal import Decimal
from itertools import pairwise

import networkx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch_geometric.data import Data
from toy import triples

from graphllada import InputError
from graphllada.graphs.cutting import cut, unlisted, with_lists
from graphllada.graphs.data import from_data, to_data
from graphllada.graphs.triples import nodes_of, untangle
from graphllada.graphs.values import write_date, write_number

GRAPHS = st.lists(st.tuples(*[st.sampled_from("uvwxyz")] * 3), min_size=1, max_size=30).map(lambda rows: triples(*rows))


def test_edges_run_both_ways():
    data = to_data(triples(("a", "likes", "b"), ("c", "knows", "a")))
    assert data.names == ["a", "b", "c"]
    assert data.edge_index.tolist() == [[0, 1, 2, 0], [1, 0, 0, 2]]
    assert data.reverse.tolist() == [False, True, False, True]
    assert data.relations == ["likes", "likes", "knows", "knows"]


@given(GRAPHS)
def test_pyg_data_gives_its_triples_back(graph):
    assert [triple.terms for triple in from_data(to_data(graph))] == [triple.terms for triple in graph]


def test_plain_pyg_data_tells_nodes_apart_by_number():
    (triple,) = from_data(Data(edge_index=torch.tensor([[0], [1]]), names=["Abacab", "Abacab"], relations=["onAlbum"]))
    assert triple.names == ("Abacab", "on album", "Abacab") and triple.subject != triple.object
    with pytest.raises(InputError, match="`names`"):
        from_data(Data(edge_index=torch.tensor([[0], [1]])))


@given(GRAPHS, st.integers(1, 8))
def test_cutting_keeps_every_triple_once_in_connected_pieces(graph, limit):
    pieces = cut(graph, limit)
    assert Counter(triple for piece in pieces for triple in piece) == Counter(graph)
    for piece in pieces:
        assert 1 <= len(piece) <= limit
        assert networkx.is_connected(networkx.Graph([(triple.subject, triple.object) for triple in piece]))


def test_a_long_description_is_cut_evenly_and_by_topic():
    relations = ["death place", *(f"r{n}" for n in range(6)), "birth date", "is a", "birth place"]
    pieces = cut(triples(*(("Ann", relation, relation) for relation in relations)), 7, 4)
    assert [[triple.relation for triple in piece] for piece in pieces] == [
        ["is a", "birth date", "birth place"],
        ["r0", "r1", "r2"],
        ["r3", "r4", "r5", "death place"],
    ]


@given(GRAPHS, st.integers(0, 4), st.none() | st.integers(2, 4))
def test_lists_stand_for_exactly_the_facts_they_replace(graph, shortest, longest):
    distinct = list(dict.fromkeys(graph))
    merged = with_lists(distinct, shortest, longest)
    assert Counter(fact for triple in merged for fact in unlisted(triple)) == Counter(distinct)


def test_members_that_hold_commas_are_kept_apart():
    (merged,) = with_lists(triples(*(("Ann", "home", town) for town in ("Oslo", "Paris, Texas", "Rome"))), 2)
    assert merged.object.name == "Oslo; Paris, Texas; and Rome"


@given(GRAPHS)
def test_after_untangling_every_fact_brings_in_a_node(graph):
    untangled = untangle(graph)
    counts = [len(nodes_of(untangled[:length])) for length in range(len(graph) + 1)]
    assert all(later > earlier for earlier, later in pairwise(counts))
    assert [triple.terms for triple in untangled] == [triple.terms for triple in graph]


@given(st.dates())
def test_dates_agree_with_strftime(day):
    assert write_date(day.isoformat()) == f"{day.day} {day:%B} {day.year}"


@given(st.decimals(min_value=-(10**20), max_value=10**20, places=4))
def test_a_written_number_keeps_its_value(number):
    assert Decimal(write_number(str(number)).replace(",", "")) == number
