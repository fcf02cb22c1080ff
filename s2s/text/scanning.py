"""The first pass over written words, the same for both scripts: letters, digits and marks are told apart."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from s2s.text.knowledge import knowledge
from s2s.text.tokens import Token, WordSpan, number_token

_PIECE = re.compile(
    r"""(?P<number>(?:(?<![\w.])\.|^-)?\d+(?:[.,:/-]\d+)*)(?:(?:st|nd|rd|th|'?s)\b)?
      | (?P<letters>[ap]\.m\b|[a-z]{1,3}-?\d+[a-z]?\b|[^\W\d_]+(?:['-][^\W\d_]+)*)
      | (?P<sign>[.,?!;:%&+°$€£])""",
    re.VERBOSE | re.IGNORECASE,
)
# Vowel marks, the stretching stroke, accents and invisible formatting.
_MARKS = re.compile(
    "[\u0300-\u036f\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u200b-\u200f\u202a-\u202e\ufeff]"
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
ARABIC_LETTER = re.compile("[\u0621-\u06d3]")


@cache
def _same_characters() -> dict[int, str]:
    same = {ord(old): new for old, new in knowledge("ar", "words")["spelling"]["same"].items()}
    digits = {zero + digit: str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
    return same | digits | str.maketrans({"’": "'", "‘": "'", "−": "-", "–": "-", "—": ",", "⁄": "/"})


def unmarked(text: str) -> str:
    """One code point for each letter and digit, and no vowel marks."""
    # Without the space, 1½ would read as 11/2.
    text = re.sub(r"(?<=\d)(?=[¼½¾⅓⅔])", " ", text)
    return _MARKS.sub("", unicodedata.normalize("NFKC", text)).translate(_same_characters())


def scanned(words: Sequence[str], language: str) -> Iterator[Token]:
    """Runs of letters as written, numbers and codes as placeholders, and signs. A currency follows its amount."""
    currencies = knowledge(language, "words")["currencies"]
    currency = None
    for index, word in enumerate(words):
        span = WordSpan(index, index + 1)
        text = unmarked(word)
        for piece in _PIECE.finditer(text):
            if digits := piece["number"]:
                digits = digits.replace(",", "") if _GROUPED.fullmatch(digits) else digits
                yield number_token("0" + digits if digits[0] == "." else digits, span)
                if currency:
                    yield Token(currency, span)
                currency = None
            elif letters := piece["letters"]:
                yield number_token(letters, span) if re.search(r"\d", letters) else Token(letters, span)
            elif piece[0] not in currencies:
                yield Token("," if piece[0] in ";:" else piece[0], span)
            elif text[piece.end() : piece.end() + 1].isdigit():
                currency = currencies[piece[0]]
            else:
                yield Token(currencies[piece[0]], span)
