"""Arabic words as letters, each with its vowel marks."""

import re

from rapidfuzz.distance import Levenshtein

FATHA, DAMMA, KASRA, SHADDA, SUKUN = "\u064e\u064f\u0650\u0651\u0652"
NUNATION = "\u064b\u064c\u064d"
OPEN = "*"
"""In place of a letter's marks, where they are not known."""
LONG_VOWELS = "اويىآ"

_MARKS = "\u064b-\u0652\u0670"
_LETTERS = "\u0621-\u063f\u0641-\u064a\u0671-\u06d3"
_LETTER = re.compile(f"([{_LETTERS}])([{_MARKS}{OPEN}]*)")
WORD = re.compile(f"(?:[{_LETTERS}][{_MARKS}]*)+")

Letters = list[tuple[str, str]]


def letters_of(text: str) -> Letters:
    """A shadda comes before its vowel, as the voices need, though that is not Unicode's order."""
    return [(letter, SHADDA * (SHADDA in marks) + marks.replace(SHADDA, "")) for letter, marks in _LETTER.findall(text)]


def written(letters: Letters) -> str:
    return "".join(letter + marks for letter, marks in letters)


def bare(word: str) -> str:
    return "".join(letter for letter, _ in _LETTER.findall(word))


def marked_like(word: str, model: str) -> Letters:
    """The word with the marks of a related one. Letters that the model lacks get none."""
    source, marks = letters_of(model), [""] * len(word)
    for step in Levenshtein.opcodes(bare(model), word):
        if step.tag in ("equal", "replace"):
            marks[step.dest_start : step.dest_end] = [mark for _, mark in source[step.src_start : step.src_end]]
    return list(zip(word, marks, strict=True))


def with_last_vowel(letters: Letters, vowel: str) -> Letters:
    letter, marks = letters[-1]
    return [*letters[:-1], (letter, SHADDA * (SHADDA in marks) + vowel)]


def is_vowelled(letters: Letters) -> bool:
    """Long vowels, the article's lam and the last letter need no mark."""
    article = re.match("[وفبكل]{0,2}[ال]ل", bare(written(letters)))
    lam = article.end() - 1 if article else None
    needy = [marks for at, (letter, marks) in enumerate(letters[:-1]) if letter not in LONG_VOWELS and at != lam]
    return all(marks.strip(SHADDA) for marks in needy) and any(marks for _, marks in letters[:-1] or letters)
