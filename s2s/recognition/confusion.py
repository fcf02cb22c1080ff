"""A confusion network from a list of whole readings."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Levenshtein

from s2s.recognition.hypothesis import Alternative, Word


@dataclass(frozen=True)
class Reading:
    words: tuple[str, ...]
    score: float
    """A log probability, give or take a constant that all the readings share."""


def bare(text: str) -> str:
    """Letters and digits alone: readings that differ in case, punctuation or vowel marks sound the same."""
    return "".join(letter for letter in unicodedata.normalize("NFKC", text).casefold() if letter.isalnum())


def with_alternatives(words: Sequence[Word], readings: Sequence[Reading]) -> list[Word]:
    """Give each word whatever the readings have in its place."""
    if not words or not readings:
        return list(words)
    top = max(reading.score for reading in readings)
    weights = [math.exp(reading.score - top) for reading in readings]
    total = sum(weights)
    shares: list[defaultdict[str, float]] = [defaultdict(float) for _ in words]
    spellings: dict[str, str] = {}
    best = [word.text for word in words]
    for reading, weight in zip(readings, weights, strict=True):
        for slot, text in enumerate(_slots(best, reading.words)):
            if (key := bare(text)) != bare(best[slot]):
                shares[slot][key] += weight / total
                spellings.setdefault(key, unpunctuated(text))
    return [
        replace(word, alternatives=tuple(Alternative(spellings[key], share) for key, share in _likeliest_first(slot)))
        for word, slot in zip(words, shares, strict=True)
    ]


def _likeliest_first(shares: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(shares.items(), key=lambda item: -item[1])


def unpunctuated(text: str) -> str:
    return text.strip("".join(mark for mark in text if unicodedata.category(mark)[0] in "PZ"))


def _slots(best: Sequence[str], other: Sequence[str]) -> list[str]:
    """The other reading, shared out among the words of the best."""
    slots = [[word] for word in best]
    for start, end, words in differences(best, other):
        if end - start == len(words):
            slots[start:end] = [[word] for word in words]
        elif start < end:  # "ice cream" for "I scream loud": no word matches a word, so the first takes them all
            slots[start:end] = [list(words)] + [[] for _ in range(end - start - 1)]
        elif start:
            slots[start - 1] += words
        else:
            slots[0][:0] = words
    return [" ".join(slot) for slot in slots]


def differences(best: Sequence[str], other: Sequence[str]) -> Iterator[tuple[int, int, Sequence[str]]]:
    """Each run of the best that lies between matching words, with what the other has there."""
    here = there = 0
    edits = Levenshtein.editops([bare(word) for word in best], [bare(word) for word in other])
    for match in edits.as_matching_blocks():
        if match.a > here or match.b > there:
            yield here, match.a, other[there : match.b]
        here, there = match.a + match.size, match.b + match.size
