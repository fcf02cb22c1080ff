"""Every way that a written Arabic word can be vowelled, by the translator's own analysis of it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from s2s.synthesis.conventions import Conventions, conventions
from s2s.synthesis.form_vowels import vowelled_form, with_ending
from s2s.synthesis.marks import (
    DAMMA,
    FATHA,
    KASRA,
    LONG_VOWELS,
    OPEN,
    SHADDA,
    SUKUN,
    Letters,
    bare,
    letters_of,
    marked_like,
    written,
)
from s2s.text.clitics import ARTICLE, is_enclitic, is_proclitic
from s2s.text.lexicon import names
from s2s.text.vocabulary import Reading
from s2s.translation.tables import load_tables

_BEFORE_LONG_VOWEL = {"ا": FATHA, "ى": FATHA, "و": DAMMA, "ي": KASRA}


class Vowelling(NamedTuple):
    letters: Letters
    reading: Reading | None = None
    """None for a word that is listed whole, or is not in the lexicon."""


@lru_cache(maxsize=5000)
def vowellings(word: str, variety: str) -> tuple[Vowelling, ...]:
    """Of an unmarked word. There is at least one, though its stem may be all OPEN."""
    rules = conventions(variety)
    if word in rules.words:
        return tuple(Vowelling(_closed(letters_of(each))) for each in rules.words[word])
    tokens = load_tables().vocabulary.arabic_word(word)
    stem = next((token for token in tokens if not is_proclitic(token)), word)
    found = list(_stems(stem, tokens, variety))
    if len(tokens) > 1:
        found += [each for each in _stems(word, [word], variety) if each.reading]
    return tuple(Vowelling(_closed(marked_like(word, written(letters))), reading) for letters, reading in found)


def passive(past: Vowelling) -> Vowelling:
    """Of a past verb: the last vowel inside its stem becomes i, and those before it u. Weak verbs change letters."""
    letters, stem = past.letters, past.reading.lemma.words[0] if past.reading else ""
    start = bare(written(letters)).find(stem)
    if start < 0 or set(stem) & set("اآى") or (len(stem) > 3 and stem[0] == "ت"):
        return past
    last = start + max(len(stem) - 2, 0)
    vowels = dict.fromkeys(range(start, last), DAMMA) | {last: KASRA if len(stem) > 2 else DAMMA}
    return past._replace(
        letters=[(letter, marks.replace(FATHA, vowels.get(at, FATHA))) for at, (letter, marks) in enumerate(letters)]
    )


def _stems(stem: str, tokens: Sequence[str], variety: str) -> Iterator[Vowelling]:
    rules = conventions(variety)
    readings = load_tables().vocabulary.readings(stem, "ar")
    readings = tuple(each for each in readings if _takes(each, tokens))
    own = [Vowelling(vowelled_form(each.lemma, each.form, rules), each) for each in readings]
    listed = [Vowelling(letters_of(each)) for each in rules.words.get(stem, ())]
    named = [Vowelling(letters_of(_names()[stem]))] if stem in _names() else []
    own.sort(key=lambda each: each.reading is not None and each.reading.variety != variety)
    for letters, reading in listed or own + named or [Vowelling([(letter, OPEN) for letter in stem])]:
        closed = reading is not None and reading.form.startswith(("past", "command", "jussive"))
        yield Vowelling(_with_clitics(letters, tokens, closed, rules), reading)


def _takes(reading: Reading, tokens: Sequence[str]) -> bool:
    """Whether the reading can have these clitics."""
    if reading.entry.part_of_speech == "verb" and reading.form != "noun":
        return not {ARTICLE, "ب+", "ك+"} & set(tokens)
    return not {"+ني", "س+", "د+"} & set(tokens)


def _with_clitics(stem: Letters, tokens: Sequence[str], closed: bool, rules: Conventions) -> Letters:
    """A `closed` stem has no case or mood, so its last vowel is its own."""
    front = "".join(rules.clitics.get(token, token) for token in tokens if is_proclitic(token))
    letters = list(stem)
    if len(letters) > 1 and letters[-1][0] == "ة":
        letters[-2] = letters[-2][0], SHADDA * (SHADDA in letters[-2][1]) + FATHA
    if ARTICLE in tokens:
        if letters[0][0] in rules.sun_letters:
            front, letters[0] = front.removesuffix(SUKUN), (letters[0][0], SHADDA + letters[0][1].lstrip(SHADDA))
        front = front.replace("لِال", "لِل")
    for token in filter(is_enclitic, tokens):
        ending = rules.clitics.get(token, token)
        letters = with_ending(letters, ending.lstrip(OPEN) if closed else ending)
    return letters_of(front) + letters


def _closed(letters: Letters) -> Letters:
    """The lexicon leaves a letter bare if it has no vowel, or a long one. The voices need it marked."""
    result = []
    for at, (letter, marks) in enumerate(letters):
        before, after = (written(part) for part in (letters[max(at - 1, 0) : at], letters[at + 1 : at + 2]))
        consonant = letter not in LONG_VOWELS or (letter in "وي" and FATHA in before)
        silent = letter == "ل" and SHADDA in after
        if consonant and after and not silent and not marks.strip(SHADDA):
            marks += _BEFORE_LONG_VOWEL.get(after, "" if marks or after in ("و" + OPEN, "ي" + OPEN) else SUKUN)
        result.append((letter, marks))
    return result


@cache
def _names() -> dict[str, str]:
    words = (word.removeprefix("ال").lstrip(SUKUN) for name in reversed(names()) for word in name.arabic.split())
    return {bare(word): word for word in words if word != bare(word)}
