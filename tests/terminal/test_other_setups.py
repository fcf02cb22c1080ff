"""Hands-free beside the loudspeaker, and a pedal with an earpiece each on a dumb terminal. Speech is synthetic."""

import os
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from s2s.audio.clip import Clip
from s2s.audio.cues import without_cues
from s2s.audio.splice import joined
from s2s.synthesis.voice import load_voice, voice_named

PEDAL = """
Introduction = False
Arabic-Earpiece = {earpiece}
Keep = "Text"
[Keys]
English = "Page Down"
introduce = "F5"
"""


def test_hands_free_tells_the_languages_apart_and_never_translates_itself(room, open_talk):
    with open_talk("--hands-free", "--loudspeaker", "echoing", "--bidi", "terminal") as terminal:

        def wait_for_the_beep():
            terminal.wait(lambda: terminal.state == "Ready to listen")

        wait_for_the_beep()
        english = load_voice("en")
        room.say(joined([english.speak("Please sit down."), english.speak("Where is the hospital?")], 22_050, 0.3))
        terminal.wait(lambda: terminal.rows("to Arabic"))
        wait_for_the_beep()
        # With eSpeak's foreign accent, a shorter sentence may be taken for English.
        room.say(voice_named("espeak-ar").speak("أين المستشفى؟ أنا أريد الطبيب من فضلك."))
        terminal.wait(lambda: terminal.rows("Arabic"))
        wait_for_the_beep()
        room.say(Clip.silence(2, 16_000))
        assert terminal.rows("English") == ["Please sit down. Where is the hospital?"]
        assert len(terminal.rows("Arabic")) == 1

        terminal.process.kill(signal.SIGHUP)
        assert terminal.exit_status() == 128 + signal.SIGHUP
        assert terminal.is_sane


@pytest.fixture(scope="module")
def dumb(room, open_talk):
    command = [sys.executable, "-m", "s2s", "talk", "--devices"]
    listed = subprocess.run(
        command, env=os.environ | room.environment, capture_output=True, text=True, check=True
    ).stdout
    settings = PEDAL.format(earpiece=re.search(r"loudspeaker +(\d+) earpiece", listed)[1])
    with open_talk(term="dumb", settings=settings) as terminal:
        yield terminal
        assert b"\x1b" not in terminal.written
        terminal.press("q")
        assert terminal.exit_status() == 0


def speech_in(clip):
    return np.abs(without_cues(clip).samples).max() > 0.1


def test_a_pedal_takes_a_turn_that_only_the_listeners_earpiece_plays(dumb, room):
    assert "text is kept" in dumb.text
    with room.earpiece.listening() as arabic:
        dumb.press("\x1b[6~")
        dumb.wait("Listening to English")
        room.say(load_voice("en").speak("Where is the hospital?"))
        with room.listening() as english:
            dumb.press("\x1b[6~")
            dumb.wait(lambda: speech_in(arabic()))
            assert not speech_in(english())
    dumb.wait("English: Where is the hospital?\nto Arabic: ")


def test_the_introduction_says_what_is_kept(dumb):
    dumb.press("\x1b[15~")
    dumb.wait("ولا يحفظ الصوت")
    dumb.press("e")
    dumb.wait("kept in writing")


def test_a_lost_earpiece_is_announced_and_the_loudspeaker_stands_in(dumb, room):
    with room.earpiece.unplugged(), room.listening() as played:
        dumb.type("Thank yoo\x7fu.")
        dumb.wait(lambda: "using the default one" in dumb.text and speech_in(played()))
    assert "\nEnglish: Thank you.\n" in dumb.text
