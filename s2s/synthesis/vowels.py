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
    written,
)


def with_vowels(clause: str, variety: str) -> str:
    """Marks that were given are kept: they may be all that tells "you saw" from "I saw"."""
    given = [letters_of(word) for word in WORD.findall(clause)]
    guesses = _guesses(given, conventions(variety))
    words = iter(
        word if is_vowelled(word) and word[-1] != ("ة", "") else _vowelled(word, guess, variety)
        for word, guess in zip(given, guesses, strict=True)
    )
    return WORD.sub(lambda _: written(next(words)), clause)


def _vowelled(given: Letters, guess: Letters, variety: str) -> Letters:
    from s2s.synthesis.word_vowels import Vowelling, vowellings  # a text that is vowelled already needs no translator

    def distance(vowelling: Vowelling) -> tuple[int, bool, int]:
        letters = vowelling.letters
        known = [(at, marks) for at, (_, marks) in enumerate(letters) if OPEN not in marks]
        return (
            sum(given[at][1] not in ("", marks) for at, marks in known),
            len(letters) - len(known) > 1,
            sum(marks.strip(SUKUN) != guess[at][1].strip(SUKUN) for at, marks in known if at < len(letters) - 1),
        )

    best, reading = min(vowellings(bare(written(given)), variety), key=distance)
    guessed = [marks for _, marks in guess[:-1]] + [SHADDA * (SHADDA in guess[-1][1])]
    merged = [
        (letter, own if own.strip(SHADDA) else own + marks.replace(OPEN, other))
        for (letter, own), (_, marks), other in zip(given, best, guessed, strict=True)
    ]
    merged = given.copy() if is_vowelled(given) else merged
    if merged[-1] == ("ة", "") and reading and reading.entry.part_of_speech == "noun" and _is_joined(guess):
        merged[-1] = "ة", KASRA  # the feminine ending is said as t only there
    return letters_of(written(merged))  # which leaves one shadda where there were two


def _is_joined(guess: Letters) -> bool:
    """Whether it owns the next word, as "list" does in "list of names". Such a word has no article and no nunation."""
    return bool(guess[-1][1]) and guess[-1][1] not in NUNATION + SUKUN and "ال" not in bare(written(guess))[:3]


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
