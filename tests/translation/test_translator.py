import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.errors import InputError
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import HasSense, IsName, IsNumber, MustContain, MustNotContain
from s2s.translation.loading import built_in_translator


@pytest.fixture(scope="module", params=["default", "phrase", "neural"])
def engine(request):
    return built_in_translator(request.param)


def translated(translator, text, source, to, *constraints, listener="man"):
    return translator.translate(Hypothesis.typed(text, source), to, constraints, listener)


@pytest.mark.parametrize(
    ("source", "to", "text", "pattern"),
    [
        ("en", "ar", "Where is the nearest pharmacy?", "^أين .*صيدلية؟$"),
        ("en", "acm", "Where is the nearest pharmacy?", "^وين .*صيدلية؟$"),
        ("en", "ar", "Do not drink the rainwater.", r"^لا تشرب .*\.$"),
        ("en", "ar", "does your left knee hurt", "^هل .*ركبتك اليسرى.*؟$"),
        ("en", "acm", "There is no flour in the market.", "^ماكو طحين"),
        ("en", "ar", "Pay 30 dinars at 19:30.", "30 دينار.* 19:30"),
        ("en", "ar", "Give her 2.5 ml every 12 hours.", r"2\.5 مل.* 12 ساعة"),
        ("en", "ar", "Mr Baker is waiting outside.", "السيد بيكر"),
        ("ar", "en", "ابنتي لا تستطيع المشي", r"^My daughter can't walk\.$"),
        ("acm", "en", "ما اكدر اجي باجر", r"^I can't come tomorrow\.$"),
        ("ar", "en", "وين الدكتور مال الاسنان", r"^Where is the .*\?$"),
        ("ar", "en", "جئنا من الموصل قبل ١٥ يوما.", r"from Mosul 15 days ago\.$"),
    ],
)
def test_field_sentences(translator, source, to, text, pattern):
    assert re.search(pattern, translated(translator, text, source, to).text)


@pytest.mark.parametrize(("listener", "verb"), [("man", "افتح"), ("woman", "افتحي"), ("group", "افتحوا")])
def test_commands_fit_the_listener(engine, listener, verb):
    assert translated(engine, "Open the window.", "en", "ar", listener=listener).words[0].text == verb


def test_every_sentence_of_a_turn_is_translated(translator):
    text = translated(translator, "Sit down. Are you thirsty? The doctor is coming.", "en", "ar").text
    assert re.fullmatch(r".*جلو?س\. هل .+؟ .*الطبيب.*\.", text)


def test_a_very_long_sentence_keeps_all_its_numbers(translator):
    numbers = [str(number) for number in range(101, 131)]
    text = " and ".join(f"we gave {number} blankets to the families" for number in numbers)
    assert re.findall(r"\d+", translated(translator, text, "en", "ar").text) == numbers


def test_an_unknown_word_is_carried_and_reported(engine):
    translation = translated(engine, "I need the zorblat today.", "en", "ar")
    assert translation.unknown == (WordSpan(3, 4),)
    assert [word.source for word in translation.words if word.name == "زوربلات"] == [WordSpan(3, 4)]


def test_n_best_lists_have_derivations_that_cover_the_source():
    found = built_in_translator("phrase").best(5, Hypothesis.typed("We repaired the old pump yesterday", "en"), "ar")
    assert len({translation.text for translation in found}) > 2
    assert [translation.score for translation in found] == sorted(
        (translation.score for translation in found), reverse=True
    )
    for translation in found:
        assert {at for span, _ in translation.derivation for at in span.indexes} == set(range(6))


def test_words_are_less_sure_in_a_sentence_far_from_the_corpus(translator):
    def mean_confidence(text):
        words = translated(translator, text, "en", "ar").words
        return sum(word.confidence for word in words) / len(words)

    assert (
        1 > mean_confidence("My son has a fever.") > mean_confidence("Whereas lofty notions beget idle strife.") + 0.2
    )


def test_name_number_and_sense_constraints(engine):
    assert "سنو" in translated(engine, "Please call snow now.", "en", "ar", IsName(WordSpan(2, 3), "سنو")).text
    assert "50" in translated(engine, "I have fifty goats.", "en", "ar", IsNumber(WordSpan(2, 3), "50")).text
    for rendering in ("دباب", "خزان"):
        sense = HasSense(WordSpan(1, 2), ("دبابة" if rendering == "دباب" else rendering,))
        assert rendering in translated(engine, "The tank is near the school.", "en", "ar", sense).text


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["hospital", "clinic", "we", "go", "must", "now", "to", "the", "zebra", "qqq"]),
        min_size=2,
        max_size=4,
        unique=True,
    )
)
def test_required_and_forbidden_words_hold_in_every_engine(engine, words):
    constraints = [MustNotContain(words[0]), *map(MustContain, words[1:])]
    text = translated(engine, "يجب أن نذهب إلى المستشفى الآن. ابني مريض.", "ar", "en", *constraints).text
    found = set(re.findall(r"\w+", text.lower()))
    assert words[0] not in found
    assert found >= set(words[1:])


@settings(max_examples=60)
@given(
    st.text(alphabet="ab ntoi.,?'1-ملاي و٣", max_size=30), st.sampled_from([("en", "ar"), ("en", "acm"), ("ar", "en")])
)
def test_any_text_translates_and_every_word_points_into_it(translator, text, direction):
    translation = translated(translator, text, *direction)
    assert all(word.text and 0 <= word.confidence <= 1 for word in translation.words)
    assert all(word.source.end <= len(text.split()) for word in translation.words if word.source)


def heard(text, **alternatives):
    words = (
        Word(word, None, 0.5, (Alternative(alternatives[word], 0.45),)) if word in alternatives else Word(word)
        for word in text.split()
    )
    return Hypothesis(tuple(words), "en")


def test_the_confusion_network_mends_a_word_but_never_a_side(translator):
    assert translator.translate(heard("I have a pain in my chess", chess="chest"), "ar").readings == ((6, "chest"),)
    assert translator.translate(heard("My lift leg hurts", lift="left"), "ar").readings == ()


def test_arabic_into_arabic_is_refused(translator):
    with pytest.raises(InputError, match="one side must be English"):
        translated(translator, "نعم", "ar", "acm")


def test_a_rare_word_keeps_every_word_of_its_entry(translator):
    text = translator.translate(Hypothesis.typed("Unaccompanied women should wait here.", "en"), "ar").text
    assert "غير" in text


@pytest.mark.parametrize(("text", "unit"), [("Drink two litres.", "لتر"), ("Give him one teaspoon.", "صغير")])
def test_a_unit_is_kept_however_it_is_spelt(translator, text, unit):
    translation = translator.translate(Hypothesis.typed(text, "en"), "ar")
    assert unit in translation.text
    assert not translation.faults
