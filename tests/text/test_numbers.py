import pytest
from hypothesis import given
from hypothesis import strategies as st

ONES = """zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"


def in_words(number):
    for size, name in ((1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{in_words(number // size)} {name}" + (f" and {in_words(number % size)}" if number % size else "")
    if number >= 20:
        return TENS.split()[number // 10] + (f"-{in_words(number % 10)}" if number % 10 else "")
    return ONES.split()[number]


def values(vocabulary, text, language):
    return [token.value for token in vocabulary.tokens(text.split(), language) if token.value]


@given(st.integers(11, 999_999))
def test_any_english_number_in_words_becomes_its_digits(vocabulary, number):
    assert values(vocabulary, f"we need {in_words(number)} boxes", "en") == [str(number)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Give 0.5 ml, then .25 ml.", ["0.5", "0.25"]),
        ("en", "two point five milligrams", ["2.5"]),
        ("en", "give point five milligrams", ["0.5"]),
        ("en", "It costs 25,000 dinars.", ["25000"]),
        ("en", "Come at seven thirty.", ["7:30"]),
        ("en", "born in nineteen eighty five", ["1985"]),
        ("en", "between one hundred and two hundred", ["100", "200"]),
        ("en", "500mg of B12 at 19:30 for 3-4 days", ["500", "B12", "19:30", "3-4"]),
        ("en", "It was -5 last night.", ["-5"]),
        ("en", "Take two.", []),
        ("ar", "عمري ٢٥ سنة ووزني ٧٠٫٥", ["25", "70.5"]),
        ("ar", "خمسة وعشرين ألف دينار", ["25000"]),
        ("ar", "عمره خمسطعش سنة", ["15"]),
        ("ar", "ميتين وخمسين دولار", ["250"]),
        ("ar", "اثنا عشر يوما", ["12"]),
        ("ar", "ألف وخمسمئة", ["1500"]),
        ("ar", "ألف سلامة عليك", []),
        ("ar", "هو ميت", []),
    ],
)
def test_numbers_are_read_exactly(vocabulary, language, text, expected):
    assert values(vocabulary, text, language) == expected


@given(st.text(max_size=60), st.sampled_from(["en", "ar"]))
def test_any_text_gives_tokens_in_order_within_its_words(vocabulary, text, language):
    spans = [token.span for token in vocabulary.tokens(text.split(), language)]
    assert spans == sorted(spans)
    assert all(0 <= span.start < span.end <= len(text.split()) for span in spans)
