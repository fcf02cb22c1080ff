import pytest

from s2s import Conversation, S2SError
from s2s.dialogue.findings import Finding
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.text.tokens import WordSpan

NAMED = "I work with Brzezinski."
DOUBTFUL = "The road is too glaucous for the truck."


@pytest.fixture
def talk():
    return Conversation()


def test_an_ordinary_sentence_is_translated_without_a_question(talk):
    reply = talk.say("My son has a fever.", "en")
    assert (reply.kind, reply.language, reply.findings, reply.warning, reply.echo) == (
        "translation",
        "ar",
        (),
        None,
        None,
    )
    assert reply.text == reply.draft


def test_a_name_is_asked_about_once_in_a_conversation(talk):
    question = talk.say(NAMED, "en")
    assert (question.question.type, question.question.text, len(question.question.options)) == ("name", "Brzezinski", 1)
    reply = talk.say("Yes, it is.", "en")
    assert (reply.kind, reply.source, reply.warning) == ("translation", NAMED, None)
    assert talk.say("Where is Brzezinski now?", "en").kind == "translation"
    talk.new()
    assert talk.say(NAMED, "en").kind == "question"


def test_a_name_can_be_spelt_out(talk):
    talk.say(NAMED, "en")
    assert talk.say("N-O-V-A-K", "en").source == "I work with Novak."


def test_no_to_a_name_leads_to_the_doubtful_word(talk):
    talk.say(NAMED, "en")
    assert talk.say("no", "en").question.type == "word"


@pytest.mark.parametrize("sentence", [NAMED, DOUBTFUL])
class TestAtEveryQuestion:
    @pytest.mark.parametrize("answer", ["Okay, go ahead.", "But go ahead.", "go head"])
    def test_go_ahead_translates_and_warns_the_listener(self, talk, sentence, answer):
        draft = talk.say(sentence, "en").draft
        reply = talk.say(answer, "en")
        assert (reply.kind, reply.text) == ("translation", draft)
        assert "خاطئ" in reply.warning

    def test_repeat_asks_again(self, talk, sentence):
        first = talk.say(sentence, "en")
        assert [talk.say("Repeat that, please.", "en").text for _ in range(4)] == [first.text] * 4

    def test_cancel_translates_nothing(self, talk, sentence):
        talk.say(sentence, "en")
        assert talk.say("cancel", "en").kind == "notice"
        assert talk.say("Yes.", "en").text == "نعم."

    @pytest.mark.parametrize(
        "rephrasing", ["The road is closed.", "Yes, I work with my brother.", "No, I do not have a truck."]
    )
    def test_a_sentence_is_a_rephrasing(self, talk, sentence, rephrasing):
        draft = talk.say(sentence, "en").draft
        reply = talk.say(rephrasing, "en")
        assert (reply.kind, reply.source, reply.draft) == ("translation", rephrasing, draft)
        assert rephrasing in reply.echo

    def test_the_other_speaker_leaves_it_open(self, talk, sentence):
        talk.say(sentence, "en")
        assert talk.say("نعم", "ar").text == "Yes."
        assert talk.say("...", "en").text == "I heard nothing."
        assert talk.say("that's a name", "en").source == sentence


@pytest.mark.parametrize("answer", ["narrow", "Narrow.", "too narrow", "No, I said narrow.", "narrow for"])
def test_a_few_words_replace_the_doubtful_ones(talk, answer):
    assert talk.say(DOUBTFUL, "en").question.text == "glaucous"
    assert talk.say(answer, "en").source == "The road is too narrow for the truck."


def test_the_same_thing_is_never_asked_twice_and_the_speaker_is_told_why(talk):
    talk.say(DOUBTFUL, "en")
    reply = talk.say(DOUBTFUL, "en")
    assert reply.kind == "translation"
    assert "cannot translate “glaucous”" in reply.echo
    assert reply.warning


def test_at_most_three_questions(talk):
    kinds = [talk.say("The zorblat and the quindle and the frabjet and the snerkle are here.", "en").kind]
    kinds += [talk.say("that's a name", "en").kind for _ in range(3)]
    assert kinds == ["question"] * 3 + ["translation"]


def test_an_emergency_is_never_held(talk):
    assert talk.say("Brzezinski is not breathing!", "en").kind == "translation"
    talk.say(DOUBTFUL, "en")
    assert talk.say("Get down!", "en").source == "Get down!"


def test_the_iraqi_speaker_is_asked_and_answers_in_iraqi(talk):
    question = talk.say("اسمي خنزبوش", "acm")
    assert (question.language, question.text) == ("acm", "«خنزبوش» هذا اسم؟")
    assert talk.say("إي", "acm").text.startswith("My name is Kha")


def test_a_dose_is_echoed_without_waiting(talk):
    reply = talk.say("Take 250 mg after breakfast.", "en")
    assert (reply.kind, reply.echo) == ("translation", "The dose is 250 mg.")


def test_a_turn_whose_meaning_cannot_be_kept_is_withheld_unless_forced():
    talk = Conversation(detectors={"always": lambda bridge: [Finding("meaning", WordSpan(1, 2), 1.0, cause="lost")]})
    talk.say("Take 5 tablets.", "en")
    reply = talk.say("Take 5 pills.", "en")
    assert reply.kind == "notice"
    assert "“5”" in reply.text
    talk.say("Take 5 tablets.", "en")
    assert talk.say("go ahead", "en").kind == "translation"


def test_colour_codes_are_not_translated(talk):
    assert talk.say("\x1b[32mMy son has a fever.\x1b[0m", "en").heard == "My son has a fever."


def test_braces_in_a_turn_stay_text(talk):
    assert "{heard}" in talk.say("The {heard} road is glaucous.", "en").text


def test_the_explanation_traces_a_finding_to_its_word():
    explanation = Conversation(explains=True).say(NAMED, "en").explanation
    assert (explanation["findings"][0]["type"], explanation["findings"][0]["rank"]) == ("name", 1)
    assert ["word 3 Brzezinski.", "finding name Brzezinski"] in explanation["edges"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"language": "fr"}, "Unknown language"),
        ({"listener": "cat"}, "Unknown listener"),
        ({"text": "a " * 3000}, "limit"),
    ],
)
def test_a_bad_turn_names_its_cause_and_leaves_the_question_open(talk, arguments, cause):
    talk.say(NAMED, "en")
    with pytest.raises(S2SError, match=cause):
        talk.say(**{"text": "yes", "language": "en"} | arguments)
    assert talk.is_asking("en")


def unclear(text, *alternatives):
    return Hypothesis(
        tuple(Word(word, None, 0.2, tuple(Alternative(other, 0.3) for other in alternatives)) for word in text.split()),
        "en",
    )


def test_an_unclear_answer_is_asked_for_again_and_never_replaces_the_sentence(talk):
    question = talk.say(NAMED, "en")
    assert talk.take(unclear("Guess.", "Yes.")).text == question.text
    assert talk.say("yes", "en").source == NAMED


def test_a_no_that_was_nearly_heard_is_taken(talk):
    talk.say(NAMED, "en")
    assert talk.take(unclear("Snow.", "No.")).question.type == "word"


def test_many_repairs_in_one_turn_each_land_on_their_own_words():
    sentences = ["He is under the weather.", "She spilled the beans."] * 3
    alone = [Conversation(asks=False).say(text, "en").source for text in sentences]
    assert not set(alone) & set(sentences)
    assert Conversation(asks=False).say(" ".join(sentences), "en").source == " ".join(alone)
