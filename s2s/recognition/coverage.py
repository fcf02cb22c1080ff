"""Holding a transcript's word times against where the clip has speech."""

from collections.abc import Sequence
from dataclasses import replace

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.energy import levels
from s2s.recognition.hypothesis import Word

SLACK = 0.15  # seconds; a weak consonant lies outside its stretch, and the alignment runs early
SHORTEST_CLAUSE = 0.25  # seconds
FEWEST_LETTERS = 3.0  # a second; slow speech has twice as many
LETTERS_PER_DIGIT = 4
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
    text = "".join(word.text for word in words if word.time and word.time.overlap(stretch) > 0)
    return sum(LETTERS_PER_DIGIT if character.isdigit() else character.isalpha() for character in text)
