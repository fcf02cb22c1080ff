"""Taking turns aloud: who has the microphone, what is being worked on, and what is played. No keys and no screen."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple, Self

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.loudspeaker import Loudspeaker
from s2s.audio.microphone import POST_ROLL, PRE_ROLL, Microphone, Recording
from s2s.dialogue.conversation import LONGEST_TURN, Conversation
from s2s.dialogue.reply import Reply
from s2s.errors import S2SError
from s2s.languages import side_of
from s2s.terminal.transcript import SPEAKERS, Row, error_row, rows_of

_KEPT_ROWS = 1000


class Floor(NamedTuple):
    """The speaker who has the microphone."""

    side: str
    since: float
    recording: Recording


@dataclass(frozen=True)
class _Turn:
    content: str | Recording
    language: str
    to: str
    listener: str
    began: float


@dataclass
class _OpenQuestion:
    row: Row
    since: float = field(default_factory=monotonic)
    sound: Clip | None = None
    waiting: list[_Turn] = field(default_factory=list)
    """Turns that its speaker began before it was asked. They are not answers."""


class Turns:
    """Runs inside `with`. The conversation works on one thread of its own, so no method here waits for it."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.microphone = Microphone()
        self.loudspeaker = Loudspeaker(lambda error: self._add(error_row(str(error))))
        self.rows: list[Row] = []
        self.floor: Floor | None = None
        self._questions: dict[str, _OpenQuestion] = {}
        self._last_sound: Clip | None = None
        self._worker = ThreadPoolExecutor(1)
        self._given = self._done = 0

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._worker.shutdown, cancel_futures=True)
            stack.enter_context(self.microphone)
            stack.enter_context(self.loudspeaker)
            self._close = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    @property
    def working(self) -> bool:
        return self._done < self._given

    @property
    def questions(self) -> tuple[Row, ...]:
        return tuple(question.row for question in list(self._questions.values()))

    def toggle(self, side: str) -> None:
        """Start or end this speaker's turn. If the other speaker has the microphone, that turn ends."""
        if self.floor and self.floor.side == side:
            self.end()
            return
        self.loudspeaker.hold()
        self._hand_in(post_roll=0)
        self.floor = Floor(side, monotonic(), self.microphone.begin())

    def end(self) -> None:
        self._hand_in(POST_ROLL)
        self.loudspeaker.release()

    def keep_time(self) -> None:
        """To be called often: it ends a turn that has reached the limit."""
        if self.floor and monotonic() - self.floor.since >= LONGEST_TURN - PRE_ROLL - POST_ROLL:
            self._add(Row("notice", "notice", f"The turn was ended at the limit of {LONGEST_TURN:.0f} s."))
            self.end()

    def say(self, text: str, side: str, began: float) -> None:
        self._submit(text, side, began)

    def repeat(self) -> None:
        if self._last_sound:
            self.loudspeaker.withdraw(self._last_sound)
            self.loudspeaker.play(self._last_sound)

    def new(self) -> None:
        """Nothing of the last conversation stays on the screen, or is still said."""
        self.end()
        self._work(self._start_again)

    def _hand_in(self, post_roll: float) -> None:
        if floor := self.floor:
            self.microphone.end(floor.recording, not_before=self.loudspeaker.quiet_from, post_roll=post_roll)
            self._submit(floor.recording, floor.side, floor.since)
            self.floor = None

    def _submit(self, content: str | Recording, side: str, began: float) -> None:
        if (question := self._questions.get(side)) and question.sound and question.since < began:
            self.loudspeaker.withdraw(question.sound)  # it was read on the screen, and this is the answer
        arabic = self.conversation.arabic
        language, to = ("en", arabic) if side == "en" else (arabic, "en")
        turn = _Turn(content, language, to, self.conversation.listener, began)
        self._work(lambda: self._take(turn))

    def _work(self, job: Callable[[], None]) -> None:
        def guarded() -> None:
            self._showing_errors(job)
            self._done += 1

        self._given += 1
        self._worker.submit(guarded)

    def _showing_errors(self, job: Callable[[], None]) -> None:
        try:
            job()
        except S2SError as error:
            self._add(error_row(str(error)))
        except Exception as error:  # a fault in one turn, perhaps a plug-in's, must not end the conversation
            self._add(error_row(f"That turn failed ({type(error).__name__}: {error}). Please say it again."))

    def _take(self, turn: _Turn) -> None:
        side = side_of(turn.language)
        asked = self._questions.get(side)
        if asked and turn.began < asked.since:
            asked.waiting.append(turn)
            self._add(Row("notice", "notice", f"The next {SPEAKERS[side]} turn waits until the question is answered."))
            return
        self._showing_errors(lambda: self._present(self._reply_to(turn), turn.language))
        if asked and not self.conversation.is_asking(side):
            for waiting in self._questions.pop(side).waiting:
                self._take(waiting)

    def _reply_to(self, turn: _Turn) -> Reply:
        if isinstance(turn.content, str):
            return self.conversation.say(turn.content, turn.language, to=turn.to, listener=turn.listener)
        clip = turn.content.clip().cut(TimeSpan(0, LONGEST_TURN))
        return self.conversation.hear(clip, turn.language, to=turn.to, listener=turn.listener)

    def _present(self, reply: Reply, language: str) -> None:
        rows, side, question = list(rows_of(reply, language)), side_of(language), None
        if reply.kind == "question":
            waiting = self._questions[side].waiting if side in self._questions else []
            row = next(row for row in rows if row.kind == "question")
            question = self._questions[side] = _OpenQuestion(row, waiting=waiting)
        self._add(*rows)
        self._last_sound = sound = reply.sound()
        if question:
            question.sound = sound
        self.loudspeaker.play(sound)

    def _start_again(self) -> None:
        self.loudspeaker.clear()
        self._questions, self._last_sound = {}, None
        self.rows[:] = rows_of(self.conversation.new(), "en")

    def _add(self, *rows: Row) -> None:
        self.rows.extend(rows)
        del self.rows[:-_KEPT_ROWS]
