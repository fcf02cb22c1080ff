"""A conversation between two people: a turn in, a reply out. Every command drives this same object."""

import re
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from s2s.audio.clip import Clip
from s2s.audio.files import read_clip
from s2s.dialogue.answers import expected_words, is_mumbled, readings, understood
from s2s.dialogue.bridge import Bridge, Memory
from s2s.dialogue.clarification import Clarification, Experts, is_emergency
from s2s.dialogue.plugins import Detector, Strategy, installed_detectors, installed_strategies
from s2s.dialogue.ranking import policy
from s2s.dialogue.replies import explanation, notice_reply, reply_for
from s2s.dialogue.reply import Reply
from s2s.errors import InputError
from s2s.languages import checked_language, checked_listener, side_of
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
# What an unclear answer may be taken for. It is never guessed to be "yes", "go ahead" or "cancel".
_SAFE_GUESSES = ("no", "repeat", "name", "choice")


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
        self._memory = Memory()
        self._open: dict[str, Clarification] = {}

    @property
    def keep(self) -> str:
        """What is kept of each turn: `nothing`, `text` or `audio`."""
        return self._recorder.keep

    def warm(self, *, sound: bool = True) -> None:
        """Load every model and run it once, so that the first real turn is as quick as the rest."""
        for language, to in (("en", self.arabic), (self.arabic, "en")):
            hypothesis = Hypothesis.typed(knowledge(language, "prompts")["uncertain"], language)
            Clarification(self._bridge(hypothesis, to, self.listener, Memory()), self._experts, asks=False).advance()
            if sound:
                self._recognizer_for(language)
                load_voice(language).speak(hypothesis.words[0].text)

    def new(self) -> Reply:
        """Start again, with a new record."""
        self.forget()
        self._recorder.start()
        return notice_reply("new_conversation", "en")

    def forget(self) -> None:
        """Forget open questions and everything that was confirmed. The record goes on."""
        self._memory, self._open = Memory(), {}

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
        clip = audio if isinstance(audio, Clip) else read_clip(Path(audio), LONGEST_TURN)
        if clip.duration > LONGEST_TURN:
            raise InputError(f"The turn lasts {clip.duration:.0f} s, and the limit is {LONGEST_TURN:.0f} s.")
        return self.take(self.recognize(clip, language), to, listener)

    def recognize(self, clip: Clip, language: str) -> Hypothesis:
        """What this speaker said, favouring known names and expected answers. The conversation does not change."""
        side = side_of(language)
        hints = [name for name, spoken_in in reversed(self._memory.names.items()) if spoken_in == side][:_HINTED_NAMES]
        hints = [*expected_words(side), *hints] if side in self._open else hints
        return self._recognizer_for(language).recognize(clip, language, hints=hints)

    def take(self, hypothesis: Hypothesis, to: str | None = None, listener: str | None = None) -> Reply:
        """A turn that has been recognized already."""
        language, side, heard = hypothesis.language, side_of(hypothesis.language), hypothesis.text
        asked = self._open.get(side)
        bridge = self._bridge(
            hypothesis, to or (self.arabic if side == "en" else "en"), listener or self.listener, self._memory
        )
        if all(token.text in ",.?!" for token in bridge.tokens):
            return notice_reply("heard_nothing", language, heard)
        # Should anything below fail, the next turn starts afresh and is not taken as an answer.
        self._open.pop(side, None)
        if asked and asked.pending:
            clarification = asked
            asked.bridge.address(to or asked.bridge.to, listener or asked.bridge.listener)
            if reply := self._answer(asked, hypothesis):
                return self._recorder.kept(hypothesis, asked.bridge, reply, is_answer=True)
        else:
            clarification = Clarification(bridge, self._experts, asks=self._asks)
            clarification.advance()
        reply = reply_for(clarification, heard)
        reply = self._recorder.kept(hypothesis, clarification.bridge, reply, is_answer=clarification is asked)
        if clarification.pending:
            self._open[side] = clarification
        elif reply.kind == "translation":
            turn = {side: clarification.bridge.hypothesis.text, side_of(reply.language): reply.text}
            self._memory.turns = [*self._memory.turns, turn][-_REMEMBERED_TURNS:]
        return replace(reply, explanation=explanation(clarification.bridge)) if self._explains else reply

    def _answer(self, clarification: Clarification, hypothesis: Hypothesis) -> Reply | None:
        """Take the turn as an answer. A reply comes back only if that ends the matter without a translation."""
        assert clarification.pending
        (finding, ask), bridge = clarification.pending, clarification.bridge
        vocabulary = bridge.translator.tables.vocabulary
        about = bridge.text_of(finding.span), bridge.hypothesis.text
        answer, *others = (understood(text, ask, *about, bridge.language, vocabulary) for text in readings(hypothesis))
        if answer.kind in ("sentence", "words"):
            answer = next((other for other in others if other.kind in _SAFE_GUESSES), answer)
        if answer.kind == "cancel":
            return notice_reply("cancelled", hypothesis.language, hypothesis.text)
        if is_emergency(hypothesis, bridge.language):
            clarification.rephrase(hypothesis)
        elif answer.kind == "sentence" and is_mumbled(hypothesis) and clarification.mumbled_at != ask:
            # Taken as a rephrasing, a misheard "yes" would replace the whole utterance. Ask once more.
            clarification.mumbled_at = ask
        elif answer.kind == "sentence":
            clarification.rephrase(replace(hypothesis, words=hypothesis.words[-len(answer.text.split()) :]))
        elif answer.kind != "repeat":
            clarification.advance(answer)
        return None

    def _recognizer_for(self, language: str) -> Recognizer:
        return self._recognizer or load_recognizer(language)

    def _bridge(self, hypothesis: Hypothesis, to: str, listener: str, memory: Memory) -> Bridge:
        return Bridge(hypothesis, to, listener, self._translator or load_translator(), memory)

    def _checked(self, language: str, to: str | None, listener: str | None) -> tuple[str, str | None, str | None]:
        language = checked_language(language)
        if to is not None:
            check_direction(language, to := checked_language(to))
        return language, to, None if listener is None else checked_listener(listener)
