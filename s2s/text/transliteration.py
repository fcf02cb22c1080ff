"""Spelling an unknown name in the other script, by its sound."""

import re
import unicodedata
from functools import cache

from s2s.text.knowledge import knowledge
from s2s.text.scanning import ARABIC_LETTER, unmarked


@cache
def _rules(language: str) -> tuple[re.Pattern[str], list[str]]:
    rules = knowledge(language, "sounds")["rules"]
    return re.compile("|".join(f"({pattern})" for pattern, _ in rules)), [sound for _, sound in rules]


def transliterated(text: str, to: str) -> str:
    """`to` is `en` or `ar`. What is in neither script, or already in the right one, stays as it is."""
    return " ".join(_word(word, to) for word in text.split())


def _word(word: str, to: str) -> str:
    if bool(ARABIC_LETTER.search(word)) == (to == "ar"):
        return word
    pattern, sounds = _rules("en" if to == "ar" else "ar")
    if to == "ar" and (len(word) == 1 or (word.isupper() and len(word) <= 4)) and word.isascii():
        letters = knowledge("en", "sounds")["letters"]
        return " ".join(letters.get(letter.lower(), letter) for letter in word)
    plain = unmarked(unicodedata.normalize("NFD", word.lower()) if to == "ar" else word)
    spelt = pattern.sub(lambda match: sounds[(match.lastindex or 1) - 1], plain)
    if to == "ar":
        return spelt or word
    # Arabic leaves out short vowels; "a" is the likeliest, and is needed where consonants could not be said.
    consonant = "(?:[ktsgdc]h|[^aeiou'-])"
    spelt = re.sub(f"^((?:al-)?(?>{consonant}))(?={consonant})", r"\1a", spelt)
    spelt = re.sub(f"(?<=[aeiou])((?>{consonant}){{2}})(?={consonant})", r"\1a", spelt)
    return "-".join(part.capitalize() for part in spelt.split("-"))
