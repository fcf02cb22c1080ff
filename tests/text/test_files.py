import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from s2s.text.files import decoded

WORDS = {
    "en": ["the", "café", "“no”", "don’t", "5°", "£20", "–", "X", "\x1b[0m", "3/4", "!!!", "Müller", "\n"],
    "ar": ["لا", "الماء", "نعم", "باچر", "أگدر", "؟", "،", "25", "مَرْحَبًا", "ok", "و", "\n"],
}


@settings(max_examples=150)
@pytest.mark.parametrize(("language", "code_page"), [("en", "cp1252"), ("ar", "cp1256")])
@given(data=st.data())
def test_short_text_is_read_back_as_it_was_saved(language, code_page, data):
    text = " ".join(data.draw(st.lists(st.sampled_from(WORDS[language]), min_size=1, max_size=8)))
    for encoding in ("utf-8", "utf-8-sig", "utf-16", code_page):
        assert decoded(text.encode(encoding), language, "the file") == text
