"""A conversation between two people: a turn in, a reply out. Every command drives this same object."""

import re
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path

from s2s.audio.clip import Clip
from s2s.audio.files import read_clip
from s2s.dialogue.answering import act_on, answer_in
from s2s.dialogue.answers import expected_words
from s2s.dialogue.bridge import Bridge, Memory
from s2s.dialogue.clarification import Clarification, Experts
from s2s.dialogue.commands import command_in, expected_commands
from s2s.dialogue.emergency import is_emergency
from s2s.dialogue.plugins import Detector, Strategy, installed_detectors, installed_strategies
from s2s.dialogue.ranking import policy
from s2s.dialogue.recall import Delivery, Recall, command_notice, retraction
from s2s.dialogue.replies import explanation, notice_reply, reply_for
from s2s.dialogue.reply import Reply
from s2s.dialogue.wrong_key import is_other_language, wrong_key_reply
from s2s.errors import InputError
from s2s.languages import LISTENERS, checked_language, checked_listener, side_of
from s2s.learning.hints import learned_hints
from s2s.learning.recalibration import recalibrated
from s2s.notices import printable
from s2s.recognition.engine import Recognizer, load_recognizer
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.recorder import Recorder
from s2s.synthesis.voice import load_voice
from s2s.text.knowledge import knowledge
from s2s.translation.loading import load_translator
from s2s.translation.translator import Translator, check_direction

LONGEST_TURN = 120.0  # seconds
LONGEST_TEXT = 5000  # characters
_REMEMBERED_TURNS = 6
_HINTED_NAMES = 12
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class Conversation:
    """Models are loaded when first needed, and fetched on first use.

    `arabic` is the variety that English is translated into, and `listener` who it is addressed to. With `asks` off,
    every turn is translated and its findings are only reported. `detectors` and `strategies` replace the installed
    ones, and a higher `question_cost` asks less. Nothing that is said is written to disk unless `keep` is `text`, or
    `audio` for text and audio.
    """

    def __init__(
        self,
        arabic: str = "ar",
        listener: str = "man",
        *,
        keep: str = "nothing",
        asks: bool = True,
        explains: bool = False,
        question_cost: float | None = None,
        detectors: Mapping[str, Detector] | None = None,
        strategies: Mapping[str, Strategy] | None = None,
        translator: Translator | None = None,
        recognizer: Recognizer | None = None,
    ) -> None:
        self.arabic, self.listener = checked_language(arabic), checked_listener(listener)
        check_direction("en", self.arabic)
        self._asks, self._explains, self._translator = asks, explains, translator
        self._recognizer, self._recorder = recognizer, Recorder(keep)
        self._experts = Experts(
            installed_detectors() if detectors is None else detectors,
            installed_strategies() if strategies is None else strategies,
            policy()["question_cost"] if question_cost is None else question_cost,
        )
        self.delivery = Delivery()
        self._memory, self._recall = Memory(), Recall()
        self._open: dict[str, Clarification] = {}

    @property
    def keep(self) -> str:
        """What is kept of each turn: `nothing`, `text` or `audio`."""
        return self._recorder.keep

    def warm(self, *, sound: bool = True) -> None:
        """Load every model and run it once, so that the first real turn is as quick as the rest."""
        sides = [
            self._bridge(
                Hypothesis.typed(knowledge(language, "prompts")["uncertain"], language), to, self.listener, Memory()
            )
            for language, to in (("en", self.arabic), (self.arabic, "en"))
        ]
        with ThreadPoolExecutor(1) as pool:
            text = pool.map(lambda bridge: Clarification(bridge, self._experts, asks=False).advance(), sides)
            for bridge in sides if sound else ():
                self._recognizer_for(bridge.heard.language)
                load_voice(bridge.heard.language).speak(bridge.heard.words[0].text)
            list(text)  # so that its error is raised

    def new(self) -> Reply:
        """Start again, with a new record."""
        self.forget()
        self._recorder.start()
        return notice_reply("new_conversation", "en")

    def forget(self) -> None:
        """Forget open questions and everything that was confirmed. The record goes on."""
        # The English speaker stays with the device, and knows its prompts. The other person is new.
        prompts = Counter({key: count for key, count in self._memory.prompts.items() if key[0] == "en"})
        self._memory, self._recall, self._open = Memory(prompts=prompts), Recall(), {}

    def is_asking(self, language: str) -> bool:
        """Whether the next turn from this speaker will be taken as an answer."""
        return side_of(checked_language(language)) in self._open

    def say(self, text: str, language: str, *, to: str | None = None, listener: str | None = None) -> Reply:
        """A typed turn."""
        language, to, listener = self._checked(language, to, listener)
        if len(text) > LONGEST_TEXT:
            raise InputError(f"The text has {len(text):,} characters, and the limit for one turn is {LONGEST_TEXT:,}.")
        # Text pasted from a terminal may hold colour codes, whose digits would be read as numbers.
        return self.take(Hypothesis.typed(printable(_COLOUR_CODE.sub("", text)), language), to, listener)

    def hear(
        self, audio: Clip | str | PathLike[str], language: str, *, to: str | None = None, listener: str | None = None
    ) -> Reply:
        """A spoken turn, as a clip or the path of a sound file."""
        language, to, listener = self._checked(language, to, listener)
        return self.take(self.recognize(_turn_clip(audio), language), to, listener)

    def command(self, audio: Clip | str | PathLike[str], language: str) -> Reply:
        """Speech that is known to be a command, such as by its key. It needs no prefix, and is never translated.

        One word is too little to tell a language by, so the other language is tried too.
        """
        clip, language, hearings = _turn_clip(audio), checked_language(language), []
        for each in (language, self.arabic if language == "en" else "en"):
            hearings.append(self._recognizer_for(each).recognize(clip, each, hints=expected_commands(side_of(each))))
            if command := command_in(hearings[-1].text, side_of(each), by_key=True):
                return self._delivered(self._obey(command, each), hearings[-1])
        return self._delivered(self._obey("unknown", language), hearings[0])

    def recognize(self, clip: Clip, language: str) -> Hypothesis:
        """What this speaker said, favouring known names and expected answers. The conversation does not change."""
        side = side_of(language)
        hints = [name for name, spoken_in in reversed(self._memory.names.items()) if spoken_in == side][:_HINTED_NAMES]
        hints = [*(expected_words(side) if side in self._open else ()), *hints, *learned_hints(side)]
        return recalibrated(self._recognizer_for(language).recognize(clip, language, hints=hints))

    def take(self, hypothesis: Hypothesis, to: str | None = None, listener: str | None = None) -> Reply:
        """A turn that has been recognized already."""
        return self._delivered(self._reply(hypothesis, to, listener), hypothesis)

    def _delivered(self, reply: Reply, hypothesis: Hypothesis) -> Reply:
        return replace(reply, heard=hypothesis.text, lines=tuple(map(self.delivery.applied, reply.lines)))

    def _reply(self, hypothesis: Hypothesis, to: str | None, listener: str | None) -> Reply:
        language, side = hypothesis.language, side_of(hypothesis.language)
        usual = self.arabic if side == "en" else "en"
        bridge = self._bridge(hypothesis, to or usual, listener or self.listener, self._memory)
        if is_other_language(hypothesis, self.recognize):
            return wrong_key_reply(language, usual)
        if all(token.text in ",.?!" for token in bridge.tokens):
            return notice_reply("heard_nothing", language)
        if self._asks and (command := command_in(hypothesis.text, side)):
            return self._obey(command, language)
        if not (asked := self._open.get(side)):
            clarification = Clarification(bridge, self._experts, asks=self._asks)
            clarification.advance()
            return self._concluded(clarification, hypothesis, is_answer=False)
        answer = answer_in(hypothesis, asked)
        is_free = answer.kind in ("sentence", "words") and not is_emergency(hypothesis, side)
        if is_free and (command := command_in(hypothesis.text, side, in_question=True)):
            return self._obey(command, language)
        # Should anything below fail, the next turn starts afresh and is not taken as an answer.
        del self._open[side]
        if answer.kind == "cancel":
            self._recall.last = reply = notice_reply("cancelled", language, hypothesis.text)
            return self._recorder.kept(hypothesis, asked.bridge, reply, is_answer=True)
        asked.bridge.address(to or asked.bridge.to, listener or asked.bridge.listener)
        act_on(answer, hypothesis, asked)
        return self._concluded(asked, hypothesis, is_answer=True)

    def _concluded(self, clarification: Clarification, hypothesis: Hypothesis, *, is_answer: bool) -> Reply:
        bridge = clarification.bridge
        reply = self._recorder.kept(hypothesis, bridge, reply_for(clarification, hypothesis.text), is_answer=is_answer)
        self._recall.note(bridge, reply)
        if clarification.pending:
            self._open[bridge.language] = clarification
        elif reply.kind == "translation":
            turn = {bridge.language: bridge.hypothesis.text, side_of(reply.language): reply.text}
            self._memory.turns = [*self._memory.turns, turn][-_REMEMBERED_TURNS:]
        failed = [
            f"The {name} failed ({error}), so this turn went without it."
            for name, error in clarification.failures.items()
        ]
        degraded = " ".join(filter(None, [reply.degraded, *failed])) or None
        return replace(reply, degraded=degraded, explanation=explanation(bridge) if self._explains else None)

    def _obey(self, command: str, language: str) -> Reply:
        asked = self._open.get(side_of(language))
        if command in ("repeat", "slower", "faster", "louder", "quieter"):
            if command != "repeat":
                self.delivery.change(command)
            last = reply_for(asked, "") if asked else self._recall.last
            return last or command_notice("nothing_yet" if command == "repeat" else "done", language)
        if command == "read_back":
            return self._recall.read_back(language)
        if command == "wrong":
            if not (said := self._recall.retract()):
                return command_notice("nothing_yet", language)
            self._memory.turns = self._memory.turns[:-1]
            return retraction(said, language, marked=self._recorder.mark(said.reply))
        if command == "new":
            self.new()
            return notice_reply("new_conversation", language)
        if command in LISTENERS:
            self.listener = command
            for clarification in self._open.values():
                clarification.bridge.address(clarification.bridge.to, command)
        return command_notice(command, language)

    def _recognizer_for(self, language: str) -> Recognizer:
        return self._recognizer or load_recognizer(language)

    def _bridge(self, hypothesis: Hypothesis, to: str, listener: str, memory: Memory) -> Bridge:
        return Bridge(hypothesis, to, listener, self._translator or load_translator(), memory)

    def _checked(self, language: str, to: str | None, listener: str | None) -> tuple[str, str | None, str | None]:
        language = checked_language(language)
        if to is not None:
            check_direction(language, to := checked_language(to))
        return language, to, None if listener is None else checked_listener(listener)


def _turn_clip(audio: Clip | str | PathLike[str]) -> Clip:
    clip = audio if isinstance(audio, Clip) else read_clip(Path(audio), LONGEST_TURN)
    if clip.duration > LONGEST_TURN:
        raise InputError(f"The turn lasts {clip.duration:.0f} s, and the limit is {LONGEST_TURN:.0f} s.")
    return clip
