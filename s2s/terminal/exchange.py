"""What comes of each turn: its reply, or its wait behind a question. All of it runs on the conversation's thread."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic

from s2s.audio.clip import TimeSpan
from s2s.audio.cues import Cue, without_cues
from s2s.audio.loudspeaker import Sound
from s2s.dialogue.conversation import LONGEST_TURN, Conversation
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import Line
from s2s.faults import cause_of
from s2s.languages import side_of
from s2s.terminal.announcer import BOTH, Announcer
from s2s.terminal.direction import is_arabic
from s2s.terminal.early import spoken_language
from s2s.terminal.floor import Floor
from s2s.terminal.transcript import Row, Transcript, error_row, rows_of, said_row
from s2s.text.knowledge import knowledge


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
    def __init__(
        self, conversation: Conversation, announcer: Announcer, transcript: Transcript, on_new: Callable[[], None]
    ) -> None:
        self.questions: dict[str, OpenQuestion] = {}
        self._conversation, self._announcer, self._transcript = conversation, announcer, transcript
        self._last_lines: Sequence[Line] = ()
        self._on_new = on_new

    def guarded(self, job: Callable[[], object], sides: Sequence[str] = BOTH) -> None:
        """A fault in one turn, perhaps a plug-in's, must not end the conversation."""
        try:
            job()
        except Exception as error:
            self._transcript.add(error_row(cause_of(error)))
            with suppress(Exception):  # the fault may be the voice's own; the cue has sounded by then
                self._announcer.tell("failed", sides, failure=True)

    def hear(self, floor: Floor) -> None:
        conversation, clip = self._conversation, floor.recording.clip().cut(TimeSpan(0, LONGEST_TURN))
        if floor.who == "command" and floor.recording.is_whole:
            clip = without_cues(clip)
            reply = conversation.command(clip, spoken_language(clip, conversation))
            self.present(reply, "ar" if is_arabic(reply.heard or "") else "en")
            return
        heard = floor.early.hypothesis(clip)
        if floor.who == "voice":
            if not heard.words:  # a door or a cough
                return
            self._announcer.signal("heard", side_of(heard.language))
        if floor.recording.is_whole:
            self.take(Turn(heard.language, floor.since, lambda: conversation.take(heard)))
        else:
            self._transcript.add(said_row(heard.text, heard.language))
            self._announcer.tell("cut_out", floor.sides, failure=True)

    def take(self, turn: Turn) -> None:
        side = side_of(turn.language)
        asked = self.questions.get(side)
        if asked and turn.began < asked.since:
            asked.waiting.append(turn)
            self._announcer.tell("waiting", [side])
            return
        self.guarded(lambda: self.present(turn.reply(), turn.language), [side])
        if side in self.questions and not self._conversation.is_asking(side):
            for waiting in self.questions.pop(side).waiting:
                self.take(waiting)

    def present(self, reply: Reply, language: str) -> None:
        if _is_prompt(reply, "new_conversation"):  # by its key or by a spoken command
            self.questions, self._last_lines = {}, ()
            self._transcript.clear()
            self._on_new()
            return
        rows, side, sound = list(rows_of(reply, language)), side_of(reply.language), Sound()
        if reply.kind == "question" and self._conversation.is_asking(side):
            waiting = self.questions[side].waiting if side in self.questions else []
            row = next(row for row in rows if row.kind == "question")
            self.questions[side] = OpenQuestion(row, sound=sound, waiting=waiting)
        self._transcript.add(*rows)
        self._last_lines = reply.lines
        self._announcer.speak(reply.lines, _cue_for(reply), sound)
        if reply.degraded:
            self._announcer.say_degraded(reply.degraded)

    def repeat(self) -> None:
        if self._last_lines:
            self._announcer.speak(self._last_lines)
        else:
            self._announcer.tell("nothing_to_repeat")


def _cue_for(reply: Reply) -> Cue | None:
    if any(_is_prompt(reply, key) for key in ("heard_nothing", "withheld", "other_language")):
        return "failure"
    return "question" if reply.kind == "question" else None


def _is_prompt(reply: Reply, key: str) -> bool:
    return any(line.wording == knowledge(line.language, "prompts")[key] for line in reply.lines)
