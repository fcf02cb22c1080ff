import numpy as np
import pytest
import soundfile
from scipy.signal import correlate

from s2s.audio.clip import TimeSpan
from s2s.audio.files import read_clip


def likeness(path, clip):
    """The best normalised correlation of the clip with any stretch of the file."""
    whole = read_clip(path, 60)
    part = clip.at_rate(whole.rate).samples
    at = int(np.argmax(correlate(whole.samples, part, "valid")))
    return np.corrcoef(whole.samples[at : at + len(part)], part)[0, 1]


def test_a_name_is_played_back_and_spliced_from_the_turn_that_it_is_in(stdio):
    question = stdio.speak("My name is Sergeant Kowalczyk.")
    turn, finding = stdio.clip, question["findings"][0]
    assert (question["kind"], question["question"]["type"]) == ("question", "name")
    assert likeness(question["audio"], turn.cut(TimeSpan(finding["start"], finding["end"]))) > 0.95

    reply = stdio.speak("Yes.")
    [spliced] = reply["spliced"]
    assert (reply["kind"], reply["language"]) == ("translation", "ar")
    assert 0.3 < spliced["end"] - spliced["start"] < 1.3
    assert likeness(reply["audio"], turn.cut(TimeSpan(spliced["start"], spliced["end"]))) > 0.95

    later = stdio.speak("Please give the papers to Kowalczyk tomorrow.")
    [spliced] = later["spliced"]
    assert likeness(later["audio"], stdio.clip.cut(TimeSpan(spliced["start"], spliced["end"]))) > 0.95


@pytest.mark.parametrize(
    ("answer", "kind"),
    [("Go ahead.", "translation"), ("Repeat.", "question"), ("Cancel.", "notice"), ("That's a name.", "translation")],
)
def test_spoken_commands_answer_a_question(stdio, answer, kind):
    sentence = "The road is too glaucous for the truck."
    stdio.send({"from": "en", "text": sentence})
    reply = stdio.speak(answer)
    assert reply["kind"] == kind
    assert reply["source"] in (sentence, None)


def test_a_spoken_rephrasing_is_translated_and_echoed(stdio):
    assert stdio.speak("The prices here are extortionate.")["question"]["type"] == "word"
    reply = stdio.speak("The food here is very expensive.")
    assert reply["kind"] == "translation"
    assert "very expensive" in reply["echo"]


def test_variety_and_listener_can_be_set_for_a_turn(stdio):
    reply = stdio.send({"from": "en", "text": "Where is your house?", "to": "acm", "listener": "woman"})
    assert (reply["language"], reply["text"].split()[0]) == ("acm", "وين")
    assert "چ" in reply["text"]  # "your", to a woman
    assert read_clip(reply["audio"], 60).duration > 0.4


def test_noise_is_heard_as_nothing(stdio, tmp_path):
    soundfile.write(tmp_path / "fan.flac", np.random.default_rng(0).normal(0, 0.05, (96_000, 2)), 48_000)
    reply = stdio.send({"from": "en", "audio": str(tmp_path / "fan.flac")})
    assert (reply["kind"], reply["text"]) == ("notice", "I heard nothing.")


@pytest.mark.parametrize(
    ("request_line", "cause"),
    [
        (b"not json", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[" * 5000, "not JSON"),
        (b"[1]", "JSON object"),
        pytest.param(b"x" * 200_000, "limit", id="too long"),
        ({"text": "Hello"}, '"from"'),
        ({"from": "fr", "text": "Salut"}, "Unknown language"),
        ({"from": "en", "to": "en", "text": "Hello"}, "Cannot translate"),
        ({"from": "en"}, '"audio" or "text"'),
        ({"from": "en", "text": 5}, "string"),
        ({"from": "en", "audio": "missing.wav"}, "no such file"),
        ({"from": "en", "audio": "a\0b"}, "path"),
        ({"command": "dance"}, "Unknown command"),
    ],
)
def test_a_bad_request_gets_an_error_and_the_loop_goes_on(stdio, request_line, cause):
    reply = stdio.send(request_line)
    assert reply["kind"] == "error"
    assert cause in reply["text"]
    assert stdio.send({"from": "ar", "text": "شكرا"})["kind"] == "translation"
