"""What the conversation answers to one turn."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from s2s.audio.clip import Clip
from s2s.dialogue.speech import Line, spoken


@dataclass(frozen=True)
class Reported:
    """A finding, as users see it."""

    type: str
    text: str
    score: float
    start: float | None = None
    end: float | None = None
    """Seconds, where there is audio."""
    resolved: str | None = None
    """How, if it was."""


@dataclass(frozen=True)
class Question:
    type: str
    text: str
    """The words in doubt."""
    options: tuple[str, ...]
    """Plain glosses. One means yes or no."""


@dataclass(frozen=True)
class Spliced:
    text: str
    start: float
    end: float
    """Seconds in the speaker's recording."""


@dataclass(frozen=True)
class Reply:
    kind: Literal["translation", "question", "notice", "error"]
    language: str
    text: str
    """The translation, question or message alone."""
    echo: str | None = None
    """Said to the speaker: the repaired sentence, a dose."""
    warning: str | None = None
    """Said to the listener: what is uncertain."""
    heard: str | None = None
    """The transcript of this turn."""
    source: str | None = None
    """The sentence being translated, after any repairs."""
    draft: str | None = None
    """Its translation before any clarification."""
    findings: tuple[Reported, ...] = ()
    """Worst first; then those that are resolved."""
    question: Question | None = None
    spliced: tuple[Spliced, ...] = ()
    """The speaker's own audio in the output."""
    lines: tuple[Line, ...] = field(default=(), repr=False)
    """What is said aloud, in order, each in the language of the person that it is for."""
    explanation: dict[str, Any] | None = field(default=None, repr=False)
    """The bridge, if the conversation was asked to explain."""
    degraded: str | None = None
    """What has stopped working, though translation goes on. Each cause is told once."""
    turn_id: int | None = None
    """Of this turn in the records, if it was kept."""

    def sound(self) -> Clip:
        """Everything that is said aloud: the echo, the warning, then the text."""
        return spoken(self.lines)

    def as_json(self) -> dict[str, Any]:
        """The fields of the JSON-lines protocol, but for `audio`."""
        plain = {
            name: getattr(self, name)
            for name in ("kind", "language", "text", "echo", "warning", "heard", "source", "draft", "degraded")
        }
        findings = [
            {key: value for key, value in asdict(found).items() if value is not None} for found in self.findings
        ]
        question = asdict(self.question) | {"options": list(self.question.options)} if self.question else None
        parts = {"findings": findings, "question": question, "spliced": [asdict(part) for part in self.spliced]}
        return plain | parts | ({"explanation": self.explanation} if self.explanation else {})
