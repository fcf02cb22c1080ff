import pytest

from s2s.learning.lessons import Correction
from s2s.learning.selection import least_confident, most_infrequent
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.constraints import MustContain

SAID = Hypothesis.typed("الطبيب في المستشفى والممرضة في المدرسة", "ar")


def test_a_word_never_seen_takes_the_place_of_one_and_is_not_just_added(translator):
    usual = translator.translate(SAID, "en").text
    given = translator.translate(SAID, "en", [MustContain("hospitale")]).text
    assert "hospitale" in given
    assert len(given.split()) <= len(usual.split())


@pytest.mark.parametrize("words", [("today", "closed"), ("closed", "today")])
def test_words_given_in_order_keep_it(translator, words):
    said = Hypothesis.typed("الطريق مغلق اليوم", "ar")
    text = translator.translate(said, "en", [MustContain(word, in_order=True) for word in words]).text.lower()
    assert text.index(words[0]) < text.rindex(words[1])


def test_only_a_soft_word_may_be_left_out(translator):
    said, word = Hypothesis.typed("شكرا", "ar"), "giraffe telescope marmalade"
    assert word in translator.translate(said, "en", [MustContain(word)]).text.lower()
    assert "giraffe" not in translator.translate(said, "en", [MustContain(word, soft=True)]).text.lower()
    assert "physician" in translator.translate(SAID, "en", [MustContain("physician", soft=True)]).text


def test_the_sentence_most_worth_checking_comes_first(translator):
    rare = "The zygomatic arch articulates posteriorly."
    said = [Hypothesis.typed(text, "en") for text in ("Thank you.", rare, rare, "The quokka is here.")]
    assert least_confident([translator.translate(each, "ar") for each in said])[0] == 1
    assert list(most_infrequent(said, "ar", translator.tables))[:2] == [1, 3]
    teach([Correction(rare, "القوس الوجني يتمفصل خلفيا.")], "test")
    assert next(most_infrequent(said, "ar", translator.tables)) == 3
