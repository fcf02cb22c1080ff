from dataclasses import replace

import pytest

from s2s import Conversation
from s2s.detectors import word
from s2s.recognition.hypothesis import Alternative, Hypothesis


def talk():
    return Conversation(detectors={"word": word.detect})


def heard(text, doubts, language="en", alternatives=()):
    typed = Hypothesis.typed(text, language)
    words = tuple(
        replace(each, confidence=doubts[each.text], alternatives=alternatives)
        if each.text in doubts
        else replace(each, confidence=0.9)
        for each in typed.words
    )
    return replace(typed, words=words, engine="whisper-small")


def test_an_unknown_word_is_asked_about_and_can_be_replaced():
    conversation = talk()
    assert conversation.say("The prices are extortionate.", "en").question.text == "extortionate"
    assert conversation.say("very high", "en").source == "The prices are very high."


def test_unknown_words_side_by_side_are_one_question():
    assert talk().say("He has a lugubrious countenance today.", "en").question.text == "lugubrious countenance"


def test_a_typing_slip_is_offered_its_fix_and_never_changed_unasked():
    conversation = talk()
    assert conversation.say("Go to the hospitl now.", "en").question.options == ("hospital",)
    assert conversation.say("yes", "en").source == "Go to the hospital now."


def test_a_known_word_is_doubted_only_when_it_was_badly_heard():
    text = "Put the candle on the wound."
    assert talk().take(heard(text, {"candle": 0.95})).findings == ()
    badly = heard(text, {"candle": 0.05}, alternatives=(Alternative("handle", 0.3),))
    assert talk().take(badly).question.text == "candle"


def test_a_doubtful_function_word_is_not_worth_a_question():
    assert talk().take(heard("Bring the blanket here.", {"the": 0.05})).kind == "translation"


def test_a_plain_mishearing_is_repaired_and_said_back():
    reply = talk().take(heard("اتصل بسيارة الإسحاف الآن", {"الإسحاف": 0.1}, "ar", (Alternative("الإسعاف", 0.3),)))
    assert (reply.kind, reply.source) == ("translation", "اتصل بسيارة الإسعاف الآن")
    assert "الإسعاف" in reply.echo


@pytest.mark.parametrize(
    ("text", "doubtful", "language"),
    [
        ("Take some parasetamol now.", "parasetamol", "en"),
        ("Take five milligrems now.", "milligrems", "en"),
        ("الألم في يدي اليثرى", "اليثرى", "ar"),
    ],
)
def test_a_medicine_unit_or_side_is_never_repaired_unasked(text, doubtful, language):
    reply = talk().take(heard(text, {doubtful: 0.1}, language))
    assert (reply.kind, reply.source) == ("question", text)


def test_an_alternative_is_offered_beside_what_was_heard():
    hypothesis = heard("Did you see the goat?", {"goat?": 0.1}, alternatives=(Alternative("boat", 0.45),))
    reply = talk().take(hypothesis)
    assert "boat" in (reply.question.options if reply.question else reply.echo)
