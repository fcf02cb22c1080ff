from dataclasses import replace

import pytest

from s2s import Conversation
from s2s.audio.clip import Clip, TimeSpan
from s2s.detectors import meaning, word
from s2s.recognition.hypothesis import Alternative, Hypothesis
from s2s.translation.translator import Translator

DETECTORS = {"meaning": meaning.detect, "word": word.detect}


def heard(text, doubtful, other):
    typed = Hypothesis.typed(text, "en")
    words = tuple(
        replace(each, confidence=0.45, alternatives=(Alternative(other, 0.35),))
        if each.text == doubtful
        else replace(each, confidence=0.97)
        for each in typed.words
    )
    words = tuple(replace(each, time=TimeSpan(at / 3, (at + 1) / 3)) for at, each in enumerate(words))
    return Hypothesis(words, "en", Clip.silence(len(words) / 3, 16_000), "whisper-small")


class Careless(Translator):
    """Keeps only some of the tokens of its translation."""

    def __init__(self, real, keep):
        super().__init__(real.tables, real.weights, None)
        self.keep = keep

    def drafts(self, *arguments):
        best = super().drafts(*arguments)[0]
        kept = [at for at in range(len(best.tokens)) if self.keep(best.tokens, at)]
        return [replace(best, tokens=tuple(best.tokens[at] for at in kept), links=tuple(best.links[at] for at in kept))]


@pytest.mark.parametrize(("answer", "number"), [("fifty", "50"), ("15", "15"), ("option two", "50")])
def test_rival_numbers_are_put_to_the_speaker_once(answer, number):
    conversation = Conversation(detectors=DETECTORS)
    question = conversation.take(heard("Give him 15 milligrams now.", "15", "50")).question
    assert (question.type, question.options) == ("meaning", ("15", "50"))
    reply = conversation.say(answer, "en")
    assert reply.kind == "translation"
    assert number in reply.text


def test_a_doubtful_negation_is_asked_about():
    reply = Conversation(detectors=DETECTORS).take(heard("He can't swallow the tablets.", "can't", "can"))
    assert reply.question.options == ("can't", "can")


@pytest.mark.parametrize(
    ("text", "doubtful", "other"), [("I do knot know.", "knot", "not"), ("Turn lift at the bridge.", "lift", "left")]
)
def test_an_alternative_that_reads_better_does_not_change_a_fact_unasked(text, doubtful, other):
    conversation = Conversation(detectors=DETECTORS)
    assert set(conversation.take(heard(text, doubtful, other)).question.options) == {doubtful, other}
    reply = conversation.say(other, "en")
    assert (reply.kind, reply.source) == ("translation", text.replace(doubtful, other))


def test_two_ways_to_write_one_number_are_no_rivals():
    reply = Conversation(detectors=DETECTORS).take(heard("Wait for five minutes.", "five", "5"))
    assert not reply.question or "5" not in reply.question.options


def test_a_lost_negation_is_withheld_unless_the_speaker_goes_ahead(translator):
    careless = Careless(translator, lambda tokens, at: tokens[at] != "لا")
    conversation = Conversation(detectors=DETECTORS, translator=careless)
    assert conversation.say("Do not drink the water.", "en").question.type == "meaning"
    conversation.say("yes", "en")
    assert conversation.say("yes", "en").kind == "notice"
    conversation.say("Do not drink the water.", "en")
    assert conversation.say("go ahead", "en").warning


def test_a_lost_clause_is_found(translator):
    careless = Careless(translator, lambda tokens, at: "," not in tokens[: at + 1])
    reply = Conversation(detectors=DETECTORS, translator=careless).say("Wash the wound, then call the doctor.", "en")
    assert (reply.question.type, reply.question.text) == ("meaning", "then call the doctor")


def test_a_sound_translation_has_no_finding():
    assert Conversation(detectors=DETECTORS).say("Do not take more than 4 tablets a day.", "en").findings == ()
