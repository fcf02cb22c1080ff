import pytest

from s2s.detectors.homophone import classes, detect, glosses
from s2s.dialogue.bridge import Bridge, Memory
from s2s.recognition.hypothesis import Hypothesis


@pytest.fixture
def found(translator):
    return lambda text: list(detect(Bridge(Hypothesis.typed(text, "en"), "ar", "man", translator, Memory())))


def test_the_words_of_each_class_have_different_glosses():
    assert len(classes()) >= 300
    assert ["heal", "heel"] in [[word for word in members if word.isalpha()] for members in classes()]
    assert all(len({glosses()[word] for word in members}) == len(members) > 1 for members in classes())


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The wound will heel in ten days.", "heal"),
        ("Can you here me?", "hear"),
        ("Give me a peace of paper.", "piece"),
        ("Have you lost any wait?", "weight"),
        ("I have a soar throat.", "sore"),
        ("We need ten bags of flower.", "flour"),
    ],
)
def test_the_word_that_fits_is_offered_first(found, text, meant):
    [finding] = found(text)
    assert finding.choices[0].words == meant
    assert found(text.replace(finding.choices[1].words, meant)) == []


@pytest.mark.parametrize(
    "text",
    [
        "I want two go home.",
        "I want 2 go home.",
        "I don't no his name.",
        "Come back next weak.",
        "Please right your name.",
    ],
)
def test_a_number_unit_negation_or_side_is_never_changed_unasked(found, text):
    assert [finding.cause for finding in found(text)] == ["unclear"]


@pytest.mark.parametrize(
    "text",
    [
        "The ewe is sick.",
        "Knead the dough well.",
        "I would like to meet Mr. Wood.",
        "Take 2 for the pain.",
        "",
        "... ?",
    ],
)
def test_rare_words_and_names_are_left_alone(found, text):
    assert found(text) == []
