"""What is sent to the loudspeaker, with no sound device."""

import numpy as np
import pytest

from s2s.audio.cues import cue
from s2s.dialogue import speech
from s2s.dialogue.conversation import Conversation
from s2s.synthesis.failures import VoiceError
from s2s.terminal.announcer import BOTH, Announcer
from s2s.terminal.exchange import Exchange, Turn
from s2s.terminal.transcript import Transcript


class Talk:
    """It is its own loudspeaker, which keeps what it is given."""

    def __init__(self):
        self.sounds, self.transcript, self._conversation = [], Transcript(), Conversation(detectors={})
        self.play = self.sounds.append
        self.announcer = Announcer(self._conversation, self, self.transcript)
        self._exchange = Exchange(self._conversation, self.announcer, self.transcript, self.sounds.clear)

    def type(self, text, language="en"):
        self._exchange.take(Turn(language, 0, lambda: self._conversation.say(text, language)))
        return self.sounds[-1].pieces

    def announced(self):
        self.announcer.tell("microphone_back")
        return np.concatenate([piece.clip.samples for piece in self.sounds[-1].pieces])


@pytest.fixture
def talk():
    return Talk()


def test_announcements_follow_slower_and_louder(talk):
    usual = talk.announced()
    talk.type("Translator, slower.")
    slower = talk.announced()
    talk.type("Translator, louder.")
    assert len(slower) > 1.05 * len(usual)
    assert talk.announced().std() > 1.15 * slower.std()


def test_the_wrong_key_gets_the_failure_cue_and_both_people_are_told(talk):
    pieces = talk.type("أين الطبيب؟", "en")
    assert pieces[0].clip is cue("failure")
    assert {piece.side for piece in pieces} == set(BOTH)
    assert talk.type("أين الطبيب؟", "ar")[0].clip is not cue("failure")


def test_with_no_voice_the_translation_is_shown_and_nobody_is_asked_to_repeat(talk, monkeypatch):
    def no_voice(_):
        raise VoiceError("There is no voice.")

    monkeypatch.setattr(speech, "load_voice", no_voice)
    assert [piece.clip for piece in talk.type("Thank you.")] == [cue("failure")]
    assert [row.kind for row in talk.transcript.read()[0]] == ["said", "translation"]
