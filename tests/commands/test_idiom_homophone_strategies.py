"""Whisper spells homophones well, so their sentences are typed. All speech here is synthetic."""

import pytest


def test_a_clear_idiom_is_translated_by_its_paraphrase_and_echoed(stdio):
    reply = stdio.speak("You are barking up the wrong tree.")
    assert (reply["kind"], reply["source"].lower()) == ("translation", "you are looking in the wrong place.")
    assert "looking in the wrong place" in reply["echo"]
    assert reply["text"] != reply["draft"]


@pytest.mark.parametrize(
    ("answer", "source"), [("Yes.", "I think you are joking with me."), ("No.", "I think you are pulling my leg.")]
)
def test_an_idiom_about_the_body_is_confirmed(stdio, answer, source):
    question = stdio.speak("I think you are pulling my leg.")["question"]
    assert question == {"type": "idiom", "text": "pulling my leg", "options": ["joking with me"]}
    reply = stdio.speak(answer)
    assert (reply["kind"], reply["source"], reply.get("warning")) == ("translation", source, None)


def test_an_overwhelming_homophone_is_repaired_and_echoed(stdio):
    reply = stdio.send({"from": "en", "text": "Can you here me?"})
    assert (reply["kind"], reply["source"]) == ("translation", "Can you hear me?")
    assert "Can you hear me?" in reply["echo"]


@pytest.mark.parametrize(
    ("answer", "word"), [("Option one.", "week"), ("Seven days.", "week"), ("Option two.", "weak")]
)
def test_a_homophone_of_a_unit_is_asked_about_by_its_meanings(stdio, answer, word):
    question = stdio.send({"from": "en", "text": "Come back next weak."})["question"]
    assert question == {"type": "homophone", "text": "weak", "options": ["seven days", "not strong"]}
    reply = stdio.speak(answer)
    assert (reply["kind"], reply["source"]) == ("translation", f"Come back next {word}.")


def test_a_spoken_homophone_that_fits_passes_without_a_word(stdio):
    reply = stdio.speak("Come back next week.")
    assert (reply["kind"], reply["findings"]) == ("translation", [])
