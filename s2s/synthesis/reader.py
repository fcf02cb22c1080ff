"""A voice made from a synthesizer: the text is prepared, and said a clause at a time."""

from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import Protocol

import numpy as np

from s2s.audio.clip import Clip, Samples
from s2s.audio.splice import joined
from s2s.synthesis.failures import VoiceError
from s2s.synthesis.script import clauses, vowelled

EDGE = 0.05  # seconds of silence at each end, so that a fade or a late loudspeaker takes no speech
SENTENCE_PAUSE, CLAUSE_PAUSE = 0.2, 0.05  # seconds
PEAK = 0.8  # of full scale, leaving room for resampling
KEPT_CLAUSES = 64  # about 12 MB


class Synthesizer(Protocol):
    rate: int

    def synthesize(self, clause: str, pace: float) -> Samples: ...


class Reader:
    def __init__(self, name: str, language: str, synthesizer: Synthesizer) -> None:
        self.name = name
        self.rate = synthesizer.rate
        self._language = language
        self._synthesizer = synthesizer
        self._lock = Lock()
        self._kept = lru_cache(KEPT_CLAUSES)(self._said)

    def speak(self, text: str) -> Clip:
        return joined(list(self.pieces(text)) or [Clip.silence(2 * EDGE, self.rate)], self.rate)

    def pieces(self, text: str, pace: float = 1.0, *, variety: str = "", wording: str = "") -> Iterator[Clip]:
        variety = variety or self._language
        fixed, pause = clauses(wording, variety), 0.0
        for clause in clauses(text, variety):
            samples = (self._kept if clause in fixed else self._said)(clause, variety, pace)
            before, after = (Clip.silence(seconds, self.rate).samples for seconds in (EDGE + pause / pace, EDGE))
            yield Clip(np.concatenate([before, samples, after]), self.rate)
            pause = SENTENCE_PAUSE if clause[-1] in ".!?؟" else CLAUSE_PAUSE

    def _said(self, clause: str, variety: str, pace: float) -> Samples:
        with self._lock:
            samples = self._synthesizer.synthesize(vowelled(clause, variety), pace)
        if not np.isfinite(samples).all():
            raise VoiceError(f"{self.name} makes no proper sound: `s2s doctor` names the remedy.")
        # The limit on the gain keeps a synthesizer's hiss from being raised to the level of speech.
        return samples * np.float32(PEAK / np.abs(samples).max(initial=0.02))
