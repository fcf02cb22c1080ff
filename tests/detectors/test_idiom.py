import re

import pytest

from s2s.detectors.idiom import detect, familiar_wordings
from s2s.detectors.idiom_patterns import idioms, matches
from s2s.dialogue.bridge import Bridge, Memory
from s2s.dialogue.ranking import policy, ranked
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.english import english_tokens

FILLERS = {"OBJ": "him", "POS": "his", "SELF": "himself", "NOT": "not", "BE": "is"}


def example_of(idiom):
    parts = (part.lstrip("*~").split("|")[0] for part in idiom.pattern.split() if part[0] not in "(^$")
    return " ".join(FILLERS.get(part, part) for part in parts).replace(" 's", "'s").split()


@pytest.fixture
def found(translator):
    def findings(text, language="en"):
        bridge = Bridge(Hypothesis.typed(text, language), "ar", "man", translator, Memory())
        return ranked(detect(bridge), policy()["question_cost"])

    return findings


def test_every_idiom_matches_its_own_wording_and_has_a_paraphrase_in_known_words(vocabulary):
    assert len({idiom.pattern for idiom in idioms()}) == len(idioms()) >= 1500
    for idiom in idioms():
        [match] = matches(example_of(idiom))
        assert match.idiom == idiom
        assert ("*" in idiom.pattern) == ("*" in idiom.plain), idiom
        assert not re.search("[A-Z]{3}|[*~]", match.paraphrase)
        assert all(vocabulary.knows(token.text, "en") for token in english_tokens(match.paraphrase.split())), idiom


@pytest.mark.parametrize(
    ("said", "plain"),
    [
        ("He spilled the beans.", "He told the secret"),
        ("She spills the beans.", "She tells the secret"),
        ("They have thrown in the towel.", "They have stopped trying"),
        ("He has already hit the sack.", "He has already gone to bed"),
        ("He hit the sack.", "He went to bed"),
        ("Did he hit the sack?", "Did he go to bed"),
        ("Hit the sack.", "go to bed"),
        ("Are you pulling my leg?", "Are you joking with me"),
        ("That gets on Ali's nerves.", "That annoys Ali"),
        ("We kept the old man in the dark.", "We hid the facts from the old man"),
        ("They took me to the cleaners.", "They took all my money"),
        ("Keep a close eye on him.", "watch him."),
        ("We work round-the-clock.", "We work day and night"),
        ("It's killing me.", "it hurts me a lot"),
        ("I didn't sleep a wink.", "I didn't sleep at all"),
        ("Two rules of thumb", "Two general rules"),
        ("We footed the medical bill.", "We paid the cost"),
    ],
)
def test_the_paraphrase_is_inflected_alike_and_carries_the_slots(said, plain):
    words = said.split()
    [match] = matches(words)
    assert " ".join([*words[: match.span.start], match.paraphrase, *words[match.span.end :]]) == plain


@pytest.mark.parametrize(
    "text", ["Take heart medicine daily.", "The donkey kicked the bucket over.", "We ran out of the woods.", "", "?"]
)
def test_a_pattern_needs_its_surroundings(text):
    assert matches(text.split()) == []


def test_a_clearly_figurative_idiom_needs_no_question(found):
    [finding] = found("You are barking up the wrong tree.")
    assert (finding.cause, finding.choices[0].words) == ("figurative", "looking in the wrong place")


@pytest.mark.parametrize(
    "text",
    [
        "I get a pain in the neck when I turn my head.",
        "My mother has cold feet and swollen ankles.",
        "It hurts if you pull my leg like that.",
        "Boil the needles in hot water.",
        "Do not touch that, it is a live wire.",
    ],
)
def test_a_literal_use_is_left_alone(found, text):
    assert found(text) == []


def test_an_idiom_with_a_dangerous_literal_sense_is_never_sure(found):
    risky = [idiom for idiom in idioms() if idiom.kind == "risky"]
    assert {finding.cause for idiom in risky for finding in found(" ".join(example_of(idiom)))} == {"unclear"}


def test_what_the_translator_has_learned_whole_is_left_to_it(found):
    learned = ["The tent caught fire.", "I know it by heart.", "That is easier said than done."]
    assert all(matches(text.split())[0].wording in familiar_wordings() for text in learned)
    # Which of them the decoder takes as one phrase depends on its training.
    assert [] in [found(text) for text in learned]


def test_arabic_is_not_searched(found):
    assert found("barking up the wrong tree", "ar") == []


def test_a_word_that_the_paraphrase_would_lose_is_not_lost_unasked(found):
    assert [finding.cause for finding in found("Who will foot the bill?")] == ["figurative"]
    assert [finding.cause for finding in found("Who will foot the medical bill?")] == ["unclear"]
