import pytest

from s2s.dialogue.reply import Question, Reply
from s2s.evaluation.items import Concept, Item
from s2s.evaluation.speaker import SimulatedSpeaker
from s2s.evaluation.voices import Keyboard

SENTENCE, REPHRASED = "Does Brankovic have fifteen tanks?", "Does Brankovic have fifteen water containers?"
WATER, ARMY = "a container for water or fuel", "an armoured military vehicle"


def speaker(error="sense", spoken=""):
    concept = Concept(error, "tanks", "containers for storing water", "*خزان*", "*دباب*")
    simulated = SimulatedSpeaker(Item("a", 1, "en", SENTENCE, spoken, (concept,), REPHRASED, ""), Keyboard())
    assert simulated.speak(None).text == (spoken or SENTENCE)
    return simulated


def asked(kind, words, *options, heard=SENTENCE):
    return Reply("question", "en", f"“{words}”?", source=heard, question=Question(kind, words, options))


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (asked("name", "Brankovich", "a name"), "Yes, it is."),
        (asked("name", "tanks", "a name"), "No, it is not."),
        (asked("word", "Brankovic"), "That's a name."),
        (asked("sense", "tanks", ARMY, WATER), "Option two."),
        (asked("sense", "tanks", WATER), "Yes, that's right."),
        (asked("sense", "tanks", ARMY), "No, it is not."),
        (asked("sense", "tanks", ARMY, "a sleeveless shirt"), "None of those."),
        (asked("meaning", "50", "50", "15", heard="Does Brankovic have 50 tanks?"), "Option two."),
        (asked("word", "tanks"), REPHRASED),
        (asked("word", "halve", heard="Does Brankovic halve fifteen tanks?"), REPHRASED),
        (asked("word", "have"), "Go ahead."),
        (asked("fragment", "tanks"), "Go ahead."),
    ],
)
def test_answers(reply, answer):
    assert speaker().speak(reply).text == answer


def test_the_speaker_rephrases_only_once():
    simulated = speaker()
    assert simulated.speak(asked("word", "tanks")).text == REPHRASED
    assert simulated.speak(asked("word", "waiter", heard="Does Brankovic have waiter containers?")).text == "Go ahead."


def test_a_speaker_who_was_cut_off_says_it_all():
    cut = "Does Brankovic have fifteen"
    assert speaker("fragment", cut).speak(asked("fragment", "fifteen", heard=cut)).text == SENTENCE


def test_an_answer_that_was_not_heard_is_repeated():
    simulated = speaker()
    assert simulated.speak(asked("sense", "tanks", ARMY)).text == "No, it is not."
    assert simulated.speak(Reply("notice", "en", "I heard nothing.")).text == "No, it is not."


def test_the_meaning_follows_the_concept_into_the_rephrasing():
    simulated = speaker()
    assert simulated.speak(asked("word", "tanks")).text == REPHRASED
    assert simulated.speak(asked("sense", "containers", "a prefab cabin", WATER, heard=REPHRASED)).text == "Option two."
