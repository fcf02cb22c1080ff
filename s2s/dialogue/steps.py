"""What a strategy can do. It yields these, and the conversation carries them out."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from s2s.dialogue.findings import Choice
from s2s.text.tokens import WordSpan
from s2s.translation.constraints import Constraint


@dataclass(frozen=True)
class Ask:
    """Say a question and listen. "Go ahead", "repeat", "cancel" and a rephrasing never reach the strategy."""

    prompt: str
    """A key of the speaker's `prompts.toml`, or the question itself. In it, {span} plays the words in doubt in the
    speaker's own voice, {words} reads them out, {heard} is the whole sentence and {options} lists the choices."""
    choices: tuple[Choice, ...] = ()
    """One choice makes it a yes-or-no question."""
    takes_words: bool = False
    """Whether a few words are an answer (a replacement) and not a new sentence."""
    takes_sentence: bool = False
    """Whether a whole sentence reaches the strategy too, as words: it may be the rest of one that was cut off."""
    values: Mapping[str, str] = field(default_factory=dict)
    """For any other {field} in the prompt."""
    type: str | None = None
    """The type to report, if not the finding's."""


AnswerKind = Literal["yes", "no", "choice", "name", "spelling", "words", "go_ahead", "repeat", "cancel", "sentence"]


@dataclass(frozen=True)
class Answer:
    kind: AnswerKind
    choice: Choice | None = None
    text: str = ""
    """For `spelling`, the name that was spelt out; for `words` and `sentence`, what was said."""


@dataclass(frozen=True)
class Replace:
    """Change the source words. The finding's span then covers the new ones."""

    span: WordSpan
    text: str
    settles: bool = True
    """False has the new words checked like any others."""


@dataclass(frozen=True)
class Constrain:
    constraint: Constraint


@dataclass(frozen=True)
class KeepName:
    """Carry the finding's words across as a name, in the speaker's own voice, and remember it."""


@dataclass(frozen=True)
class KeepSense:
    """Hold the finding's words to this choice's renderings, and remember it if the speaker chose it."""

    word: str
    choice: Choice
    confirmed: bool


Step = Ask | Replace | Constrain | KeepName | KeepSense
Steps = Generator[Step, Answer, str | None]
"""A strategy at work. An Ask is sent the answer. It returns how the finding was resolved, or None if it was not."""
