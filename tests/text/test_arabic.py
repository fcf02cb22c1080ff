import pytest

from s2s.text.arabic_inflection import verb_forms
from s2s.text.clitics import joined_word
from s2s.text.transliteration import transliterated


@pytest.mark.parametrize(
    ("past", "present", "variety", "expected"),
    [
        (
            "شَرِبَ",
            "يَشرَب",
            "ar",
            {"past.1s": "شربت", "present.2f": "تشربين", "jussive.2p": "تشربوا", "command.2m": "اشرب"},
        ),
        ("قالَ", "يَقُول", "ar", {"past.1p": "قلنا", "jussive.2m": "تقل", "command.2m": "قل", "command.2f": "قولي"}),
        ("مَشى", "يَمشي", "ar", {"past.3f": "مشت", "past.1s": "مشيت", "present.3p": "يمشون", "command.2m": "امش"}),
        ("أَحضَرَ", "يُحضِر", "ar", {"command.2p": "أحضروا", "present.1s": "أحضر"}),
        ("نَظَّفَ", "يُنَظِّف", "ar", {"command.2f": "نظفي"}),
        ("مَرَّ", "يَمُرّ", "ar", {"past.1s": "مررت"}),
        ("أَخَذَ", "يَأخُذ", "ar", {"present.1s": "آخذ", "command.2m": "خذ"}),
        ("جاب", "يجيب", "acm", {"past.2f": "جبتي", "command.2p": "جيبوا", "jussive.2f": "تجيبين"}),
        ("دز", "يدز", "acm", {"past.1s": "دزيت"}),
    ],
)
def test_verbs_conjugate(past, present, variety, expected):
    forms = verb_forms(past, present, variety)
    assert {name: forms[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("word", "tokens"),
    [
        ("وللمستشفى", "و+ ل+ ال+ مستشفى"),
        ("سيارتك", "سيارة +ك"),
        ("بصدري", "ب+ صدر +ي"),
        ("عليهم", "على +هم"),
        ("ديشتغل", "د+ يشتغل"),
        ("أخذوها", "أخذوا +ها"),
        ("ولد", "ولد"),
        ("وين", "وين"),
    ],
)
def test_clitics_are_split(vocabulary, word, tokens):
    assert " ".join(vocabulary.arabic_word(word)) == tokens


def test_every_corpus_word_joins_back_as_it_was_written(vocabulary):
    words = [word for word in vocabulary.arabic_counts if len(word) > 3]
    assert len(words) > 10_000
    assert [word for word in words if joined_word(vocabulary.arabic_word(word)) != word] == []


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("اكدر", "أگدر"),
        ("باجر", "باچر"),
        ("شكد", "شگد"),
        ("المستشفي", "المستشفى"),
        ("سياره", "سيارة"),
        ("الـمَـاءُ", "الماء"),
    ],
)
def test_spelling_variants_read_alike(vocabulary, typed, usual):
    assert vocabulary.tokens([typed], "ar") == vocabulary.tokens([usual], "ar")


@pytest.mark.parametrize(
    ("name", "to", "spelt"), [("Novak", "ar", "نوفاك"), ("Khoshaba", "ar", "خوشابا"), ("زيبار", "en", "Zibar")]
)
def test_unknown_names_are_spelt_by_sound(name, to, spelt):
    assert transliterated(name, to) == spelt
