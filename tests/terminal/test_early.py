"""Recognition during the turn, fed with synthetic speech and no sound device."""

from concurrent.futures import Future

import numpy as np
import pytest

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.splice import joined
from s2s.detectors import name
from s2s.dialogue.conversation import Conversation
from s2s.synthesis.voice import load_voice
from s2s.terminal.early import EarlyRecognition, spoken_language


class Counting(Conversation):
    recognitions = 0

    def recognize(self, clip, language):
        self.recognitions += 1
        return super().recognize(clip, language)


def at_once(job):
    future = Future()
    future.set_result(job())
    return future


def said(*parts):
    """Sentences, and seconds of pause, in a little noise."""
    voice = load_voice("en")
    clip = joined([voice.speak(p) if isinstance(p, str) else Clip.silence(p, voice.rate) for p in parts], voice.rate)
    return Clip(clip.samples + np.random.default_rng(0).normal(0, 0.002, len(clip.samples)).astype("f"), clip.rate)


def followed(clip, language="en", until=None):
    conversation = Counting()
    early = EarlyRecognition(conversation, language, at_once)
    for time in np.arange(0, until or clip.duration, 0.1):
        early.follow(clip.cut(TimeSpan(0, time)))
    before = conversation.recognitions
    return early.hypothesis(clip), before, conversation.recognitions - before


@pytest.mark.parametrize("language", ["en", None])
def test_after_a_pause_nothing_is_left_to_recognize(language):
    clip = said(0.3, "Where is the hospital?", 0.8)
    heard, during, after = followed(clip, language)
    assert (during, after) == (1, 0)
    assert (heard.text, heard.language, heard.audio.duration) == ("Where is the hospital?", "en", clip.duration)


def test_a_word_after_the_pause_is_never_lost():
    first = said(0.3, "Give him the water.", 0.6)
    heard, during, after = followed(said(0.3, "Give him the water.", 0.6, "No."), until=first.duration)
    assert (during, after) == (1, 1)
    assert "no" in heard.text.lower()


def test_a_second_pause_is_used_too():
    heard, during, after = followed(said(0.3, "Sit down.", 0.6, "Drink the water.", 0.6))
    assert (during, after) == (2, 0)
    assert "down" in heard.text and "water" in heard.text


def test_one_word_is_from_whoever_was_asked():
    conversation = Conversation(detectors={"name": name.detect})
    assert conversation.say("اسمي كوالسكي.", "ar").kind == "question"
    assert spoken_language(said("No."), conversation) == "ar"
    assert spoken_language(said("Please sit down and drink the water."), conversation) == "en"


def test_noise_alone_starts_no_work():
    heard, during, _ = followed(said(2.0))
    assert (heard.text, during) == ("", 0)
