import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.recognition.confusion import Reading, with_alternatives
from s2s.recognition.hypothesis import Word


def network(*readings):
    """Each word of the first reading, with its alternatives and their probabilities."""
    words = with_alternatives(
        [Word(word) for word in readings[0][0].split()],
        [Reading(tuple(text.split()), math.log(weight) - 900) for text, weight in readings],
    )
    return [[(other.text, round(other.probability, 3)) for other in word.alternatives] for word in words]


def test_readings_that_agree_on_a_word_add_up():
    readings = ("the fare", 0.4), ("the fur", 0.25), ("the fair.", 0.2), ("a Fair", 0.15)
    assert network(*readings) == [[("a", 0.15)], [("fair", 0.35), ("fur", 0.25)]]


@pytest.mark.parametrize(
    ("best", "other", "expected"),
    [
        ("do not drink", "do drink", [[], [""], []]),
        ("do drink", "do not drink", [["do not"], []]),
        ("drink it", "never drink it", [["never drink"], []]),
        ("in Qayyarah now", "in Kai Ara now", [[], ["Kai Ara"], []]),
        ("in Kai Ara now", "in Qayyarah now", [[], ["Qayyarah"], [""], []]),
        ("Yes, sir.", "yes sir", [[], []]),
        ("نعم شكرا", "نَعَمْ، شكراً", [[], []]),
    ],
)
def test_a_difference_lands_on_the_word_that_it_concerns(best, other, expected):
    assert [[text for text, _ in slot] for slot in network((best, 0.6), (other, 0.4))] == expected


phrases = st.lists(st.sampled_from("abcd"), max_size=6).map(" ".join)


@settings(derandomize=True, database=None, deadline=None)
@given(phrases.filter(bool), phrases)
def test_the_other_reading_is_a_path_through_the_network(best, other):
    slots = network((best, 0.5), (other, 0.5))
    path = [slot[0][0] if slot else word for word, slot in zip(best.split(), slots, strict=True)]
    assert " ".join(path).split() == other.split()
