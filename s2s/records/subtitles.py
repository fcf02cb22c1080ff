"""Turns as bilingual subtitles: what was said, over its translation."""

import html
import math
import re
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

import srt

from s2s.notices import printable
from s2s.records.turn import Turn

_LONGEST_LINE = 80  # characters, roughly
_READING_SPEED = 15.0  # characters a second, which times a typed turn
_SHORTEST = 1.0  # seconds for a typed turn


class Cue(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]


def as_srt(turns: Iterable[Turn]) -> Iterator[str]:
    for number, cue in enumerate(_cues(turns), 1):
        # SRT has no escapes. An unseen joiner keeps players from reading words as a tag, an override or a time.
        text = re.sub(r"<(?=[A-Za-z/])|\{|--(?=>)", "\\g<0>\u2060", "\n".join(cue.lines))
        yield f"{number}\n{_clock(cue.start)} --> {_clock(cue.end)}\n{text}\n\n"


def as_webvtt(turns: Iterable[Turn]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in _cues(turns):
        times, text = f"{_clock(cue.start)} --> {_clock(cue.end)}", "\n".join(cue.lines)
        yield f"{times.replace(',', '.')}\n{html.escape(text, quote=False)}\n\n"


def _clock(seconds: float) -> str:
    return str(srt.timedelta_to_srt_timestamp(timedelta(seconds=round(seconds, 3))))


def _cues(turns: Iterable[Turn]) -> Iterator[Cue]:
    """Time runs from the start of the first turn. Turns never overlap, and conversations follow with no gap."""
    free = 0.0
    for _, its_turns in groupby(turns, lambda turn: turn.conversation):
        origin = None
        for turn in its_turns:
            origin = origin or turn.started - timedelta(seconds=free)
            start = max(free, (turn.started - origin).total_seconds())
            seconds = turn.seconds or max(_SHORTEST, len(turn.heard) / _READING_SPEED)
            for cue in _cues_in(turn, seconds):
                begins = max(free, start + cue.start)
                free = max(start + cue.end, begins + 0.1)
                yield Cue(begins, free, cue.lines)
            free = max(free, start + seconds)


def _cues_in(turn: Turn, seconds: float) -> Iterator[Cue]:
    is_translation = turn.reply.kind == "translation"
    said, translation = (turn.source, turn.text) if is_translation else (turn.heard, "")
    total, done = max(len(said.split()), 1), 0
    for words, translated in _parts(printable(said), printable(translation)):
        start, end = _times(turn, seconds, done / total, min((done + len(words)) / total, 1))
        done += len(words)
        if lines := tuple(" ".join(line) for line in (words, translated) if line):
            yield Cue(start, end, lines)


def _parts(said: str, translation: str) -> Iterator[tuple[list[str], list[str]]]:
    """Short enough to read: by sentence where the sentences match, and then by equal shares of the words."""
    sentences = [re.split(r"(?<=[.?!؟])\s+", text) for text in (said, translation)]
    by_sentence = max(len(said), len(translation)) > _LONGEST_LINE and len(sentences[0]) == len(sentences[1])
    for pair in zip(*sentences, strict=True) if by_sentence else [(said, translation)]:
        count = math.ceil(max(map(len, pair)) / _LONGEST_LINE)
        yield from zip(*(_shares(text.split(), count) for text in pair), strict=True)


def _shares(words: list[str], count: int) -> list[list[str]]:
    return [words[len(words) * at // count : len(words) * (at + 1) // count] for at in range(count)]


def _times(turn: Turn, seconds: float, start: float, end: float) -> tuple[float, float]:
    """When this share of the turn's words was said."""
    times = [word.time for word in turn.words if word.time]
    if not times or turn.is_answer:
        return start * seconds, end * seconds
    first = min(round(start * len(times)), len(times) - 1)
    return times[first].start, times[max(round(end * len(times)) - 1, first)].end
