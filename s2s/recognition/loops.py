"""Telling a search that went round in circles from a speaker who repeats a word."""

from collections.abc import Sequence

from s2s.recognition.confusion import bare


def repeated_run(words: Sequence[str]) -> tuple[int, int] | None:
    """The start and length of the first phrase that comes suspiciously often in a row."""
    keys = [bare(word) for word in words]
    for start in range(len(keys)):
        for length in range(1, (len(keys) - start) // 2 + 1):
            times = _suspicious_count(length)
            if keys[start : start + length * times] == keys[start : start + length] * times:
                return start, length
    return None


def _suspicious_count(length: int) -> int:
    """A word or a short phrase said twice is common. A clause said twice deserves a second listen."""
    return 3 if length < 3 else 2
