"""Taking turns aloud: who has the microphone, and handing what they said to the conversation. No keys and no screen."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from time import monotonic
from typing import Self

from s2s.audio.echo import Echo
from s2s.audio.loudspeaker import Loudspeaker
from s2s.audio.microphone import POST_ROLL, PRE_ROLL, Microphone, Recording
from s2s.dialogue.conversation import LONGEST_TURN, Conversation
from s2s.settings import Settings
from s2s.terminal.announcer import BOTH, Announcer
from s2s.terminal.device_watch import DeviceWatch
from s2s.terminal.early import EarlyRecognition
from s2s.terminal.exchange import Exchange, Turn
from s2s.terminal.floor import Floor
from s2s.terminal.hands_free import HandsFree
from s2s.terminal.transcript import Row, Transcript, degraded_row, error_row


class Turns:
    """Runs inside `with`. The conversation works on one thread of its own, so no method here waits for it."""

    def __init__(self, conversation: Conversation, settings: Settings) -> None:
        self.conversation, self.transcript = conversation, Transcript()
        self.microphone = Microphone(settings.microphone)
        self.loudspeaker = Loudspeaker(lambda error: self.transcript.add(error_row(str(error))), *settings.outputs)
        self.announcer = Announcer(conversation, self.loudspeaker, self.transcript)
        self.exchange = Exchange(conversation, self.announcer, self.transcript, self._start_again)
        self.floor: Floor | None = None
        self.hands_free, self._introduces = settings.hands_free, settings.introduction
        self.voice = HandsFree(self.microphone, self.loudspeaker, settings.pause)
        self._echo = Echo(self.microphone, self.loudspeaker)
        self._worker = ThreadPoolExecutor(1)
        self._given = self._done = 0
        self._devices = DeviceWatch(self.microphone, self.loudspeaker)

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
        return tuple(question.row for question in list(self.exchange.questions.values()))

    def work(self, job: Callable[[], object], sides: Sequence[str] = BOTH) -> None:
        """Do it on the conversation's thread, after all that came before. If it fails, these sides are told."""

        def counted() -> None:
            self.exchange.guarded(job, sides)
            self._done += 1

        self._given += 1
        self._worker.submit(counted)

    def welcome(self, degraded: str | None) -> None:
        if degraded:
            self.transcript.add(degraded_row(degraded))
            self.work(lambda: self.announcer.say_degraded(degraded))
        self.work(lambda: self._greet("ready"))

    def toggle(self, who: str) -> None:
        """Start or end this speaker's turn. If another has the microphone, that turn ends."""
        if self.floor and self.floor.who == who:
            self.end()
        elif self.microphone.lost:
            self.work(lambda: self.announcer.tell("microphone_lost", [who] if who in BOTH else BOTH, failure=True))
        else:
            if self.floor and self.floor.who != "voice":  # speech that began just before the key is this turn's own
                self._hand_in(self.floor, post_roll=0)
            self._begin(who, self.floor.recording if self.floor else self.microphone.begin())
            self.announcer.signal("listening", who if who in BOTH else None)

    def end(self) -> None:
        if floor := self.floor:
            self._follow(floor)
            # After a pause there is no last syllable to wait for.
            post_roll = -self.microphone.latency if floor.early.paused else POST_ROLL
            self.loudspeaker.release(after=post_roll)
            if floor.who != "voice":
                self.announcer.signal("heard", floor.side)
            self._hand_in(floor, post_roll)

    def look(self) -> None:
        """To be called often: it follows the turn and the devices."""
        if floor := self.floor:
            if monotonic() - floor.since >= LONGEST_TURN - PRE_ROLL - POST_ROLL:
                self.work(lambda: self.announcer.tell("too_long", floor.sides, seconds=f"{LONGEST_TURN:.0f}"))
                self.end()
            elif self._follow(floor) or floor.recording.dropped:
                self.end()
        elif self.hands_free and (began := self.voice.beginning(reply_is_due=self.working)):
            self._begin("voice", self.microphone.begin(began))
        self._echo.listen()
        for key, failure in self._devices.changes():
            self.work(partial(self.announcer.tell, key, BOTH, failure=failure))

    def say(self, text: str, side: str, began: float) -> None:
        def take() -> None:
            language = self.announcer.language_of(side)
            self.exchange.take(Turn(language, began, lambda: self.conversation.say(text, language)))

        self._withdraw_question(side, began)
        self.work(take, [side])

    def new(self) -> None:
        self.end()
        self.work(lambda: self.exchange.present(self.conversation.new(), "en"))

    def _start_again(self) -> None:
        self.loudspeaker.clear()
        self._greet("new_conversation")

    def _greet(self, key: str) -> None:
        lines = [self.announcer.line(key, "en")]
        if self._introduces:
            lines += [self.announcer.line("introducing", "en"), self.announcer.introduction("ar", self.hands_free)]
        self.announcer.announce(lines, skippable=True)

    def _begin(self, who: str, recording: Recording) -> None:
        self.loudspeaker.hold()
        language = self.announcer.language_of(who) if who in BOTH else None
        early = EarlyRecognition(self.conversation, language, self._worker.submit)
        self.floor = Floor(who, recording, early, self._echo.is_likely)

    def _not_before(self, floor: Floor) -> float:
        return self.loudspeaker.quiet_from if floor.echoes else 0.0

    def _follow(self, floor: Floor) -> bool:
        """True if the speaker has finished, and no key is needed to say so."""
        floor.recording.start = max(floor.recording.start, self._not_before(floor))
        so_far = floor.recording.so_far()
        if floor.who != "command":
            floor.early.follow(so_far)
        return self.hands_free and self.voice.has_ended(so_far)

    def _hand_in(self, floor: Floor, post_roll: float) -> None:
        self.microphone.end(floor.recording, not_before=self._not_before(floor), post_roll=post_roll)
        self._withdraw_question(floor.who, floor.since)
        self.work(lambda: self.exchange.hear(floor), floor.sides)
        self.floor = None
        self.voice.go_on()

    def _withdraw_question(self, side: str, began: float) -> None:
        """One that was read on the screen, and is being answered, need not be said."""
        if (question := self.exchange.questions.get(side)) and question.since < began:
            self.loudspeaker.withdraw(question.sound)
