"""One word is where translators loop, and where the recognizer cannot tell the language. Speech is synthetic."""

import pytest

from s2s import Conversation
from s2s.synthesis.voice import load_voice, voice_named


@pytest.mark.parametrize(
    ("language", "words"), [("en", "no yes water help three zorblat the"), ("acm", "لا نعم ماء وين ثلاثة زوربلات")]
)
def test_one_word_is_never_repeated(language, words):
    for word in words.split():
        written = Conversation(asks=False).say(word, language).text.split()
        assert len(written) == len(set(written)) <= 3


def test_a_command_that_was_taken_for_the_other_language_is_obeyed():
    talk = Conversation("acm")
    assert talk.command(voice_named("espeak-ar").speak("أبطأ."), "en").language == "acm"
    assert talk.delivery.pace < 1
    refusal = talk.command(load_voice("en").speak("The doctor is coming."), "en")
    assert (refusal.language, refusal.heard) == ("en", "The doctor is coming.")
