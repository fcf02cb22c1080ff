"""What a recognizer believes was said."""

from dataclasses import dataclass, field

from s2s.audio.clip import Clip, TimeSpan


@dataclass(frozen=True)
class Alternative:
    text: str
    """Another reading of one word: a word, several, or none (empty)."""
    probability: float


@dataclass(frozen=True)
class Word:
    text: str
    """As written between spaces, with its capitals and punctuation."""
    time: TimeSpan | None = None
    confidence: float = 1.0
    """The engine's own figure, from 0 to 1. Detectors calibrate it."""
    alternatives: tuple[Alternative, ...] = ()
    """The rest of this slot of the confusion network, likeliest first."""
    stop: float = 0.5
    """The engine's probability that a sentence ends after it; a half if it has none."""
    first_confidence: float | None = field(default=None, compare=False)
    """As the engine gave it, whatever has become of `confidence` since."""


@dataclass(frozen=True)
class Hypothesis:
    """Typed text is a hypothesis with no audio, so text and speech share every later step."""

    words: tuple[Word, ...]
    language: str
    audio: Clip | None = None
    engine: str = "typed"
    """Which recognizer made it. Confidence is calibrated per engine."""
    other_language: float = 0.0
    """The engine's probability that the speech is the other one of English and Arabic."""

    @classmethod
    def typed(cls, text: str, language: str) -> "Hypothesis":
        return cls(tuple(Word(word) for word in text.split()), language)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)
