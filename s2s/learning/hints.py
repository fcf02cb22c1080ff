"""Words that the recognizer should expect, because users have taught them."""

from collections.abc import Sequence
from itertools import islice

from s2s.learning.current import Current
from s2s.learning.keys import text_key
from s2s.learning.lessons import KnownWord, Stored, Term
from s2s.text.scanning import unmarked
from s2s.translation.tables import load_tables

MOST_HINTS = 24  # a longer prompt slows the recognizer, and makes it hear hints that were not said


class _Hints:
    def __init__(self) -> None:
        self.by_side: dict[str, dict[str, str]] = {"en": {}, "ar": {}}
        """Oldest first, by their keys."""

    def learn(self, new: Sequence[Stored]) -> None:
        for side, known in self.by_side.items():
            newest: dict[str, str] = {}
            for text in (text for each in reversed(new) for text in _texts(each, side)):
                newest.setdefault(text_key(text, side), unmarked(text))
                if len(newest) == MOST_HINTS:
                    break
            older = {key: text for key, text in known.items() if key not in newest}
            self.by_side[side] = older | dict(reversed(newest.items()))


def _texts(stored: Stored, side: str) -> list[str]:
    lesson = stored.lesson
    if isinstance(lesson, KnownWord):
        return [lesson.text] * (lesson.side == side)
    if isinstance(lesson, Term):
        # Everyday words need no hint, and would crowd out the names.
        text, vocabulary = lesson.en if side == "en" else lesson.arabic, load_tables().vocabulary
        common = vocabulary.english_counts if side == "en" else vocabulary.arabic_counts
        return [text] * any(word not in common for word in unmarked(text).lower().split())
    return []


_current = Current(_Hints, KnownWord, Term)


def learned_hints(side: str) -> list[str]:
    """Confirmed names, corrected words and uncommon glossary terms for `en` or `ar`, newest first."""
    hints = _current()
    return list(islice(reversed(hints.by_side[side].values()), MOST_HINTS)) if hints else []
