"""What happened to one utterance, as it is saved and reported."""

from dataclasses import dataclass
from typing import Any, Self

from s2s.evaluation.items import Concept, Item

MAIN = "clarification"
"""The condition that is the product as it ships."""


@dataclass(frozen=True)
class Turn:
    said: str
    source: str
    """`typed`, `recording`, `live` or a synthetic voice."""
    heard: str
    kind: str
    """Of the reply."""
    reply: str
    echo: str
    warning: str
    seconds: float
    """From the end of the speech to the text of the reply."""


@dataclass(frozen=True)
class Verdict:
    initial: bool
    final: bool
    correct: bool
    """Whether each intended error was found as what it is."""
    recoverable: bool
    """Whether each was found as anything."""
    good_splice: bool | None
    """Whether the speaker's own audio covered the name and little else, if it was used."""


@dataclass(frozen=True)
class Exchange:
    item: Item
    condition: str
    draft: str
    turns: tuple[Turn, ...]
    verdict: Verdict
    word_errors: tuple[int, int] | None
    """In the first turn, and out of how many words, if it was spoken."""

    @property
    def translation(self) -> str:
        """Empty if the turn was withheld or given up."""
        return self.turns[-1].reply if self.turns[-1].kind == "translation" else ""

    @property
    def questions(self) -> int:
        return sum(turn.kind == "question" for turn in self.turns)

    @property
    def is_wrong_unflagged(self) -> bool:
        return bool(self.translation) and not self.verdict.final and not self.turns[-1].warning

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        concepts = tuple(Concept(**concept) for concept in fields["item"]["concepts"])
        parts: dict[str, Any] = {
            "item": Item(**fields["item"] | {"concepts": concepts}),
            "turns": tuple(Turn(**turn) for turn in fields["turns"]),
            "verdict": Verdict(**fields["verdict"]),
            "word_errors": fields["word_errors"] and tuple(fields["word_errors"]),
        }
        return cls(**fields | parts)
