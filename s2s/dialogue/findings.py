"""What a detector reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from s2s.audio.clip import TimeSpan
from s2s.text.tokens import WordSpan


@dataclass(frozen=True)
class Choice:
    """One thing that the speaker may have meant."""

    gloss: str
    """A few plain words, in the speaker's language. It is what the question offers."""
    words: str | None = None
    """What to put in the place of the finding's words, if they change."""
    renderings: tuple[str, ...] = ()
    """The target words that translate this meaning, if the translator must be held to them."""
    cues: tuple[str, ...] = ()
    """Other words by which the speaker may pick it."""


@dataclass(frozen=True)
class Finding:
    type: str
    """name, word, sense, homophone, idiom, fragment or meaning; or a plug-in's own."""
    span: WordSpan
    probability: float
    """The calibrated chance that there is an error of this type here."""
    choices: tuple[Choice, ...] = ()
    """Likeliest first."""
    cause: str = ""
    """Which case of its type this is, for the strategy."""
    evidence: Mapping[str, float | str] = field(default_factory=dict)
    """What it rests on. `--explain` shows this."""
    weight: float = 1.0
    """Scales the harm of its type: more for a dose or a "not", less for a word that carries little."""


@dataclass(frozen=True)
class Resolution:
    finding: Finding
    text: str
    """The words that it was about."""
    how: str
    time: TimeSpan | None = None
