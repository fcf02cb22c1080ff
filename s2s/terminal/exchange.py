"""What comes of each turn: its reply, or its wait behind a question. All of it runs on the conversation's thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from s2s.audio.cues import Cue
from s2s.audio.loudspeaker import Sound
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import Line
from s2s.errors import S2SError
from s2s.languages import side_of
from s2s.terminal.announcer import BOTH, Announcer
from s2s.terminal.transcript import Row, Transcript, error_row, rows_of


@dataclass(frozen=True)
class Turn:
    language: str
    began: float
    reply: Callable[[], Reply]
    """It gives the turn to the conversation."""


@dataclass
class OpenQuestion:
    row: Row
    since: float = field(default_factory=monotonic)
    sound: Sound = field(default_factory=Sound)
    waiting: list[Turn] = field(default_factory=list)
    """Turns that its speaker began before it was asked. They are not answers."""


class Exchange:
    def __init__(self, conversation: Conversation, announcer: Announcer, transcript: Transcript) -> None:
        self.questions: dict[str, OpenQuestion] = {}
        self._conversation, self._announcer, self._transcript = conversation, announcer, transcript
        self._last_lines: Sequence[Line] = ()

    def guarded(self, job: Callable[[], object], sides: Sequence[str] = BOTH) -> None:
        """A fault in one turn, perhaps a plug-in's, must not end the conversation."""
        try:
            job()
        except Exception as error:
            cause = str(error) if isinstance(error, S2SError) else f"{type(error).__name__}: {error}"
            self._transcript.add(error_row(cause))
            with suppress(Exception):  # the fault may be the voice's own; the cue has sounded by then
                self._announcer.tell("failed", sides, failure=True)

    def take(self, turn: Turn) -> None:
        side = side_of(turn.language)
        asked = self.questions.get(side)
        if asked and turn.began < asked.since:
            asked.waiting.append(turn)
            self._announcer.tell("waiting", [side])
            return
        self.guarded(lambda: self.present(turn.reply(), turn.language), [side])
        if asked and not self._conversation.is_asking(side):
            for waiting in self.questions.pop(side, asked).waiting:
                self.take(waiting)

    def present(self, reply: Reply, language: str) -> None:
        rows, side, sound = list(rows_of(reply, language)), side_of(language), Sound()
        if reply.kind == "question":
            waiting = self.questions[side].waiting if side in self.questions else []
            row = next(row for row in rows if row.kind == "question")
            self.questions[side] = OpenQuestion(row, sound=sound, waiting=waiting)
        self._transcript.add(*rows)
        self._last_lines = reply.lines
        self._announcer.speak(reply.lines, _cue_for(reply), sound)
        if reply.degraded:
            lines = [Line("en", (reply.degraded,)), self._announcer.line("degraded", "ar")]
            self._announcer.speak(lines, "failure")

    def repeat(self) -> None:
        if self._last_lines:
            self._announcer.speak(self._last_lines)
        else:
            self._announcer.tell("nothing_to_repeat")

    def forget(self) -> None:
        self.questions, self._last_lines = {}, ()
        self._transcript.clear()


def _cue_for(reply: Reply) -> Cue | None:
    """A notice in answer to a turn means that nothing was translated."""
    return None if reply.kind == "translation" else "question" if reply.kind == "question" else "failure"
