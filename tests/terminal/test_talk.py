"""`s2s talk` in a pseudo-terminal, with synthetic speech through a virtual microphone."""

import re

import numpy as np
import pytest
from scipy.signal import correlate

from s2s.audio.clip import TimeSpan
from s2s.audio.cues import without_cues
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice

NAMED = "Hello, my name is Rosenberg."


@pytest.fixture(scope="module")
def running(open_talk):
    with open_talk("--bidi", "terminal", "--explain") as terminal:
        yield terminal
        terminal.press("\x03")
        assert terminal.exit_status() == 130
        assert terminal.is_sane


@pytest.fixture
def terminal(running):
    running.start_again()
    return running


def speak(terminal, room, key, clip, end=" "):
    terminal.press(key)
    terminal.wait(lambda: terminal.state.startswith("Listening"))
    room.say(clip)
    terminal.press(end)


def likeness(piece, whole):
    """The best correlation of the piece with any stretch of the whole, from 0 to 1."""
    # Below 4 kHz, where the part of a sample by which resampling shifts the sound makes no difference.
    wanted, samples = (clip.at_rate(8000).at_rate(48_000).samples.astype(float) for clip in (piece, whole))
    squares = np.cumsum(np.concatenate(([0], samples**2)))
    energies = np.maximum(squares[len(wanted) :] - squares[: -len(wanted)], 1e-3)
    return (correlate(samples, wanted, "valid") / np.sqrt(energies * (wanted @ wanted))).max()


def test_a_name_is_asked_about_and_played_in_the_speakers_own_voice(terminal, room):
    english = load_voice("en")
    sentence = english.speak(NAMED)
    speak(terminal, room, "1", sentence, end="1")
    terminal.wait("Open question for the English speaker")
    assert terminal.rows("English")[0].startswith("Hello")
    assert terminal.rows("question")[0].endswith("a name?")
    terminal.wait_until_ready()  # the question plays the name too, so it must be over

    with room.listening() as played:
        speak(terminal, room, "1", english.speak("Yes, it is."))
        terminal.wait(lambda: terminal.rows("spliced") and terminal.state == "Ready")
        translation = played()
    assert "Open question" not in terminal.text
    assert re.search("[ء-ي]", terminal.rows("to Arabic")[0])
    words = load_recognizer("en").recognize(sentence, "en").words
    start = next(word.time.end for word in words if word.text == "is")
    name = sentence.cut(TimeSpan(start + 0.15, start + 0.5))
    assert likeness(name, translation) > 0.9
    assert likeness(sentence.cut(TimeSpan(0, start - 0.2)), translation) < 0.6

    speak(terminal, room, "2", load_voice("ar").speak("مَرْحَبًا."), end="\r")
    terminal.wait(lambda: terminal.rows("to English"))
    assert re.search("welcome|hello|hi", terminal.rows("to English")[0].lower())


def test_the_other_key_takes_the_microphone_and_nothing_is_said_meanwhile(terminal, room):
    with room.listening() as played:
        speak(terminal, room, "1", load_voice("en").speak("Where is the hospital?"), end="2")
        terminal.wait(lambda: terminal.rows("to Arabic") and re.search(r"Listening to Arabic: [3-9]", terminal.text))
        assert np.abs(without_cues(played()).samples).max() < 0.02
        terminal.press(" ")
        terminal.wait(lambda: "لم أسمع" in terminal.text)
    assert terminal.rows("English") == ["Where is the hospital?"]


def test_a_key_that_is_held_down_is_one_press(terminal):
    terminal.press("111111v")
    terminal.wait("Iraqi")
    assert "Listening to English" in terminal.text
    terminal.press("v ")
    terminal.wait("I heard nothing.")
    assert len(terminal.rows("English")) == 1


def test_typing_goes_by_the_script_with_backspace_and_paste(terminal):
    terminal.type("Thank yoo\x7fu.")
    terminal.type("أين المستشفيي\x7f\x7fى؟")
    terminal.press("\x1b[200~I need\n1 doctor.\x1b[201~\r")
    terminal.wait(lambda: len(terminal.rows("to Arabic")) == 2)
    assert terminal.rows("English") == ["Thank you.", "I need 1 doctor."]
    assert terminal.rows("Arabic") == ["أين المستشفى؟"]
    assert "hospital" in terminal.rows("to English")[0]


def test_a_turn_begun_before_a_question_is_not_taken_as_its_answer(terminal):
    terminal.press("tI work with Brzezinski.\rtThank you.\r")
    terminal.wait("waits until the question is answered")
    assert "rank 1" in terminal.text  # from --explain
    terminal.type("yes")
    terminal.wait(lambda: len(terminal.rows("to Arabic")) == 2)
    assert terminal.rows("English") == ["I work with Brzezinski.", "yes", "Thank you."]


def test_the_listener_and_the_variety_change_what_is_said(terminal):
    terminal.type("Sit down.")
    terminal.press("l")
    terminal.type("Sit down.")
    terminal.press("v")
    terminal.type("Sit down.")
    terminal.wait(lambda: len(terminal.rows("to Arabic")) == 3)
    assert "Iraqi Arabic, to a woman" in terminal.text
    assert len(set(terminal.rows("to Arabic"))) == 3
    terminal.press("llv")
    terminal.wait("Standard Arabic, to a man")


def test_one_stray_key_does_not_forget_the_conversation(terminal):
    terminal.type("Thank you.")
    terminal.press("n")
    terminal.wait("Press n again")
    terminal.type("Sit down.")
    terminal.wait(lambda: len(terminal.rows("to Arabic")) == 2)


def test_a_microphone_lost_in_a_turn_gives_no_translation_and_is_opened_again(terminal, room):
    speak(terminal, room, "1", load_voice("en").speak("Give him the tablets"), end="")
    with room.microphone.unplugged():
        terminal.wait("The microphone cut out")
        assert "tablets" in terminal.rows("English")[0]
        terminal.wait("The microphone was lost")
        assert not terminal.rows("to Arabic")
        terminal.type("Thank you.")
        terminal.wait(lambda: terminal.rows("to Arabic"))
    terminal.wait(lambda: terminal.press(" ") or "The microphone works again" in terminal.text)
    speak(terminal, room, "1", load_voice("en").speak("Where is the hospital?"))
    terminal.wait(lambda: "Where is the hospital?" in terminal.rows("English"))


def test_a_reply_waits_for_a_loudspeaker_that_was_lost(terminal, room):
    with room.loudspeaker.unplugged():
        terminal.type("أين المستشفى؟")
        terminal.wait(lambda: terminal.rows("to English") and "loudspeaker" in "".join(terminal.rows("error")))
    terminal.wait(lambda: terminal.state == "Speaking")


def test_speech_under_the_command_key_is_obeyed_and_not_translated(terminal, room):
    speak(terminal, room, "c", load_voice("en").speak("I am speaking to a group."))
    terminal.wait(lambda: "Standard Arabic, to a group" in terminal.text and "Speaking to a group." in terminal.text)
    assert not terminal.rows("to Arabic")
    terminal.type("Translator, I am speaking to a man.")
    terminal.wait("Standard Arabic, to a man")
    terminal.type("Translator, new conversation.")
    terminal.wait(lambda: not terminal.rows("English"))


def test_a_key_that_is_held_ends_its_turn_when_it_is_let_go(terminal, room):
    repeat, release = "\x1b[49;1:2;49u", "\x1b[49;1:3u"
    speak(terminal, room, "\x1b[49;;49u", load_voice("en").speak("Where is the hospital?"), end=repeat + release)
    terminal.wait(lambda: terminal.rows("to Arabic"))
    assert terminal.rows("English") == ["Where is the hospital?"]


def test_a_tap_leaves_the_turn_open_and_a_release_that_never_comes_traps_nobody(terminal):
    terminal.press("\x1b[49;;49u\x1b[49;1:3u")
    terminal.wait(lambda: re.match("Listening to English: [1-9]", terminal.state))
    terminal.press("\x1b[50;;50u")
    terminal.wait(lambda: re.match("Listening to Arabic: [1-9]", terminal.state))
    terminal.press("\x1b[50;;50u")
    terminal.wait("لم أسمع")
