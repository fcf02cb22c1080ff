"""The name, word, fragment and meaning strategies, with synthetic speech through `s2s talk --stdio`."""

import numpy as np

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.files import write_clip
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice, voice_named


def send_clip(stdio, clip):
    write_clip(stdio.folder / "clip.wav", clip)
    return stdio.send({"from": "en", "audio": str(stdio.folder / "clip.wav")})


def said_with_times(text):
    clip = load_voice("en").speak(text)
    return clip, {word.text.strip(".,?"): word.time for word in load_recognizer("en").recognize(clip, "en").words}


def test_a_name_is_confirmed_and_then_spliced_unasked(stdio):
    assert stdio.speak("My name is Sergeant Pemberton.")["question"]["type"] == "name"
    assert len(stdio.speak("Yes, it is a name.")["spliced"]) == 1
    again = stdio.speak("Please ask for Sergeant Pemberton.")
    assert (again["kind"], len(again["spliced"])) == ("translation", 1)


def test_an_unknown_word_is_replaced(stdio):
    assert stdio.speak("The price of bread is exorbitant.")["question"]["type"] == "word"
    reply = stdio.speak("Very expensive.")
    assert reply["kind"] == "translation"
    assert reply["source"].lower().rstrip(".").endswith("bread is very expensive")


def test_speech_that_is_cut_off_is_completed(stdio):
    clip, times = said_with_times("We must take your brother to the hospital tomorrow.")
    assert send_clip(stdio, clip.cut(TimeSpan(0, times["hospital"].start)))["question"]["type"] == "fragment"
    reply = stdio.speak("to the hospital tomorrow.")
    assert reply["kind"] == "translation"
    assert "your brother to the hospital tomorrow" in reply["source"]


def test_speech_that_starts_late_is_said_again(stdio):
    text = "Keep the big bottles of water in the shade."
    clip, times = said_with_times(text)
    late = clip.cut(TimeSpan((times["bottles"].start + times["bottles"].end) / 2, clip.duration))
    assert send_clip(stdio, late)["question"]["type"] == "fragment"
    assert send_clip(stdio, clip)["kind"] == "translation"


def test_a_number_heard_two_ways_is_asked_about(stdio):
    """Both numbers are said at once, by a voice that says a thing the same way every time."""
    voice = voice_named("espeak-en")
    opening, one, other, ending = (voice.speak(t).samples for t in ("We have only", "thirteen", "thirty", "minutes."))
    length = min(len(one), len(other))
    both = np.concatenate([opening, (one[:length] + other[:length]) / 2, ending])
    question = send_clip(stdio, Clip(both, voice.rate))["question"]
    assert (question["type"], set(question["options"])) == ("meaning", {"13", "30"})
    assert "13" in stdio.speak("I said thirteen.")["text"]
