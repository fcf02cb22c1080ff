import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from s2s.synthesis.phonemes import Pronouncer
from s2s.synthesis.script import clauses, vowelled


def sentences(text, language):
    return [vowelled(clause, language) for clause in clauses(text, language)]


def unvowelled(text):
    return re.sub("[\u064b-\u0652]", "", " ".join(sentences(text, "ar")))


def marked(text):
    return unicodedata.normalize("NFC", " ".join(sentences(text, "ar")))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0", "صفر"),
        ("٢٥", "خمسة وعشرون"),
        ("۱۲", "اثنا عشر"),
        ("1835", "ألف وثمانمئة وخمسة وثلاثون"),
        ("2,000", "ألفان"),
        ("٢٥٬٠٠٠", "خمسة وعشرون ألف"),
        ("3000200", "ثلاثة ملايين ومئتان"),
        ("3.5", "ثلاثة فاصلة خمسة"),
        ("٠٫٠٥", "صفر فاصلة صفر خمسة"),
        (".5", "صفر فاصلة خمسة"),
        ("19:30", "التاسعة عشرة وثلاثون دقيقة"),
        ("07:05", "السابعة وخمس دقائق"),
        ("الساعة 9", "الساعة التاسعة"),
        ("3 حبات 3 أيام", "ثلاث حبات ثلاثة أيام"),
        ("2 حبة", "حبتين"),
        ("0.2 حبة", "صفر فاصلة اثنان حبة"),
        ("4-6 ساعات", "أربعة إلى ست ساعات"),
        ("1½ مل", "واحد ونصف مليلتر"),
        ("5 ملغ/كغ", "خمسة مليغرام لكل كيلوغرام"),
        ("50mcg", "خمسون ميكروغرام"),
        ("39°C", "تسعة وثلاثون درجة مئوية"),
        ("0770", "صفر سبعة سبعة صفر"),
        ("50٪", "خمسون بالمئة"),
        ("-4", "ناقص أربعة"),
    ],
)
def test_arabic_numbers_become_words(text, words):
    assert unvowelled(text) == words


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("At 19:30, 7:05 or 9:00.", ["At 19 30, 7 oh 5 or 9 o'clock."]),
        ("Take ٢٥ mg. Ask Dr. Baker!", ["Take 25 milligrams.", "Ask Doctor Baker!"]),
        ("Take 1½ or 3.5", ["Take 1 and a half or 3.5"]),
        ("1 mg, .5 L, 50 MCG", ["1 milligram, 0.5 litres, 50 micrograms"]),
        ("250mg/5ml or 5 mg/kg/day", ["250 milligrams per 5 millilitres or 5 milligrams per kilogram per day"]),
        ("38.5°C and BP 120/80", ["38.5 degrees Celsius and blood pressure 120 over 80"]),
        ("1/2 tab 2x daily or 1–2 ml IV q8h", ["half a tablet 2 times daily or 1 to 2 millilitres I-V every 8 hours"]),
        ("I am 5 at 8 a.m. on 3/4/2020", ["I am 5 at 8 A-M on 3/4/2020"]),
        ("If the pain comes back, call me at once, please.", ["If the pain comes back,", "call me at once, please."]),
        ("[[h@loU]] ［［x］］ <break/>\x01\0", ["h loU x break/"]),
        (" ... ?! \u200f", []),
    ],
)
def test_english_is_left_as_plain_sentences(text, script):
    assert sentences(text, "en") == script


def test_text_with_no_full_stop_is_cut_between_words():
    parts = sentences("and then " * 500, "en")
    assert max(map(len, parts)) <= 200
    assert " ".join(parts).split() == ["and", "then"] * 500


@pytest.mark.parametrize("ending", ["\u064e", "\u064f", "\u0650"])
def test_one_given_vowel_is_kept_and_the_rest_are_added(ending):
    assert marked(f"هل رأيت{ending} الرجل").startswith(f"هَلْ رَأَيْت{ending} الر")


@pytest.mark.parametrize(
    ("variety", "word"),
    [
        *(("ar", word) for word in ("وَالْمُحَرِّك", "لِلطَّبِيب", "أَخَذْنَاهَا", "يَشْرَبُون", "اِجْلِسِي", "حَبَّتَيْن", "قُلْتُمْ")),
        *(("acm", word) for word in ("بَاچِرْ", "يِگْدَرُون", "اِسْمَكْ", "اِسْمِچْ", "وُگَفْتِي")),
    ],
)
def test_inflected_words_take_the_lexicons_vowels(variety, word):
    found = vowelled(re.sub("[\u064b-\u0652]", "", word), variety)
    assert unicodedata.normalize("NFC", found) == unicodedata.normalize("NFC", word)


@given(st.text("ءآأابةتحدرسعقكلمنهوىيگچ َُِّْٰ012.:/-°%m؟،", max_size=30), st.sampled_from(["ar", "acm"]))
def test_vowelling_changes_no_letter_and_leaves_no_digit(text, variety):
    for clause in clauses(text, variety):
        said = vowelled(clause, variety)
        assert re.findall(r"\w|[*]", said) == re.findall(r"\w", clause)
        assert not re.search(r"\d", said)


def test_a_wholly_vowelled_word_is_left_alone():
    assert marked("كُتِبَ شْلُونِچْ") == "كُتِبَ شْلُونِچْ"


@pytest.mark.parametrize(
    ("word", "sounds"),
    [
        ("السَّلَامُ", "a s: a l a: m u"),
        ("بِالسَّيَّارَةِ", "b i s: a j: a: r a t i"),
        ("وَالْمَاء", "w a l m a: ?"),
        ("وَالِدِي", "w a: l i d i:"),
        ("وَاَللَّهِ", "w a l: a: h i"),
        ("وَاِثْنَانْ", "w a T n a: n"),
        ("قَالُوا", "q a: l u:"),
        ("شُكْرًا", "S u k r a n"),
        ("صَبَاح", "s. a. b a: X"),
        ("هَذَا", "h a: D a:"),
        ("مَدْرَسَة", "m a d r a s a"),
        ("الانتظار", "a l i n t i z. a.: r"),
        ("گُلْ", "g u l"),
        ("چَايْ", "t S a: j"),
    ],
)
def test_vowelled_arabic_is_sounded_out(word, sounds):
    phonemes = Pronouncer.of("ar").phonemes(sentences(word, "ar")[0])
    assert " ".join(each.symbol + ":" * each.long for each in phonemes) == sounds
