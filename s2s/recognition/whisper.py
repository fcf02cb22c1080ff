"""The default recognizer. Whisper invents, loops and skips, so most of this is checking its work."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.languages import checked_language, side_of
from s2s.recognition.confusion import Reading, bare, with_alternatives
from s2s.recognition.hypothesis import Hypothesis, Word
from s2s.recognition.loops import repeated_run
from s2s.recognition.pauses import pieces, speech_stretches
from s2s.recognition.whisper_model import Candidate, Encoding, Search, WhisperModel

SHORT_WINDOW = 15.0  # seconds
FULL_WINDOW = 30.0  # seconds; what the model was trained on, at three times the cost
LONGEST_PIECE = 13.0  # seconds; the model needs some silence after the speech to know that it has ended
NO_SPEECH = 0.6
QUIETEST_PEAK = 0.1  # of full scale; quieter sound is raised to this


class WhisperRecognizer:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._model = WhisperModel(name, folder)

    def recognize(self, clip: Clip, language: str, *, hints: Sequence[str] = (), prefix: str = "") -> Hypothesis:
        language = checked_language(language)
        sound = clip.at_rate(RECOGNITION_RATE)
        stretches = speech_stretches(sound)
        words: list[Word] = []
        for piece in pieces(sound, stretches, LONGEST_PIECE):
            words += self._hear(sound, piece, side_of(language), hints, "" if words else prefix)
        return Hypothesis(tuple(words), language, clip, self.name)

    def _hear(self, sound: Clip, piece: TimeSpan, language: str, hints: Sequence[str], prefix: str) -> list[Word]:
        part = _raised(sound.cut(piece))
        for window in (SHORT_WINDOW, FULL_WINDOW):
            encoding = self._model.encode(part, language, window)
            search = self._model.search(encoding, hints, prefix)
            if search.no_speech > NO_SPEECH:
                return []
            if not _may_loop(search.candidates[0]):
                break
        words = self._words(encoding, search)
        return [
            replace(w, time=TimeSpan(w.time.start + piece.start, w.time.end + piece.start)) for w in words if w.time
        ]

    def _words(self, encoding: Encoding, search: Search) -> list[Word]:
        best = search.candidates[0]
        readings = [Reading(tuple(each.text.split()), each.score) for each in search.candidates if each.finished]
        return with_alternatives(self._model.align(encoding, best.tokens), readings)


def _may_loop(candidate: Candidate) -> bool:
    return not candidate.finished or repeated_run(candidate.text.split()) is not None


def _raised(clip: Clip) -> Clip:
    samples = clip.samples - clip.samples.mean()
    peak = max(float(np.abs(samples).max()), 1e-6)
    return Clip(samples * np.float32(max(1.0, QUIETEST_PEAK / peak)), clip.rate)
