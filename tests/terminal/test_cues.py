from string import Formatter

import numpy as np
import pytest

from s2s.audio.activity import loud_stretches
from s2s.audio.clip import Clip
from s2s.audio.cues import cue, without_cues
from s2s.recognition.pauses import speech_stretches
from s2s.settings import KEEP
from s2s.synthesis.voice import load_voice
from s2s.text.knowledge import knowledge

RATE = 48_000


def room_with(clip, hum=0.0):
    samples = np.pad(clip.at_rate(RATE).samples, RATE // 2)
    mains = hum * np.sin(np.arange(len(samples)) * 2 * np.pi * 50 / RATE)
    return Clip((samples + mains + np.random.default_rng(0).normal(0, 0.003, len(samples))).astype("f"), RATE)


@pytest.mark.parametrize("name", ["listening", "heard"])
def test_a_cue_that_the_microphone_hears_is_not_speech(name):
    heard = room_with(cue(name))
    assert np.abs(without_cues(heard).samples).max() < 0.02
    assert not speech_stretches(without_cues(heard))
    assert not loud_stretches(heard)


def test_speech_is_left_as_it_was():
    said = load_voice("en").speak("Do not drink the water.")
    speech = Clip(np.pad(said.samples, said.rate // 2), said.rate)
    change = without_cues(speech).samples - speech.samples
    assert np.sum(change**2) < 0.001 * np.sum(speech.samples**2)
    assert not change[: said.rate // 2].any()


def test_a_short_word_starts_a_turn_over_hum_but_a_tap_does_not():
    assert loud_stretches(room_with(load_voice("en").speak("No."), hum=0.3))
    tap = Clip(np.random.default_rng(0).uniform(-0.8, 0.8, RATE // 50).astype("f"), RATE)
    assert not loud_stretches(room_with(tap, hum=0.3))


def test_both_varieties_have_every_line_with_the_same_fields():
    def fields(language):
        lines = knowledge(language, "terminal").items()
        return {key: {name for _, name, _, _ in Formatter().parse(text) if name} for key, text in lines}

    assert fields("ar") == fields("acm")
    assert all(fields("en").get(key, set()) == names for key, names in fields("ar").items())
    assert {f"kept_{keep}" for keep in KEEP} <= fields("ar").keys() & fields("en").keys()
