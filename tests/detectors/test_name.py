from dataclasses import replace

import pytest

from s2s import Conversation
from s2s.detectors import name
from s2s.recognition.hypothesis import Hypothesis


def talk():
    return Conversation(detectors={"name": name.detect})


def heard(text, doubtful, confidence, engine="whisper-small"):
    typed = Hypothesis.typed(text, "en")
    words = tuple(replace(word, confidence=confidence if doubtful in word.text else 0.97) for word in typed.words)
    return replace(typed, words=words, engine=engine)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("My name is Sergeant Kowalczyk.", "en", "Kowalczyk"),
        ("Dr. John Pemberton will see you.", "en", "John Pemberton"),
        ("Zebrowski is waiting outside.", "en", "Zebrowski"),
        ("Ask Mr Plumber about it.", "en", "Plumber"),
        ("my name is tendai mutasa", "en", "tendai mutasa"),
        ("اسمي كوالسكي.", "ar", "كوالسكي"),
        ("الدكتور برزنجي هنا", "acm", "برزنجي"),
    ],
)
def test_an_unknown_name_is_asked_about_whole_and_without_its_title(text, language, expected):
    question = talk().say(text, language).question
    assert (question.type, question.text) == ("name", expected)


@pytest.mark.parametrize(
    "text",
    [
        "Ahmed lives in Baghdad.",
        "Come back on Monday, or in March.",
        "Are you Norwegian?",
        "The plumber is sick.",
        "Are your wages enough to subsist on?",
        "Thank you, Doctor.",
    ],
)
def test_known_names_dates_nationalities_and_rare_words_are_not(text):
    assert talk().say(text, "en").findings == ()


def test_a_doubtful_word_after_a_title_may_be_a_name():
    assert talk().take(heard("My name is Captain Wonder.", "Wonder", 0.2)).question.text == "Wonder"


@pytest.mark.parametrize("again", ["Where is Okonkwo?", "Is this Okonkwo's car?", "Where is Okonkwa?"])
def test_a_confirmed_name_is_not_asked_about_again(again):
    conversation = talk()
    conversation.say("My name is Okonkwo.", "en")
    conversation.say("yes", "en")
    reply = conversation.say(again, "en")
    assert (reply.kind, [finding.type for finding in reply.findings]) == ("translation", ["name"])


def test_a_recognizer_s_other_spelling_takes_the_confirmed_one():
    conversation = talk()
    conversation.say("My name is Okonkwo.", "en")
    conversation.say("yes", "en")
    assert conversation.take(heard("Is this Oconkwo's car?", "Oconkwo", 0.4)).source == "Is this Okonkwo's car?"


def test_a_confirmed_surname_does_not_make_a_name_of_the_word():
    conversation = talk()
    conversation.say("Ask Mr Plumber about it.", "en")
    conversation.say("yes", "en")
    assert conversation.say("We need a plumber.", "en").findings == ()


def test_an_engine_without_calibration_works_and_says_so_once(capsys):
    for _ in range(2):
        assert talk().take(heard("my name is kowalczyk", "kowalczyk", 0.4, "homemade")).question.text == "kowalczyk"
    assert capsys.readouterr().err.count("not calibrated for homemade") == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [("اسمها وردة.", "وردة"), ("اسم ابني رعد.", "رعد"), ("اسمي موجود في القائمة.", None), ("ما اسم هذا الدواء؟", None)],
)
def test_an_ordinary_arabic_word_that_is_given_as_a_name_is_asked_about(text, name):
    question = Conversation().say(text, "ar").question
    assert (question and question.text) == name
