"""A voice made from a synthesizer: the text is prepared, and said a sentence at a time."""

from threading import Lock
from typing import Protocol

import numpy as np

from s2s.audio.clip import Clip, Samples
from s2s.audio.splice import joined
from s2s.synthesis.script import sentences

EDGE = 0.05  # seconds of silence at each end, so that a fade or a late loudspeaker takes no speech
SENTENCE_PAUSE = 0.2  # seconds
PEAK = 0.8  # of full scale, leaving room for resampling


class Synthesizer(Protocol):
    rate: int
    reads_any_letter: bool
    """False if it needs the language's rarer letters written with common ones."""

    def synthesize(self, sentence: str) -> Samples: ...


class Reader:
    def __init__(self, name: str, language: str, synthesizer: Synthesizer) -> None:
        self.name = name
        self.rate = synthesizer.rate
        self._language = language
        self._synthesizer = synthesizer
        self._lock = Lock()

    def speak(self, text: str) -> Clip:
        with self._lock:
            script = sentences(text, self._language, respell=not self._synthesizer.reads_any_letter)
            clips = [self._said(sentence) for sentence in script]
        return joined(clips or [Clip.silence(2 * EDGE, self.rate)], self.rate, gap=SENTENCE_PAUSE)

    def _said(self, sentence: str) -> Clip:
        samples = self._synthesizer.synthesize(sentence)
        peak = float(np.abs(samples).max(initial=0))
        edge = Clip.silence(EDGE, self.rate).samples
        # The limit on the gain keeps a synthesizer's hiss from being raised to the level of speech.
        return Clip(np.concatenate([edge, samples * np.float32(PEAK / max(peak, 0.02)), edge]), self.rate)
