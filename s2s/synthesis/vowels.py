"""Adding the short vowels that Arabic leaves unwritten.

The lexicon says how a word can be read. The small network that ships in Piper picks among those readings, and guesses
what the lexicon lacks. Words are said as in speech, without case endings.
"""

from functools import cache

from piper.tashkeel import TASHKEEL_DIR, TashkeelDiacritizer

from s2s.catalogue.onnx_session import open_session
from s2s.synthesis.conventions import Conventions, conventions
from s2s.synthesis.marks import (
    KASRA,
    NUNATION,
    OPEN,
    SHADDA,
    SUKUN,
    WORD,
    Letters,
    bare,
    is_vowelled,
    letters_of,
    with_last_vowel,
    written,
)
from s2s.synthesis.word_vowels import Vowelling, vowellings


def with_vowels(clause: str, variety: str) -> str:
    """Marks that were given are kept: they may be all that tells "you saw" from "I saw"."""
    given = [letters_of(word) for word in WORD.findall(clause)]
    guesses = _guesses(given, conventions(variety))
    words = (
        _ended(word if is_vowelled(word) else _vowelled(word, guess, variety), guess, variety)
        for word, guess in zip(given, guesses, strict=True)
    )
    return WORD.sub(lambda _: written(next(words)), clause)


def _vowelled(given: Letters, guess: Letters, variety: str) -> Letters:
    """The reading that keeps the given marks, then is in the lexicon, then is nearest to the guess."""

    def distance(vowelling: Vowelling) -> tuple[int, bool, int]:
        letters = vowelling.letters
        known = [(at, marks) for at, (_, marks) in enumerate(letters) if OPEN not in marks]
        return (
            sum(given[at][1] not in ("", marks) for at, marks in known),
            len(letters) - len(known) > 1,
            sum(marks.strip(SUKUN) != guess[at][1].strip(SUKUN) for at, marks in known if at < len(letters) - 1),
        )

    best = min(vowellings(bare(written(given)), variety), key=distance).letters
    guessed = [marks for _, marks in guess[:-1]] + [SHADDA * (SHADDA in guess[-1][1])]
    merged = [
        (letter, own if own.strip(SHADDA) else own + marks.replace(OPEN, other))
        for (letter, own), (_, marks), other in zip(given, best, guessed, strict=True)
    ]
    return letters_of(written(merged))  # which leaves one shadda where there were two


def _ended(word: Letters, guess: Letters, variety: str) -> Letters:
    """The feminine ending is said as t only in a noun that owns the next: one with no article and no nunation."""
    spelling = bare(written(word))
    if word[-1] != ("ة", "") or guess[-1][1] in NUNATION + SUKUN or "ال" in spelling[:3]:
        return word
    parts = {each.reading.entry.part_of_speech for each in vowellings(spelling, variety) if each.reading}
    return with_last_vowel(word, KASRA) if "noun" in parts else word


def _guesses(words: list[Letters], rules: Conventions) -> list[Letters]:
    shown = " ".join("".join(rules.stand_ins.get(letter, letter) + _hint(marks) for letter, marks in w) for w in words)
    guesses = (marks for _, marks in letters_of(_network().diacritize(shown))) if shown else iter(())
    return [[(letter, next(guesses, "")) for letter, _ in word] for word in words]


def _hint(marks: str) -> str:
    """The network takes at most a shadda and then one vowel."""
    vowels = [mark for mark in marks if mark not in (SHADDA, "\u0670")]
    return (SHADDA if SHADDA in marks and vowels != [SUKUN] else "") + "".join(vowels[:1])


@cache
def _network() -> TashkeelDiacritizer:
    network = TashkeelDiacritizer()
    network.session = open_session(TASHKEEL_DIR / "model.onnx")
    return network
