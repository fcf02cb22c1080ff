"""Telling a search that went round in circles from a speaker who repeats a word."""

from collections.abc import Sequence

from s2s.recognition.confusion import bare
from s2s.recognition.hypothesis import Word

SHORTEST_WORD = 0.07  # seconds, on average over a phrase


def looks_like_loop(text: str) -> bool:
    """A word or a short phrase said twice is common. Three times, or a clause twice, deserves a second listen."""
    keys = [bare(word) for word in text.split()]
    return any(
        length > 2 or keys[start + 2 * length : start + 3 * length] == keys[start : start + length]
        for start, length in _repeats(keys)
    )


def up_to_first_repeat(words: Sequence[Word]) -> list[Word]:
    repeats = _repeats([bare(word.text) for word in words])
    return list(words[: sum(repeats[0])] if repeats else words)


def without_echoes(words: Sequence[Word]) -> list[Word]:
    """Drop each repeat that takes no time in the audio: nobody said it."""
    kept = list(words)
    while echo := _first_echo(kept):
        del kept[echo.start : echo.stop]
    return kept


def _first_echo(words: Sequence[Word]) -> range | None:
    for start, length in _repeats([bare(word.text) for word in words]):
        for first in (start + length, start):
            if sum(word.time.duration for word in words[first : first + length] if word.time) < SHORTEST_WORD * length:
                return range(first, first + length)
    return None


def _repeats(keys: Sequence[str]) -> list[tuple[int, int]]:
    """The start and length of each phrase that is followed at once by itself."""
    return [
        (start, length)
        for start in range(len(keys))
        for length in range(1, (len(keys) - start) // 2 + 1)
        if keys[start : start + length] == keys[start + length : start + 2 * length]
    ]
