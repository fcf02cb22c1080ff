from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from s2s.audio.clip import TimeSpan
from s2s.audio.splice import joined
from s2s.recognition.constraints import Exactly, MustNotOccur, MustOccur, Prefix, imposed, keeps_to
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.synthesis.voice import load_voice


def words_of(text):
    """One a second. Alternatives follow a slash."""
    slots = [word.split("/") for word in text.split()]
    return [
        Word(best, TimeSpan(at, at + 1), 0.5, tuple(Alternative(other, 0.2) for other in others))
        for at, (best, *others) in enumerate(slots)
    ]


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        (Prefix("Thefare"), "Thefare is a fair price."),
        (Prefix("Well the fare"), "Well the fare is a fair price."),
        (MustOccur("fare", TimeSpan(2, 6)), "The fair is a fare price."),
        (MustOccur("today", TimeSpan(7, 8)), "The fair is a fair price. today"),
        (Exactly("prize", TimeSpan(5, 6)), "The fair is a fair prize."),
        (Exactly("", TimeSpan(3, 6)), "The fair is."),
        (Exactly("bus fare", TimeSpan(1, 2)), "The bus fare is a fair price."),
        (MustNotOccur("Fair", TimeSpan(0, 3)), "The fear is a fair price."),
        (MustNotOccur("fair", TimeSpan(0, 6)), "The fear is a price."),
        (MustNotOccur("is the", TimeSpan(0, 6)), "The fair is a fair price."),
    ],
)
def test_a_constraint_changes_only_its_own_span(constraint, expected):
    words, _ = imposed(words_of("The fair/fear is a fair price."), [constraint])
    assert " ".join(word.text for word in words) == expected


TEXTS = st.lists(st.sampled_from(["a", "b", "c.", "ماء"]), min_size=1, max_size=4).map(" ".join)
SPANS = st.builds(
    lambda start, length: TimeSpan(start / 2, (start + length) / 2), st.integers(0, 12), st.integers(1, 6)
)


@given(TEXTS, st.one_of(st.builds(Prefix, TEXTS), *(st.builds(kind, TEXTS, SPANS) for kind in (Exactly, MustNotOccur))))
def test_any_constraint_is_met_and_times_stay_in_order(text, constraint):
    words, (place,) = imposed(words_of(text), [constraint])
    assert all(one.time.end <= other.time.start for one, other in pairwise(words))
    assert keeps_to(words, place)
    assert imposed(words, [place])[0] == words


@pytest.fixture(scope="module")
def heard():
    clip = load_voice("en").speak("Please give the children a sandwich and some water.")
    return load_recognizer("en").recognize(clip, "en")


def misheard(heard, at, *texts):
    """With these words in the place of one."""
    words, _ = imposed(heard.words, [Exactly(" ".join(texts), heard.words[at].time)])
    return Hypothesis(tuple(Word(word.text, word.time, 0.5) for word in words), "en", heard.audio, heard.engine)


def revised(hypothesis, *constraints):
    return load_recognizer("en").revise(hypothesis, constraints)


def test_one_correction_mends_its_neighbour(heard):
    wrong = misheard(heard, 5, "sand", "witch")
    assert revised(wrong, Exactly("sandwich", wrong.words[5].time)).text == heard.text


def test_what_follows_a_prefix_is_decoded_again(heard):
    wrong = misheard(misheard(heard, 2, "thy"), 1, "forgive")
    assert revised(wrong, Prefix("Please give")).text == heard.text


def test_a_refused_word_is_searched_for_again(heard):
    wrong = misheard(heard, 3, "chicken")
    assert revised(wrong, MustNotOccur("chicken", wrong.words[3].time)).text == heard.text
    assert "children" not in revised(heard, MustNotOccur("children", heard.words[3].time)).text


def test_given_words_stay_however_unlikely_also_late_in_a_long_clip(heard):
    clip = joined([heard.audio] * 2, heard.audio.rate, gap=31)
    late = load_recognizer("en").recognize(clip, "en")
    given = [Exactly("Qayyarah", late.words[-6].time), Exactly("", late.words[-5].time)]
    once = revised(late, *given)
    twice = revised(once, *given, Exactly("thy", late.words[-7].time))
    assert " thy Qayyarah sandwich " in twice.text
    assert twice.words[: len(heard.words)] == late.words[: len(heard.words)]
