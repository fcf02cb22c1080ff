"""A recognizer that does not hear the same sound twice."""

from time import perf_counter
from typing import Any

from s2s.audio.clip import Clip
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis


class ReusingRecognizer:
    name = "reusing"

    def __init__(self) -> None:
        self._heard: dict[tuple[Clip, str, str], tuple[Hypothesis, float]] = {}
        self.seconds_saved = 0.0
        """In all. They are added back to the time of a turn."""

    def recognize(self, clip: Clip, language: str, **options: Any) -> Hypothesis:
        key = clip, language, repr(options)
        if key in self._heard:
            self.seconds_saved += self._heard[key][1]
        else:
            start = perf_counter()
            self._heard[key] = load_recognizer(language).recognize(clip, language, **options), perf_counter() - start
        return self._heard[key][0]

    def spoken_side(self, clip: Clip) -> str:
        return load_recognizer("en").spoken_side(clip)
