"""One spoken turn, with what a reviewer has said of it so far."""

from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein

from s2s.audio.clip import TimeSpan
from s2s.recognition.confusion import bare
from s2s.recognition.constraints import Exactly, MustNotOccur, Placed, pinned
from s2s.recognition.edits import within
from s2s.recognition.hypothesis import Word
from s2s.records.schema import word_from, word_row


class Check(NamedTuple):
    time: TimeSpan
    expected: float
    """The errors that were expected there."""
    errors: int | None
    """Those that were found. None if the reviewer could not tell."""


@dataclass(frozen=True)
class Passage:
    words: tuple[Word, ...]
    language: str
    constraints: tuple[Placed, ...] = ()
    checks: tuple[Check, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def confirmed(self) -> set[int]:
        """The places of the words that the reviewer gave or agreed to."""
        return pinned(self.words, self.constraints)

    @property
    def skipped(self) -> set[int]:
        return {at for check in self.checks if check.errors is None for at in within(self.words, check.time)}

    def as_json(self) -> dict[str, Any]:
        return {
            "words": [*map(word_row, self.words)],
            "constraints": [(isinstance(each, Exactly), *astuple(each)) for each in self.constraints],
            "checks": [(astuple(time), *rest) for time, *rest in self.checks],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], language: str) -> "Passage":
        return cls(
            tuple(map(word_from, stored["words"])),
            language,
            tuple(
                (Exactly if said else MustNotOccur)(text, TimeSpan(*time)) for said, text, time in stored["constraints"]
            ),
            tuple(Check(TimeSpan(*time), *rest) for time, *rest in stored["checks"]),
        )


def word_errors(heard: str, said: str) -> int:
    """Case, punctuation and vowel marks do not count."""
    return int(Levenshtein.distance(*([*map(bare, text.replace("-", " ").split())] for text in (heard, said))))
