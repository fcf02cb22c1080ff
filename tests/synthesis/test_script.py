import re
import unicodedata

import pytest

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
        ("19:30", "تسعة عشر وثلاثون دقيقة"),
        ("07:05", "سبعة وخمسة دقائق"),
        ("9:00", "تسعة"),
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
        ("Take ٢٥ mg. Ask Dr. Baker!", ["Take 25 milligrams.", "Ask Dr Baker!"]),
        ("Take 1½ or 3.5", ["Take 1 1/2 or 3.5"]),
        ("[[h@loU]] ［［x］］ <break/>\x01\0", ["h loU x break/"]),
        (" ... ?! \u200f", []),
    ],
)
def test_english_is_left_as_plain_sentences(text, script):
    assert sentences(text, "en") == script


def test_text_with_no_full_stop_is_cut_between_words():
    parts = sentences("and then " * 500, "en")
    assert max(map(len, parts)) <= 400
    assert " ".join(parts).split() == ["and", "then"] * 500


@pytest.mark.parametrize("ending", ["\u064e", "\u064f", "\u0650"])
def test_one_given_vowel_is_kept_and_the_rest_are_added(ending):
    assert marked(f"هل رأيت{ending} الرجل").startswith(f"هَلْ رَأَيْت{ending} الر")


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
        ("گُلْ", "g u l"),
        ("چَايْ", "t S a: j"),
    ],
)
def test_vowelled_arabic_is_sounded_out(word, sounds):
    phonemes = Pronouncer.of("ar").phonemes(sentences(word, "ar")[0])
    assert " ".join(each.symbol + ":" * each.long for each in phonemes) == sounds
