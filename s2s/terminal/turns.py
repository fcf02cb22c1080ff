"""Taking turns aloud: who has the microphone, and handing what they said to the conversation. No keys and no screen."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from time import monotonic
from typing import NamedTuple, Self

from s2s.audio.clip import TimeSpan
from s2s.audio.cues import cue
from s2s.audio.echo import Echo
from s2s.audio.loudspeaker import Loudspeaker, Piece
from s2s.audio.microphone import POST_ROLL, PRE_ROLL, Microphone, Recording
from s2s.dialogue.conversation import LONGEST_TURN, Conversation
from s2s.settings import Settings
from s2s.terminal.announcer import BOTH, Announcer
from s2s.terminal.early import EarlyRecognition
from s2s.terminal.exchange import Exchange, Turn
from s2s.terminal.hands_free import HandsFree
from s2s.terminal.transcript import Row, Transcript, error_row, said_row


class Floor(NamedTuple):
    """The speaker who has the microphone."""

    who: str
    """`en`, `ar`, `either`, `command`, or `voice` for a turn that no key began."""
    since: float
    recording: Recording
    early: EarlyRecognition
    echoes: bool
    """Whether what was played before it must be left out."""

    @property
    def side(self) -> str | None:
        return self.who if self.who in BOTH else None


class Turns:
    """Runs inside `with`. The conversation works on one thread of its own, so no method here waits for it."""

    def __init__(self, conversation: Conversation, settings: Settings) -> None:
        self.conversation, self.transcript = conversation, Transcript()
        self.microphone = Microphone(settings.microphone)
        self.loudspeaker = Loudspeaker(
            lambda error: self.transcript.add(error_row(str(error))),
            settings.english_earpiece or settings.loudspeaker,
            settings.arabic_earpiece or settings.loudspeaker,
        )
        self.announcer = Announcer(conversation, self.loudspeaker, self.transcript)
        self.exchange = Exchange(conversation, self.announcer, self.transcript)
        self.floor: Floor | None = None
        self.hands_free, self._introduces = settings.hands_free, settings.introduction
        self._voice = HandsFree(self.microphone, self.loudspeaker, settings.pause)
        self._echo = Echo(self.microphone, self.loudspeaker)
        self._worker = ThreadPoolExecutor(1)
        self._given = self._done = 0
        self._was_lost = self._was_replaced = False

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._worker.shutdown, cancel_futures=True)
            stack.enter_context(self.microphone)
            stack.enter_context(self.loudspeaker)
            self._close = stack.pop_all().close
        self.work(lambda: self._greet("ready"))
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
            self.loudspeaker.signal(Piece(cue("listening"), who if who in BOTH else None))

    def end(self) -> None:
        if floor := self.floor:
            self._follow(floor)
            # After a pause there is no last syllable to wait for.
            post_roll = -self.microphone.latency if floor.early.paused else POST_ROLL
            self.loudspeaker.release(after=post_roll)
            if floor.who != "voice":
                self.loudspeaker.signal(Piece(cue("heard"), floor.side))
            self._hand_in(floor, post_roll)

    def look(self) -> None:
        """To be called often: it follows the turn and the devices."""
        if floor := self.floor:
            if monotonic() - floor.since >= LONGEST_TURN - PRE_ROLL - POST_ROLL:
                sides = [floor.side] if floor.side else BOTH
                self.work(lambda: self.announcer.tell("too_long", sides, seconds=f"{LONGEST_TURN:.0f}"))
                self.end()
            elif self._follow(floor) or floor.recording.dropped:
                self.end()
        elif self.hands_free and (began := self._voice.beginning(reply_is_due=self.working)):
            self._begin("voice", self.microphone.begin(began))
        self._echo.listen()
        self._watch_devices()

    def say(self, text: str, side: str, began: float) -> None:
        def take() -> None:
            language = self.announcer.language_of(side)
            self.exchange.take(Turn(language, began, lambda: self.conversation.say(text, language)))

        self._withdraw_question(side, began)
        self.work(take, [side])

    def new(self) -> None:
        """Nothing of the last conversation stays on the screen, or is still said."""

        def start_again() -> None:
            self.loudspeaker.clear()
            self.exchange.forget()
            self.conversation.new()
            self._greet("new_conversation")

        self.end()
        self.work(start_again)

    def _greet(self, key: str) -> None:
        if self._introduces:
            opening = [self.announcer.line(key, "en"), self.announcer.line("introducing", "en")]
            self.announcer.introduce("ar", hands_free=self.hands_free, after=opening)
        else:
            self.announcer.tell(key)

    def _begin(self, who: str, recording: Recording) -> None:
        self.loudspeaker.hold()
        language = self.announcer.language_of(who) if who in BOTH else None
        early = EarlyRecognition(self.conversation, language, self._worker.submit)
        self.floor = Floor(who, monotonic(), recording, early, self._echo.is_likely)

    def _not_before(self, floor: Floor) -> float:
        return self.loudspeaker.quiet_from if floor.echoes else 0.0

    def _follow(self, floor: Floor) -> bool:
        """True if the speaker has finished, and no key is needed to say so."""
        floor.recording.start = max(floor.recording.start, self._not_before(floor))
        so_far = floor.recording.so_far()
        floor.early.follow(so_far)
        return self.hands_free and self._voice.has_ended(so_far)

    def _hand_in(self, floor: Floor, post_roll: float) -> None:
        self.microphone.end(floor.recording, not_before=self._not_before(floor), post_roll=post_roll)
        self._withdraw_question(floor.who, floor.since)
        self.work(lambda: self._hear(floor), [floor.side] if floor.side else BOTH)
        self.floor = None
        self._voice.go_on()

    def _hear(self, floor: Floor) -> None:
        heard = floor.early.hypothesis(floor.recording.clip().cut(TimeSpan(0, LONGEST_TURN)))
        if floor.who == "voice":
            if not heard.words:  # a door or a cough
                return
            self.loudspeaker.signal(Piece(cue("heard")))
        if floor.recording.is_whole:
            self.exchange.take(Turn(heard.language, floor.since, lambda: self.conversation.take(heard)))
        else:
            self.transcript.add(row := said_row(heard.text, heard.language))
            self.announcer.tell("cut_out", [row.side], failure=True)

    def _withdraw_question(self, side: str, began: float) -> None:
        """One that was read on the screen, and is being answered, need not be said."""
        if (question := self.exchange.questions.get(side)) and question.since < began:
            self.loudspeaker.withdraw(question.sound)

    def _watch_devices(self) -> None:
        lost, replaced = self.microphone.lost, self.loudspeaker.replaced
        if lost != self._was_lost:
            self.work(lambda: self.announcer.tell("microphone_lost" if lost else "microphone_back", BOTH, failure=lost))
        if replaced and not self._was_replaced:
            self.work(lambda: self.announcer.tell("output_replaced", BOTH, failure=True))
        self._was_lost, self._was_replaced = lost, replaced
