"""Whisper's own faults cannot be had on demand, so here they are planted in the real model's searches."""

from dataclasses import replace

import pytest

from s2s.audio.splice import joined
from s2s.recognition.engine import load_recognizer
from s2s.recognition.whisper_model import Candidate, WhisperModel
from s2s.synthesis.voice import voice_named


@pytest.fixture
def plant(monkeypatch):
    def plant(text, *, searches, finished):
        load_recognizer("en")  # its check on first use must not meet the fault
        real, faults = WhisperModel.search, iter(range(searches))

        def search(model, *arguments):
            result = real(model, *arguments)
            fault = Candidate(tuple(model.tokens(text)), text, 0, finished)
            return result if next(faults, None) is None else replace(result, candidates=(fault,))

        monkeypatch.setattr(WhisperModel, "search", search)

    return plant


def heard(*clauses):
    voice = voice_named("espeak-en")
    clip = joined([voice.speak(clause) for clause in clauses], voice.rate, gap=0.8)
    return load_recognizer("en").recognize(clip, "en").text


def test_a_loop_is_heard_again(plant):
    plant("Open the the the the the", searches=1, finished=False)
    assert heard("Open the door.").lower().strip(".") == "open the door"


def test_a_loop_that_survives_the_second_try_is_cut_short(plant):
    plant("Open the door. " * 5, searches=2, finished=False)
    assert heard("Open the door.") == "Open the door."


def test_a_skipped_clause_is_recovered(plant):
    plant("Open the door.", searches=1, finished=True)
    text = heard("Open the door.", "The children are waiting in the car.").lower()
    assert text.startswith("open the door")
    assert "the children" in text
