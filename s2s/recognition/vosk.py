"""The recognizer for small devices."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import vosk

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.errors import ModelError
from s2s.languages import checked_language
from s2s.recognition.confusion import Reading, bare, with_alternatives
from s2s.recognition.constraints import Constraint, imposed
from s2s.recognition.edits import span_of, spread
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.recognition.pauses import pieces, speech_stretches
from s2s.recognition.voicing import has_voice

READINGS = 5
LONGEST_PIECE = 20.0  # seconds; Kaldi ends a segment there wherever it falls, so a pause is found first
LEAD_IN = 0.3  # seconds of quiet on each side; a word at the very start is often lost
PEAK = 16_000  # of a 16-bit sample; Kaldi's features depend on the level
BLOCK = 3200  # samples
HINT_ADVANTAGE = 10.0  # a hinted reading wins unless the best is this many times likelier


class VoskRecognizer:
    """Vosk gives confidences or alternatives, never both, so each piece is decoded twice."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        vosk.SetLogLevel(-3)  # Kaldi's errors too, which run to many lines
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # it raises nothing narrower
            raise ModelError(f"Cannot load {name}: its folder does not hold a whole Vosk model.") from error

    def recognize(self, clip: Clip, language: str, *, hints: Sequence[str] = ()) -> Hypothesis:
        language = checked_language(language)
        sound = clip.at_rate(RECOGNITION_RATE)
        stretches = speech_stretches(sound)
        words = [word for piece in pieces(sound, stretches, LONGEST_PIECE) for word in self._hear(sound, piece)]
        favoured = {bare(text) for hint in hints for text in (hint, *hint.split())} - {""}
        words = [each for word in words for each in _hinted(word, favoured)]
        return Hypothesis(tuple(words), language, clip, self.name)

    def revise(self, hypothesis: Hypothesis, constraints: Sequence[Constraint]) -> Hypothesis:
        """Vosk cannot be steered, so its words are only chosen among or overwritten."""
        return replace(hypothesis, words=tuple(imposed(hypothesis.words, constraints)[0]))

    def spoken_side(self, clip: Clip) -> str:
        raise ModelError(f"{self.name} cannot tell English from Arabic: run `s2s models use whisper-small`.")

    def _hear(self, sound: Clip, piece: TimeSpan) -> list[Word]:
        part = sound.cut(piece)
        if not has_voice(part):  # Vosk makes words of a buzz, and is sure of them
            return []
        samples = part.samples - part.samples.mean()
        quiet = Clip.silence(LEAD_IN, sound.rate).samples
        pcm = np.concatenate([quiet, samples * (PEAK / max(float(np.abs(samples).max()), 1e-6)), quiet]).astype("<i2")
        words = [
            Word(entry["word"], _time(entry, piece), confidence := min(1.0, entry["conf"]), first_confidence=confidence)
            for segment in self._segments(pcm, readings=0)
            for entry in _spoken(segment)
        ]
        for segment in self._segments(pcm, READINGS) if words else []:
            words = _with_readings(words, segment.get("alternatives", []), piece)
        return words

    def _segments(self, pcm: Any, readings: int) -> list[dict[str, Any]]:
        recognizer = vosk.KaldiRecognizer(self._model, RECOGNITION_RATE)  # a used one's clock runs on
        recognizer.SetWords(True)
        recognizer.SetMaxAlternatives(readings)
        results = []
        for start in range(0, len(pcm), BLOCK):
            if recognizer.AcceptWaveform(pcm[start : start + BLOCK].tobytes()):
                results.append(recognizer.Result())  # now, or the clause is gone
        return [json.loads(result) for result in [*results, recognizer.FinalResult()]]


def _spoken(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Its words, without marks such as `[unk]` and `<noise>`."""
    return [entry for entry in result.get("result", []) if bare(entry["word"]) and entry["word"][0] not in "[<"]


def _time(entry: dict[str, Any], piece: TimeSpan) -> TimeSpan:
    times = (piece.start + entry[edge] - LEAD_IN for edge in ("start", "end"))
    return TimeSpan(*(min(max(time, piece.start), piece.end) for time in times))


def _with_readings(words: list[Word], results: Sequence[dict[str, Any]], piece: TimeSpan) -> list[Word]:
    """The two decodings may not end their segments alike, so a segment finds its words by time."""
    times = [_time(entry, piece) for result in results for entry in _spoken(result)]
    if not times:
        return words
    span = TimeSpan(min(time.start for time in times), max(time.end for time in times))
    places = [n for n, word in enumerate(words) if word.time and word.time.overlap(span) > word.time.duration / 2]
    if not places:
        return words
    first, last = places[0], places[-1] + 1
    readings = [Reading(tuple(entry["word"] for entry in _spoken(each)), each["confidence"]) for each in results]
    return [*words[:first], *with_alternatives(words[first:last], readings), *words[last:]]


def _hinted(word: Word, favoured: set[str]) -> list[Word]:
    """A hint only picks among what was nearly heard. A grammar would force any speech into it."""
    own = max(0.0, 1 - sum(other.probability for other in word.alternatives))
    rival = next((other for other in word.alternatives if bare(other.text) in favoured), None)
    if rival is None or bare(word.text) in favoured or rival.probability * HINT_ADVANTAGE < own:
        return [word]
    others = [Alternative(word.text, own), *(other for other in word.alternatives if other is not rival)]
    first, *rest = spread(rival.text.split(), span_of([word]), rival.probability)
    return [replace(first, alternatives=tuple(sorted(others, key=lambda other: -other.probability))), *rest]
