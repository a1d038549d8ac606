from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import triples

from graphllada.mentions.classes import classify


def classes(tokens, *facts):
    """The first letter of each token's class."""
    spans = list(pairwise(accumulate(map(len, tokens), initial=0)))
    return "".join(name[0] for name in classify("".join(tokens), spans, triples(*facts)))


@pytest.mark.parametrize(
    ("tokens", "fact", "expected"),
    [
        ("Ada| Love|lace|'s| father| was| Lord| Byron|.", ("Ada Lovelace", "father", "Lord Byron"), "eeefrfees"),
        ("The| Isle| of| Man| is| part| of| Europe|.", ("Isle of Man", "is part of", "Europe"), "feeefrfes"),
        ("J|.| R|.| Hart|ley| is| 1|.|85| m| in| height|.", ("J. R. Hartley", "height", "1.85"), "eeeeeefeeeofrs"),
        ("Bob| le|ads| Oslo|.| He| smiles|,| also|.", ("Oslo", "leader", "Bob"), "erresfoofs"),
        ("Ann| lives| in| St|.| Louis|.", ("Ann", "residence", "St. Louis"), "erfeees"),
        ("Ann| operates| Acme|,| worth| 2|.|5|.", ("Acme", "operator", "Ann"), "ereooooos"),
        ("Ann| was| born| on| May| 4|,| 1990|.", ("Ann", "birth date", "1990-05-04"), "efrfeeees"),
        ("Ann| likes| ||Ł|ód|ź|.", ("Ann", "friend", "Łódź"), "eooeeees"),
    ],
)
def test_sentences_with_known_classes(tokens, fact, expected):
    assert classes(tokens.split("|"), fact) == expected


@given(st.sets(st.integers(1, 22)))
def test_every_token_of_a_name_is_an_entity_however_it_is_cut(cuts):
    name = "Dr. A. B. O'Neill-Smith"
    tokens = [name[start:end] for start, end in pairwise([0, *sorted(cuts), len(name)])]
    assert classes([*tokens, " likes", " Bob", "."], (name, "friend", "Bob")) == "e" * len(tokens) + "oes"
