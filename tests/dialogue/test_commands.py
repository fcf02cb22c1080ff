import pytest

from s2s import Conversation
from s2s.dialogue.plugins import installed_detectors
from s2s.records.store import Records
from s2s.synthesis.voice import load_voice

DOUBTFUL = "The road is too glaucous for the truck."


@pytest.fixture
def talk():
    return Conversation()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *((text, "en") for text in ("Help!", "Slower!", "That's wrong.", "Repeat.", "Translator, come here please.")),
        *((text, "ar") for text in ("ساعدني", "هذا خطأ", "ارفع الصوت")),
    ],
)
def test_without_the_prefix_a_command_is_translated(talk, text, language):
    reply = talk.say(text, language)
    assert (reply.kind, reply.source) == ("translation", text)


@pytest.mark.parametrize(
    ("slower", "louder", "language"),
    [("Translator, slower, please.", "translator louder", "en"), ("يا مترجم على كيفك", "يا مترجم، ارفع الصوت", "acm")],
)
def test_slower_and_louder_say_it_again_and_last(talk, slower, louder, language):
    first = talk.say("The doctor is coming.", "en")
    again = talk.say(slower, language)
    assert again.text == first.text
    assert again.sound().duration > 1.08 * first.sound().duration
    assert talk.say(louder, language).sound().samples.std() > 1.15 * again.sound().samples.std()
    assert talk.say("Sit down.", "en").lines[0].pace < 1


def test_reading_back_gives_what_was_heard_and_a_back_translation(talk):
    assert "Nothing" in talk.say("Translator, read it back.", "en").text
    talk.say("My mom needs water.", "en")
    talk.say("شكرا جزيلا", "ar")
    reply = talk.say("Translator, read it back.", "en")
    assert (reply.kind, reply.language) == ("notice", "en")
    assert "My mom needs water." in reply.text
    assert reply.text.count("water") == 2


@pytest.mark.parametrize("keep", ["nothing", "text"])
def test_a_wrong_translation_is_retracted_to_the_listener_and_marked_only_if_kept(keep, own_home):
    talk = Conversation("acm", keep=keep)
    said = talk.say("The doctor is coming.", "en")
    reply = talk.say("Translator, that's wrong.", "en")
    assert [line.language for line in reply.lines] == ["acm", "en"]
    assert reply.warning == reply.lines[0].text
    if keep == "text":
        assert Records().turn(said.turn_id).review.marked
    else:
        assert "marked" not in reply.text
        assert not list(own_home.iterdir())
    assert "Nothing" in talk.say("Translator, repeat.", "en").text


@pytest.mark.parametrize(
    ("command", "language"), [("Translator, I am speaking to a woman.", "en"), ("يا مترجم أنا امرأة", "ar")]
)
def test_the_listener_can_be_set(talk, command, language):
    to_man = talk.say("Sit down.", "en").text
    assert talk.say(command, language).kind == "notice"
    assert talk.say("Sit down.", "en").text == talk.say("Sit down.", "en", listener="woman").text != to_man


def test_an_open_question_needs_no_prefix_and_stays_open_but_a_cry_for_help_is_translated(talk):
    question = talk.say(DOUBTFUL, "en")
    assert talk.say("Slower.", "en").text == question.text
    assert "read it back" in talk.say("What can I say?", "en").text
    assert talk.is_asking("en")
    assert talk.say("Help!", "en").kind == "translation"
    talk.say(DOUBTFUL, "en")
    assert talk.say("New conversation.", "en").kind == "notice"
    assert not talk.is_asking("en")


def test_speech_on_the_command_key_is_never_translated(talk):
    voice = load_voice("en")
    assert "read it back" in talk.command(voice.speak("What can I say?"), "en").text
    assert "not a command" in talk.command(voice.speak("The doctor is coming."), "en").text


def test_a_prompt_gets_shorter_once_it_is_familiar(talk):
    lengths = []
    for _ in range(5):
        lengths.append(len(talk.say(DOUBTFUL, "en").text))
        talk.say("cancel", "en")
    assert lengths[0] == lengths[2] > 2 * lengths[4]


def test_a_detector_that_fails_is_named_and_the_rest_go_on():
    def broken(bridge):
        raise ZeroDivisionError

    talk = Conversation(detectors={"broken": broken, **installed_detectors()})
    reply = talk.say("The doctor is coming.", "en")
    assert reply.kind == "translation"
    assert "broken detector failed" in reply.degraded
    assert talk.say(DOUBTFUL, "en").kind == "question"


def test_a_turn_on_the_wrong_key_is_not_translated_and_both_people_are_told(talk):
    spoken = talk.hear(load_voice("en").speak("The doctor will come to the village in the morning."), "ar")
    assert (spoken.kind, [line.language for line in spoken.lines]) == ("notice", ["ar", "en"])
    assert "seems to be Arabic" in talk.say("أين الطبيب؟", "en").text
    assert talk.say("أحتاج Panadol Extra", "ar").source
