import numpy as np
import pytest

from s2s.detectors.encoder_exercises import Exercises, Lessons
from s2s.text.encoder import load_encoder


@pytest.mark.parametrize(
    ("task", "text", "at"),
    [
        ("name", "please ask sergeant stone about the gate", 3),
        ("misfit", "put the medicine in a plastic back", 6),
        ("homophone", "the wound will heel soon", 3),
    ],
)
def test_the_word_in_trouble_scores_highest(task, text, at):
    reading = load_encoder().read(text.split())
    assert np.argmax([reading.log_odds(task, place) for place in range(len(text.split()))]) == at


def test_a_full_stop_does_not_hide_a_cut_even_after_many_words():
    before = ("We came here yesterday. " * 12).split()
    cut, whole = (load_encoder().read(before + text.split()) for text in ("He has a very.", "He has a fever."))
    assert cut.log_odds("cut end", -1) > 0 > whole.log_odds("cut end", -1)


@pytest.mark.parametrize("words", [[], ["...", ""], ["x.y" * 500] * 100, ["مرحبا", "🙂"]])
def test_any_words_get_a_row_each(words):
    reading = load_encoder().read(words)
    assert len(reading.senses) == len(reading.topics) == len(words)
    assert np.isfinite(reading.scores).all()


def test_sentences_of_one_meaning_are_near():
    texts = "The doctor comes to the village tomorrow.", "A physician visits the town.", "These bolts are rusty."
    sentence, alike, unlike = map(load_encoder().sentence_vector, texts)
    assert sentence @ alike > sentence @ unlike + 0.3


def test_labels_follow_their_words_through_swaps_and_cuts():
    text, uses = "tom has a weak heart.", [("the tank is weak", [(1, 0, [1])])]
    lessons = Lessons(
        {source: [(text, [0])] for source in ("field", "medical", "everyday", "chat", "named", "tagged", "short")},
        {source: [("he lost heart", 1, 3, True)] for source in ("magpie", "field")},
        dict.fromkeys(("semcor", "wordnet", "corpus"), uses),
        [uses],
        ["tank: for water", "tank: for war"],
        {"has": {"his": 1}},
        {"weak": {"week": 0.5}},
        [["a weak heart"]],
        {"person": ["okonkwo"], "place": ["zakho"], "word": ["baker"], "title": ["dr"], "known": ["tom"]},
    )
    words = [word for text in Exercises(lessons, 0).batch() for word in text]

    def labels(text, task):
        return {word.labels.get(task) for word in words if word.bare == text} - {None}

    assert labels("okonkwo", "name") == labels("week", "homophone") == labels("his", "misfit") == {True}
    assert labels("dr", "name") == labels("weak", "homophone") == labels("has", "misfit") == {False}
    assert (labels("a", "cut end"), labels("heart", "cut end")) == ({True}, {False})
    assert {word.bare for word in words if word.glosses} == {"tank"}
