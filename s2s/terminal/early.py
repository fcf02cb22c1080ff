"""Recognizing a turn in the speaker's last pause, so that little is left to do when it ends. No sound device."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.audio.cues import without_cues
from s2s.dialogue.conversation import Conversation
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis
from s2s.recognition.pauses import speech_stretches

PAUSE = 0.2  # seconds
_WINDOW = 3.0  # seconds that are looked at for one
_ONE_WORD = 0.8  # seconds
_LONGEST = 15.0  # seconds; a guess cannot be stopped, so a longer one that went stale would cost more than it saves


class _Guess(NamedTuple):
    clip: Clip
    result: Future[Hypothesis]


class EarlyRecognition:
    """One turn. Give `follow` the sound so far as it grows, then ask for the `hypothesis` of the whole.

    `submit` runs a job in the background, as an executor's does. With no language, the sound decides it.
    """

    def __init__(
        self,
        conversation: Conversation,
        language: str | None,
        submit: Callable[[Callable[[], Hypothesis]], Future[Hypothesis]],
    ) -> None:
        self.paused = False
        """Whether something was said, and the sound so far ends in a pause."""
        self._conversation, self._language, self._submit = conversation, language, submit
        self._spoke_until = 0.0
        self._guess: _Guess | None = None

    def follow(self, so_far: Clip) -> None:
        start = max(0.0, so_far.duration - _WINDOW)
        if end := _end_of_speech(so_far.cut(TimeSpan(start, so_far.duration))):
            self._spoke_until = max(self._spoke_until, start + end)
        self.paused = 0 < self._spoke_until <= so_far.duration - PAUSE
        if self._guess:
            if self._guess.clip.duration >= self._spoke_until:
                return
            self._guess.result.cancel()
            if not self._guess.result.done():
                return
        if self.paused and so_far.duration <= _LONGEST:
            self._guess = _Guess(so_far, self._submit(lambda: self._recognized(so_far)))

    def hypothesis(self, whole: Clip) -> Hypothesis:
        guess = self._guess
        if guess and not guess.result.cancelled() and _holds_all_speech(guess.clip, whole):
            return replace(guess.result.result(), audio=without_cues(whole))
        return self._recognized(whole)

    def _recognized(self, clip: Clip) -> Hypothesis:
        clip = without_cues(clip)
        return self._conversation.recognize(clip, self._language or spoken_language(clip, self._conversation))


def spoken_language(clip: Clip, conversation: Conversation) -> str:
    """One word is too little to tell a language by, so it is from whoever has been asked something."""
    asked = [side for side in ("en", "ar") if conversation.is_asking(side)]
    is_answer = len(asked) == 1 and sum(span.duration for span in speech_stretches(clip)) < _ONE_WORD
    side = asked[0] if is_answer else load_recognizer("en").spoken_side(clip)
    return "en" if side == "en" else conversation.arabic


def _holds_all_speech(part: Clip, whole: Clip) -> bool:
    return np.array_equal(part.samples, whole.samples[: len(part.samples)]) and _end_of_speech(whole) <= part.duration


def _end_of_speech(clip: Clip) -> float:
    """By the recognizer's own measure, so that nothing that it would have heard is passed over."""
    stretches = speech_stretches(without_cues(clip.at_rate(RECOGNITION_RATE)))
    return stretches[-1].end if stretches else 0.0
