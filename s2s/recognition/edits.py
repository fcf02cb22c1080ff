"""Changing some words of a reading. The others keep their times."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from s2s.audio.clip import TimeSpan
from s2s.recognition.confusion import unpunctuated
from s2s.recognition.hypothesis import Word

_INSTANT = 0.01  # seconds given to a word that has no time


class Edit(NamedTuple):
    """The words from `start` up to `end` give way to these."""

    start: int
    end: int
    texts: tuple[str, ...]


def span_of(words: Sequence[Word]) -> TimeSpan:
    """From the first to the last. They are `timed`."""
    first, last = words[0].time, words[-1].time
    assert first and last
    return TimeSpan(first.start, last.end)


def timed(words: Sequence[Word]) -> list[Word]:
    """Each with a time that is its alone, so that a span tells which words are meant."""
    found, end = [], 0.0
    for word in words:
        start = max(end, word.time.start if word.time else 0.0)
        end = word.time.end if word.time and word.time.end > start else start + _INSTANT
        found.append(replace(word, time=TimeSpan(start, end)))
    return found


def delayed(word: Word, seconds: float) -> Word:
    return replace(word, time=word.time and TimeSpan(word.time.start + seconds, word.time.end + seconds))


def within(words: Sequence[Word], time: TimeSpan) -> range:
    """The places of the words whose middle is in the span. If it has none, where one would go."""
    middles = [(span.start + span.end) / 2 for span in (span_of([word]) for word in words)]
    return range(sum(middle < time.start for middle in middles), sum(middle < time.end for middle in middles))


def room_at(words: Sequence[Word], start: int, end: int, time: TimeSpan) -> TimeSpan:
    """The part of the span that the words before `start` and from `end` leave free."""
    earliest = span_of(words[:start]).end if start else time.start
    latest = span_of(words[end:]).start if words[end:] else time.end
    return TimeSpan(max(earliest, time.start), min(latest, time.end))


def spread(texts: Sequence[str], time: TimeSpan, confidence: float) -> list[Word]:
    """New words that share a span evenly."""
    edges = pairwise(np.linspace(time.start, time.end, len(texts) + 1).tolist())
    return [Word(text, TimeSpan(*span), confidence) for text, span in zip(texts, edges, strict=True)]


def edited(words: Sequence[Word], edit: Edit, time: TimeSpan, confidence: float = 1.0) -> list[Word]:
    """The new words take this time, and the old ones' last punctuation unless they have their own."""
    before, old, after = list(words[: edit.start]), words[edit.start : edit.end], words[edit.end :]
    found = before + spread(edit.texts, time, confidence)
    if old and found and found[-1].text.endswith(unpunctuated(found[-1].text)):
        mark = old[-1].text.rpartition(unpunctuated(old[-1].text) or old[-1].text)[2]
        found[-1] = replace(found[-1], text=found[-1].text + mark)
    return [*found, *after]
