"""What is kept of a conversation."""

from dataclasses import dataclass
from datetime import datetime

from s2s.dialogue.reply import Reply
from s2s.recognition.hypothesis import Word


@dataclass(frozen=True)
class Summary:
    """One kept conversation."""

    id: int
    started: datetime
    turns: int
    with_audio: int
    marked: int
    opening: str
    """Its first words."""


@dataclass(frozen=True)
class Review:
    marked: bool = False
    """Whether someone has asked for the turn to be checked."""
    transcript: str | None = None
    """What was really said, in the place of `heard`."""
    translation: str | None = None
    transcript_checked: bool = False
    translation_checked: bool = False


@dataclass(frozen=True)
class Step:
    """One answer of a reviewer."""

    id: int
    turn: int
    batch: int | None
    """Of the lessons that it taught."""


@dataclass(frozen=True)
class Turn:
    id: int
    conversation: int
    started: datetime
    """In the time zone where it was said."""
    seconds: float | None
    """How long the speech lasted, unless it was typed."""
    language: str
    to: str
    listener: str
    engine: str
    """The recognizer, or `typed`."""
    is_answer: bool
    """Whether it answered this speaker's last question. Its `source` is then the sentence that was asked about."""
    words: tuple[Word, ...]
    """As recognized."""
    reply: Reply
    """As it was given, without its sound."""
    confidences: tuple[tuple[str, float], ...]
    """Each word of the translation, if there was one."""
    has_audio: bool
    review: Review

    @property
    def heard(self) -> str:
        """As corrected, like `source` and `text`."""
        return (self.reply.heard or "") if self.review.transcript is None else self.review.transcript

    @property
    def source(self) -> str:
        return (self.reply.source or self.heard) if self.is_answer or self.review.transcript is None else self.heard

    @property
    def text(self) -> str:
        return self.review.translation or self.reply.text

    @property
    def is_corrected(self) -> bool:
        return self.review.transcript is not None or self.review.translation is not None
