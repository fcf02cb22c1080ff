"""Holding a transcript's word times against where the clip has speech."""

import math
from collections.abc import Sequence
from dataclasses import replace

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.energy import levels
from s2s.recognition.hypothesis import Word

SLACK = 0.15  # seconds; a weak consonant lies outside its stretch, and the alignment runs early
SHORTEST_CLAUSE = 0.25  # seconds
FEWEST_LETTERS = 3.0  # a second; slow speech has twice as many
LETTERS_PER_DIGIT = 4
TOO_SHORT = 0.8  # of the time that a word's letters take this speaker
OVERRUN = 0.5  # seconds; the most that alignment cuts from the end of a word
BACKGROUND = 12.0  # dB below the speaker; a breath or a distant voice is no lost clause


def fitted(word: Word, stretches: Sequence[TimeSpan]) -> Word:
    """Alignment gives every pause to a neighbouring word. This takes it back."""
    if (time := word.time) is None:
        return word
    homes = [stretch for stretch in stretches if stretch.overlap(time) > 0]
    if not homes:
        return word
    most = max(home.overlap(time) for home in homes)
    homes = [home for home in homes if home.overlap(time) >= 0.75 * most]
    return replace(word, time=TimeSpan(max(time.start, homes[0].start - SLACK), min(time.end, homes[-1].end + SLACK)))


def lengthened(words: Sequence[Word], stretches: Sequence[TimeSpan]) -> list[Word]:
    """Alignment leaves a token about 0.3 s after it starts, however long it is, and so cuts "Montgomery" in half.

    A word that is too short for its letters takes back what the following pause or word can spare.
    """
    times = [word.time for word in words if word.time]
    if not times or len(times) < len(words):
        return list(words)
    sizes = [_letters(word.text) + 1 for word in words]
    spoken = sum(stretch.overlap(TimeSpan(times[0].start, times[-1].end + OVERRUN)) for stretch in stretches)
    needs = [spoken * size / sum(sizes) for size in sizes]
    for at, time in enumerate(times):
        following = times[at + 1] if at + 1 < len(times) else None
        latest = min(time.end + OVERRUN, following.end - needs[at + 1] if following else math.inf)
        speech_end = next((stretch.end for stretch in stretches if stretch.start <= time.end <= stretch.end), time.end)
        # Before a pause a word is drawn out, and all the speech up to the pause is its own.
        before_pause = speech_end <= min(latest, following.start + SLACK if following else latest)
        end = speech_end if before_pause else min(time.start + needs[at], latest, speech_end)
        if end > time.end and (before_pause or time.duration < TOO_SHORT * needs[at]):
            times[at] = TimeSpan(time.start, end)
            if following:
                times[at + 1] = TimeSpan(max(following.start, end), following.end)
    return [replace(word, time=time) for word, time in zip(words, times, strict=True)]


def unheard(sound: Clip, stretches: Sequence[TimeSpan], words: Sequence[Word]) -> list[TimeSpan]:
    """The stretches that are as loud as speech, and have too few words for their length."""
    peaks = [levels(sound.cut(stretch), window=0.1).max() for stretch in stretches]
    return [
        stretch
        for stretch, peak in zip(stretches, peaks, strict=True)
        if stretch.duration >= SHORTEST_CLAUSE
        and peak >= max(peaks) - BACKGROUND
        and _letters_in(stretch, words) < FEWEST_LETTERS * stretch.duration
    ]


def _letters_in(stretch: TimeSpan, words: Sequence[Word]) -> int:
    return sum(_letters(word.text) for word in words if word.time and word.time.overlap(stretch) > 0)


def _letters(text: str) -> int:
    return sum(LETTERS_PER_DIGIT if character.isdigit() else character.isalpha() for character in text)
