from s2s.learning.hints import MOST_HINTS, learned_hints
from s2s.learning.lessons import KnownWord, Lessons, Outcome, Term
from s2s.learning.recalibration import FEWEST_OUTCOMES, recalibrated
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis, Word


def test_hints_are_the_newest_of_one_side():
    assert learned_hints("en") == []
    teach([KnownWord(f"Name{letter}", "en") for letter in "abcdefghijklmnopqrstuvwxyz"], "test")
    batch = teach([KnownWord("Qayyarah", "en"), Term("zorble", "قُنبلوزة"), Term("water", "ماء")], "test")
    assert learned_hints("en")[:3] == ["zorble", "Qayyarah", "Namez"]
    assert len(learned_hints("en")) == MOST_HINTS
    assert learned_hints("ar") == ["قنبلوزة"]
    Lessons().undo_batch(batch.id)
    assert learned_hints("en")[0] == "Namez"


def test_confidence_moves_only_with_enough_outcomes_and_only_near_them():
    heard = Hypothesis(tuple(Word("word", confidence=each) for each in (0.4, 0.9, 1.0)), "en", engine="small")
    outcomes = [Outcome("small", 0.4, number % 4 > 0, str(number)) for number in range(200)]
    teach(outcomes[: FEWEST_OUTCOMES - 1] * 2, "test")
    assert recalibrated(heard) == heard
    teach(outcomes, "test")
    doubtful, sure, typed = (word.confidence for word in recalibrated(heard).words)
    assert 0.55 < doubtful < 0.75
    assert (round(sure, 3), typed) == (0.9, 1.0)
    other = Hypothesis(heard.words, "en", engine="base")
    assert recalibrated(other) == other
