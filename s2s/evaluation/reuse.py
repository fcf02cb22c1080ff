"""A conversation that does not recognize the same sound twice."""

from os import PathLike
from time import perf_counter
from typing import Any

from s2s.audio.clip import Clip
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.reply import Reply
from s2s.recognition.hypothesis import Hypothesis

Recognitions = dict[object, tuple[Hypothesis, float]]
"""By the clip and all that the hints depend on, with the seconds that each took."""


class ReusingConversation(Conversation):
    def __init__(self, recognitions: Recognitions, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._recognitions = recognitions
        self._hearing: tuple[object, float] | None = None
        self.seconds_saved = 0.0
        """In all. They are added back to the time of a turn."""

    def hear(
        self, audio: Clip | str | PathLike[str], language: str, *, to: str | None = None, listener: str | None = None
    ) -> Reply:
        key = audio, language, self.is_asking(language), tuple(self._memory.names.items())
        if key in self._recognitions:
            hypothesis, seconds = self._recognitions[key]
            self.seconds_saved += seconds
            return self.take(hypothesis, to, listener)
        self._hearing = key, perf_counter()
        try:
            return super().hear(audio, language, to=to, listener=listener)
        finally:
            self._hearing = None

    def take(self, hypothesis: Hypothesis, to: str | None = None, listener: str | None = None) -> Reply:
        if self._hearing:
            self._recognitions[self._hearing[0]] = hypothesis, perf_counter() - self._hearing[1]
        return super().take(hypothesis, to, listener)
