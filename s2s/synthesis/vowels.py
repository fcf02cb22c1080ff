"""Adding the short vowels that Arabic leaves unwritten, with the small network that ships in Piper."""

import re
from functools import cache

from piper.tashkeel import TASHKEEL_DIR, TashkeelDiacritizer

from s2s.catalogue.onnx_session import open_session
from s2s.synthesis.conventions import Conventions

_MARKS = "\u064b-\u0652\u0670"
_LETTERS = "\u0621-\u064a\u0671-\u06d3"
_LETTER = re.compile(f"([{_LETTERS}])([{_MARKS}]*)")
_WORD = re.compile(f"(?:[{_LETTERS}][{_MARKS}]*)+")
_SHADDA = "\u0651"


def with_vowels(sentence: str, rules: Conventions) -> str:
    """Marks that were given are kept: they may be all that tells "you saw" from "I saw"."""
    known = {re.sub(f"[{_MARKS}]", "", word): word for word in rules.vowelled_words}
    sentence = _WORD.sub(lambda word: known.get(word[0], word[0]), sentence)
    words = [_LETTER.findall(word) for word in _WORD.findall(sentence)]
    shown = " ".join("".join(rules.stand_ins.get(letter, letter) + _hint(marks) for letter, marks in w) for w in words)
    if not shown:
        return sentence
    guesses = (marks for _, marks in _LETTER.findall(_network().diacritize(shown)))
    vowelled = iter([_merged(word, [next(guesses, "") for _ in word]) for word in words])
    return _WORD.sub(lambda _: next(vowelled), sentence)


def _hint(marks: str) -> str:
    """The network takes at most a shadda and then one vowel."""
    vowels = [mark for mark in marks if mark not in (_SHADDA, "\u0670")]
    return (_SHADDA if _SHADDA in marks and vowels != ["\u0652"] else "") + "".join(vowels[:1])


def _merged(word: list[tuple[str, str]], guesses: list[str]) -> str:
    # In a word that is mostly vowelled, a bare letter was left bare on purpose: a long vowel, or a pause.
    complete = 2 * sum(bool(marks) for _, marks in word) > len(word)
    letters = []
    for (letter, given), guess in zip(word, guesses, strict=True):
        marks = given if complete or given.strip(_SHADDA) else given + guess
        # eSpeak NG needs the shadda before the vowel, which is not Unicode's order.
        letters.append(letter + _SHADDA * (_SHADDA in marks) + marks.replace(_SHADDA, ""))
    return "".join(letters)


@cache
def _network() -> TashkeelDiacritizer:
    network = TashkeelDiacritizer()
    network.session = open_session(TASHKEEL_DIR / "model.onnx")
    return network
