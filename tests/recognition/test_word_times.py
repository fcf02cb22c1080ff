import pytest

from s2s.audio.splice import snapped
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice


@pytest.mark.parametrize(
    ("sentence", "at"), [("My name is Montgomery and I am a nurse.", 3), ("Please call Fernando.", 2)]
)
def test_a_long_name_that_is_one_token_is_cut_out_whole(sentence, at):
    clip, recognizer = load_voice("en").speak(sentence), load_recognizer("en")
    name = clip.cut(snapped(clip, recognizer.recognize(clip, "en").words[at].time))
    assert recognizer.recognize(name, "en").text.strip(".!") == sentence.split()[at].strip(".")
