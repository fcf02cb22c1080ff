import pytest

from s2s import Conversation
from s2s.detectors import fragment


def talk():
    return Conversation(detectors={"fragment": fragment.detect})


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Can you tell me what the", "en"),
        ("I am going to the.", "en"),
        ("Sit down. He was bleeding and", "en"),
        ("I was going to...", "en"),
        ("أريد أن أذهب إلى", "ar"),
        ("آني رحت على", "acm"),
    ],
)
def test_an_unfinished_sentence_is_asked_about(text, language):
    assert talk().say(text, language).question.type == "fragment"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("where are you from", "en"),
        ("what is this for", "en"),
        ("the doctor will see you soon", "en"),
        ("Two days.", "en"),
        ("My right knee", "en"),
        ("عندي ألم في صدري", "ar"),
        ("من ثلاثة أيام", "acm"),
    ],
)
def test_a_whole_sentence_or_short_answer_is_not(text, language):
    assert talk().say(text, language).findings == ()


@pytest.mark.parametrize(
    "answer", ["doctor said?", "The doctor said?", "me what the doctor said?", "Can you tell me what the doctor said?"]
)
def test_the_speaker_may_go_on_from_any_point(answer):
    conversation = talk()
    conversation.say("Can you tell me what the", "en")
    reply = conversation.say(answer, "en")
    assert (reply.kind, reply.source.rstrip("?")) == ("translation", "Can you tell me what the doctor said")


def test_the_mark_at_the_cut_does_not_stay_in_the_sentence():
    conversation = talk()
    conversation.say("We are going to the...", "en")
    reply = conversation.say("Village.", "en")
    assert (reply.kind, reply.source.rstrip(".")) == ("translation", "We are going to the village")


def test_a_new_sentence_takes_the_place_of_the_fragment():
    conversation = talk()
    conversation.say("We are going to the", "en")
    assert conversation.say("Where is your son?", "en").source == "Where is your son?"


def test_going_ahead_warns_the_listener():
    conversation = talk()
    conversation.say("We are going to the", "en")
    assert conversation.say("go ahead", "en").warning
