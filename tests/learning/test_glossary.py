import pytest

from s2s.learning.lessons import Correction, Term
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import HasSense, IsName
from s2s.translation.loading import load_translator

TERMS = {
    "clinic": "مستوصف",
    "water bowser": "صهريج ماء",
    "Jerrycan": "جلكانة",
    "health post": "المركز الصحي",
    "MUAC tape": "شريط قياس الذراع",
    "COVID-19": "كوفيد-19",
    "evacuate": "أخلى",
    "WHO": "منظمة الصحة",
    "no-go area": "منطقة محظورة",
    "Zorbat": "زرباطية",
}


def translated(text, to=None, *constraints):
    language, usual = ("en", "ar") if text[0].isascii() else ("ar", "en")
    return load_translator().translate(Hypothesis.typed(text, language), to or usual, constraints)


@pytest.fixture
def glossary():
    teach([Term(*pair) for pair in TERMS.items()], "test")


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("Go to the CLINIC.", "المستوصف"),
        ("Where is your clinic?", "مستوصفك"),
        ("The clinics are closed.", "المستوصفات"),
        ("The clinic's door is open.", "المستوصف"),
        ("We need a water bowser.", " صهريج ماء"),
        ("Bring the bucket and the water bowser.", "وصهريج الماء"),
        ("Bring our water bowser.", "صهريج مائنا"),
        ("Fill my jerrycan.", "جلكانتي"),
        ("Go to the health posts.", "المراكز الصحية"),
        ("This is your health post.", "مركزك الصحي"),
        ("Measure it with the muac tape.", "بشريط قياس الذراع"),
        ("He has COVID-19.", "كوفيد-19"),
        ("We evacuated the village.", "أخلينا"),
        ("This is a no-go area.", "منطقة محظورة"),
        ("We are from Zorbat.", " زرباطية"),
        ("جئنا بصهريج الماء", "water bowser"),
        ("صهريج مائنا فارغ", "ur water bowser"),
        ("أين جلكانتك؟", "your jerrycan"),
        ("عندي جلكانات", "jerrycans"),
        ("أين شَرِيط قياس الذراع؟", "MUAC tape"),
        ("عنده كوفيد-19", "COVID-19"),
    ],
)
def test_a_term_wins_with_the_right_clitics(glossary, sentence, wanted):
    found = translated(sentence)
    assert wanted in found.text
    assert found.taught
    assert not (found.unknown or found.faults)
    assert not any(span.overlaps(term) for span in found.dropped for term in found.taught)


def test_words_that_only_look_like_a_term_are_left_alone(glossary):
    teach([Term("heat", "حر"), Term("plant", "معمل")], "test")
    for sentence in ("Who is here?", "We planted wheat.", "البحر بعيد"):
        assert not translated(sentence).taught


def test_a_term_goes_before_a_sense_or_a_name_but_not_a_given_spelling(glossary):
    span = WordSpan(3, 4)
    assert "المستوصف" in translated("Go to the clinic.", "ar", HasSense(span, ("عيادة",))).text
    assert translated("We are from Zorbat.", "ar", IsName(span)).taught == (span,)
    assert "زوربات" in translated("We are from Zorbat.", "ar", IsName(span, "زوربات")).text


def test_a_term_for_one_variety_goes_before_one_for_both():
    teach([Term("generator", "ماطور", "acm")], "test")
    teach([Term("generator", "دينامو")], "test")
    assert "الماطور" in translated("Where is the generator?", "acm").text
    assert "الدينامو" in translated("Where is the generator?", "ar").text


def test_a_term_wins_inside_a_corrected_sentence():
    teach([Correction("Wait for the doctor at your clinic.", "انتظِر الحكيم في عيادتك.")], "test")
    teach([Term("clinic", "مستوصف"), Term("physician", "حكيم")], "test")
    assert translated("wait for the doctor at your clinic").text == "انتظِر الحكيم في مستوصفك."
    assert translated("انتظر الحكيم في عيادتك").text == "Wait for the physician at your clinic."


def test_a_number_beside_a_term_is_still_carried(glossary):
    assert "12" in translated("Take 12 jerrycans.").text


@pytest.mark.parametrize(
    ("term", "sentence", "wanted", "unwanted"),
    [
        (("clinic", "مستوصف"), "This clinic is new.", "هذا المستوصف", "جديدة"),
        (("checkpoint", "سيطرة"), "Stop at the checkpoint.", "السيطرة", "نقطة"),
        (("vaccinate", "يطعم"), "We vaccinated the children.", "طعمنا", "أطعمنا"),
        (("Camp 7", "مخيم السلام 7"), "اذهب إلى مخيم السلام 7", "Camp 7", "a Camp"),
        (("Red Crescent", "الهلال الأحمر"), "أعمل مع الهلال الأحمر", "the Red Crescent", "a Red"),
        (("water bowser", "صهريج ماء"), "نحتاج صهريجين ماء", "two water bowsers", "tank"),
    ],
)
def test_the_sentence_fits_the_term_and_not_the_word_that_it_replaced(term, sentence, wanted, unwanted):
    teach([Term(*term)], "test")
    found = translated(sentence)
    assert wanted in found.text
    assert unwanted not in found.text
    assert not found.faults


def test_a_term_is_not_used_for_another_part_of_speech_after_a_subject():
    teach([Term("well", "جب"), Term("left", "يسار"), Term("water", "مي")], "test")
    for sentence in ("I am well.", "Are you well?", "He left yesterday.", "We will water the field."):
        assert not translated(sentence).taught
    for sentence in ("The well is dry.", "Do you have water?", "I will give you water.", "Turn left."):
        assert translated(sentence).taught


def test_a_plural_can_be_a_term_of_its_own():
    teach([Term("doctor", "حكيم"), Term("doctors", "حكماء")], "test")
    assert "الحكماء" in translated("Where are the doctors?").text
    assert "الحكيم" in translated("Where is the doctor?").text
    assert "doctors" in translated("أين الحكماء؟").text
