"""The session where the microphone hears the loudspeaker, turns are short, and a detector is faulty."""

import signal

import numpy as np
import pytest

from s2s.audio.files import read_clip

CHANGES = """
from s2s.audio.files import write_clip
from s2s.dialogue import startup

class Keeping(conversation.Conversation):
    def take(self, hypothesis, *arguments, **options):
        if hypothesis.audio:
            write_clip({last_turn!r}, hypothesis.audio)
        if "fault" in hypothesis.text:
            1 / 0
        return super().take(hypothesis, *arguments, **options)

def faulty(bridge):
    return [1 / 0] if "broken" in bridge.hypothesis.text else []

conversation.Conversation, conversation.LONGEST_TURN = Keeping, 3.0
conversation.installed_detectors = lambda: dict(faulty=faulty)
startup.stand_ins = lambda: ["A voice stands in."]
"""


@pytest.fixture(scope="module")
def last_turn(tmp_path_factory):
    return tmp_path_factory.mktemp("turns") / "last.wav"


@pytest.fixture(scope="module")
def running(open_talk, last_turn):
    changes = CHANGES.format(last_turn=str(last_turn))
    with open_talk("--loudspeaker", "Echoing", "--bidi", "s2s", changes=changes) as terminal:
        assert terminal.rows("degraded") == ["A voice stands in."]
        yield terminal
        terminal.process.kill(signal.SIGTERM)
        assert terminal.exit_status() == 128 + signal.SIGTERM
        assert terminal.is_sane
        assert terminal.written.index(b"\x1b[8l") < terminal.written.index(b"\x1b[8h")


@pytest.fixture
def terminal(running):
    running.start_again()
    return running


def test_a_key_stops_speech_and_none_of_it_is_in_the_turn(terminal, last_turn):
    terminal.type("أين المستشفى؟ " * 12)
    terminal.wait(lambda: " Speaking" in terminal.text and "█████" in terminal.text)
    terminal.press("1")
    terminal.wait("I heard nothing.")
    assert np.abs(read_clip(last_turn, 10).samples).max() < 0.01


def test_a_turn_ends_itself_at_the_limit(terminal, last_turn):
    terminal.press("1")
    terminal.wait("I heard nothing.")
    assert "ended at the limit of 3 seconds" in terminal.text
    assert 2 < read_clip(last_turn, 10).duration <= 3


def test_an_error_in_a_turn_is_shown_and_the_conversation_goes_on(terminal):
    terminal.type("It is my fault.")
    terminal.type("Thank you.")
    terminal.wait(lambda: terminal.rows("to Arabic"))
    assert "ZeroDivisionError" in terminal.rows("error")[0]
    assert "Please say it again" in terminal.rows("error")[1]


def test_what_is_degraded_is_shown(terminal):
    terminal.type("It is broken.")
    terminal.wait(lambda: terminal.rows("to Arabic") and terminal.rows("degraded"))
