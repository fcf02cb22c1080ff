import pytest

from s2s.detectors.sense import detect
from s2s.detectors.sense_classifier import classifier
from s2s.detectors.sense_inventory import KEY_WITH_CONTENT, inventory, key_phrase_strength, uses
from s2s.detectors.sense_labels import typed, use_of
from s2s.detectors.sense_partition import Instance, partition
from s2s.dialogue.conversation import Conversation
from s2s.strategies.sense import sense

WATER, ARMY = "a container for water or fuel", "an armored army vehicle"


@pytest.fixture
def talk(translator):
    return Conversation(detectors={"sense": detect}, strategies={"sense": sense}, translator=translator)


def all_senses(language):
    return [each for senses in inventory(language).values() for each in senses]


@pytest.mark.parametrize(("language", "least"), [("en", 300), ("ar", 50)])
def test_the_classifier_was_trained_on_the_whole_inventory(language, least):
    assert len(inventory(language)) >= least
    assert all(len(senses) > 1 for senses in inventory(language).values())
    assert sorted(classifier(language).profiles) == sorted(each.name for each in all_senses(language))


@pytest.mark.parametrize("language", ["en", "ar"])
def test_no_held_out_sentence_is_an_example_or_rests_on_a_key_phrase(language, vocabulary):
    for each in all_senses(language):
        assert each.held_out not in each.examples
        if use := use_of(each, bridge := typed(each.held_out, language)):
            tokens = [token.text for token in bridge.tokens]
            assert key_phrase_strength(each, tokens, use.at, vocabulary) < KEY_WITH_CONTENT, each.held_out


def test_an_inflected_form_has_only_the_senses_that_it_can_have():
    (use,) = uses(typed("Beware of mines.", "en"))
    assert [each.gloss for each in use.senses] == ["a buried bomb", "a place for digging coal or metal"]


@pytest.mark.parametrize("text", ["I met Sergeant Banks.", "He is left-handed."])
def test_a_name_or_half_a_word_is_left_alone(text):
    assert uses(typed(text, "en")) == []


def test_there_is_no_finding_where_the_translator_agrees(talk):
    reply = talk.say("Fill the water tank.", "en")
    assert (reply.kind, reply.findings) == ("translation", ())


@pytest.mark.parametrize(
    ("text", "language", "wanted"),
    [
        ("The army tank fired at the soldiers.", "en", "دباب"),
        ("Remove the magazine from the rifle.", "en", "مخزن"),
        ("Tighten the nut with a wrench.", "en", "صامول"),
        ("أريد بطل مي.", "acm", "bottle"),
        ("عندي حصى في الكلية.", "ar", "kidney"),
    ],
)
def test_a_sense_that_its_sentence_makes_clear_is_kept_without_a_question(talk, text, language, wanted):
    reply = talk.say(text, language)
    assert reply.kind == "translation"
    assert wanted in reply.text


@pytest.mark.parametrize(("gloss", "wanted"), [(WATER, "خزان"), (ARMY, "دباب")])
def test_an_ambiguous_word_is_asked_about_and_the_answer_is_kept(talk, gloss, wanted):
    question = talk.say("I saw the tank.", "en").question
    assert (question.type, question.text, set(question.options)) == ("sense", "tank", {WATER, ARMY})
    assert wanted in talk.say(f"option {question.options.index(gloss) + 1}", "en").text


def test_at_most_three_senses_are_listed_and_no_brings_the_rest(talk):
    first = talk.say("Where is the cell?", "en").question.options
    rest = talk.say("no", "en").question.options
    assert len(first) == 3
    assert sorted((*first, *rest)) == sorted(each.gloss for each in inventory("en")["cell"])


def test_a_confirmed_sense_is_evidence_and_not_a_rule(talk):
    talk.say("I saw the tank.", "en")
    assert "دباب" in talk.say("the military one", "en").text
    assert "دباب" in talk.say("Where is the tank?", "en").text
    assert "خزان" in talk.say("Fill the water tank with clean water.", "en").text
    talk.new()
    assert talk.say("Where is the tank?", "en").kind == "question"


def test_an_earlier_turn_counts_for_its_sense():
    bridge = typed("Where is the tank?", "en")
    (alone,) = detect(bridge)
    bridge.memory.turns = [{"en": "The soldiers are coming.", "ar": "الجنود قادمون."}]
    (after,) = detect(bridge)
    assert after.choices[0].gloss == ARMY
    assert after.probability != alone.probability


def test_phrase_pairs_follow_their_key_phrases_their_links_and_then_their_contexts():
    water, army = senses = inventory("en")["tank"]

    def instance(target, context, keyed=()):
        return Instance(0, "ar", target, [(("tank",), (target,))], context.split(), set(), set(), set(keyed))

    instances = [
        instance("a", "fill water", [water]),
        instance("b", "soldier fire", [army]),
        instance("a", "soldier"),  # shares a pair with the first, whatever its context
        instance("c", "fire soldier"),
        instance("d", "nothing"),
    ]
    assert partition(instances, senses) == [water, army, water, army, None]
