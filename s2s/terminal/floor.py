"""The turn that is being spoken."""

from dataclasses import dataclass, field
from time import monotonic

from s2s.audio.microphone import Recording
from s2s.terminal.announcer import BOTH
from s2s.terminal.early import EarlyRecognition


@dataclass(frozen=True)
class Floor:
    who: str
    """`en`, `ar`, `either`, `command`, or `voice` for a turn that no key began."""
    recording: Recording
    early: EarlyRecognition
    echoes: bool
    """Whether what was played before it must be left out."""
    since: float = field(default_factory=monotonic)

    @property
    def side(self) -> str | None:
        return self.who if self.who in BOTH else None

    @property
    def sides(self) -> tuple[str, ...]:
        """Whom to tell about it."""
        return (self.who,) if self.side else BOTH
