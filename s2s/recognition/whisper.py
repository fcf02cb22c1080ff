"""The default recognizer. Whisper invents, loops and skips, so most of this is checking its work."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.languages import checked_language, side_of
from s2s.recognition.confusion import Reading, with_alternatives
from s2s.recognition.constraints import Constraint, Placed, imposed, keeps_to
from s2s.recognition.coverage import fitted, lengthened, unheard
from s2s.recognition.edits import delayed, room_at, span_of, timed, within
from s2s.recognition.hypothesis import Hypothesis, Word
from s2s.recognition.loops import looks_like_loop, up_to_first_repeat, without_echoes
from s2s.recognition.pauses import pieces, quietest_moment, speech_stretches
from s2s.recognition.voicing import has_voice
from s2s.recognition.whisper_encoder import SILENT_ROWS, encode
from s2s.recognition.whisper_model import WhisperModel
from s2s.recognition.whisper_revision import Revision

LONGEST_PIECE = 13.0  # seconds; the cost of attention grows with the square of this
SHORTEST_TO_HALVE = 4.0  # seconds
SURELY_SPEECH = 0.3  # the no-speech probability below which even a doubtful word was said, if it has a vowel
QUIETEST_PEAK = 0.1  # of full scale; quieter sound is raised to this


@dataclass(frozen=True)
class _Turn:
    sound: Clip
    stretches: Sequence[TimeSpan]
    language: str
    hints: Sequence[str]
    other_language: list[float] = field(default_factory=list)
    """From each search so far."""


class WhisperRecognizer:
    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._model = WhisperModel(name, folder)

    def recognize(self, clip: Clip, language: str, *, hints: Sequence[str] = ()) -> Hypothesis:
        language = checked_language(language)
        sound = clip.at_rate(RECOGNITION_RATE)
        turn = _Turn(sound, speech_stretches(sound), side_of(language), hints)
        spans = pieces(sound, turn.stretches, LONGEST_PIECE)
        words = tuple(word for piece in spans for word in self._hear_all_of(turn, piece))
        return Hypothesis(words, language, clip, self.name, fmean(turn.other_language or [0]))

    def revise(self, hypothesis: Hypothesis, constraints: Sequence[Constraint]) -> Hypothesis:
        words, placed = imposed(hypothesis.words, constraints)
        before = timed(hypothesis.words)
        changes = [each for each in placed if not keeps_to(before, each)]
        if hypothesis.audio and changes:
            sound = hypothesis.audio.at_rate(RECOGNITION_RATE)
            for change in changes:
                words = self._mended(sound, side_of(hypothesis.language), words, placed, change)
        return replace(hypothesis, words=tuple(words))

    def spoken_side(self, clip: Clip) -> str:
        sound = clip.at_rate(RECOGNITION_RATE)
        spans = pieces(sound, speech_stretches(sound), LONGEST_PIECE)
        return self._model.likeliest_side(encode(self._model.network, _raised(sound.cut(spans[0])))) if spans else "en"

    def _mended(
        self, sound: Clip, language: str, words: list[Word], placed: Sequence[Placed], change: Placed
    ) -> list[Word]:
        """Only the piece in which the change ends is heard again."""
        spans = pieces(sound, speech_stretches(sound), LONGEST_PIECE)
        piece = next((piece for piece in reversed(spans) if piece.overlap(change.time)), None)
        if not piece or not self._model.has_room_for([word.text for word in words if span_of([word]).overlap(piece)]):
            return words
        own = within(words, piece)
        inside, piece_alone = words[own.start : own.stop], room_at(words, own.start, own.stop, piece)
        encoding = encode(self._model.network, _raised(sound.cut(piece)))
        revision = Revision(self._model, encoding, piece_alone, language, placed)
        return [*words[: own.start], *revision.mended(inside, change), *words[own.stop :]]

    def _hear_all_of(self, turn: _Turn, piece: TimeSpan) -> list[Word]:
        """A clause that the model skipped is cut out and heard alone."""
        words = self._hear(turn, piece)
        inside = [
            TimeSpan(max(stretch.start, piece.start), min(stretch.end, piece.end))
            for stretch in turn.stretches
            if stretch.overlap(piece) > 0.1
        ]
        skipped = unheard(turn.sound, inside, words) if words else []
        cuts = [(one.end + other.start) / 2 for one, other in pairwise(inside) if one in skipped or other in skipped]
        return max(words, self._hear_in_parts(turn, piece, cuts), key=len) if cuts else words

    def _hear_in_parts(self, turn: _Turn, piece: TimeSpan, cuts: Sequence[float]) -> list[Word]:
        parts = pairwise([piece.start, *cuts, piece.end])
        return [word for part in parts for word in self._hear(turn, TimeSpan(*part))]

    def _hear(self, turn: _Turn, piece: TimeSpan) -> list[Word]:
        sound = _raised(turn.sound.cut(piece))
        for silent_rows in (SILENT_ROWS, 4 * SILENT_ROWS):
            encoding = encode(self._model.network, sound, silent_rows)
            search = self._model.search(encoding, turn.language, turn.hints)
            turn.other_language.append(search.other_language)
            best = search.candidates[0]
            words = self._model.align(encoding, turn.language, best.tokens)
            # A loop grows sure of itself, so only its first round is evidence.
            if _is_invented(words if best.finished else up_to_first_repeat(words), search.no_speech, sound):
                return []
            if best.finished and not looks_like_loop(best.text):
                break
        if not best.finished:
            if piece.duration >= SHORTEST_TO_HALVE:
                middle = TimeSpan(piece.start + piece.duration / 3, piece.end - piece.duration / 3)
                return self._hear_in_parts(turn, piece, [quietest_moment(turn.sound, middle)])
            words = up_to_first_repeat(words)
        readings = [Reading(tuple(each.text.split()), each.score) for each in search.candidates if each.finished]
        words = without_echoes(with_alternatives(words, readings))
        words = lengthened([delayed(word, piece.start) for word in words], turn.stretches)
        return [fitted(word, turn.stretches) for word in words]


def _is_invented(words: Sequence[Word], no_speech: float, sound: Clip) -> bool:
    """The more the model doubts that anyone spoke, the surer it must be of the words. With no vowel, much surer."""
    confidence = fmean([word.confidence for word in words] or [0])
    if no_speech > SURELY_SPEECH and confidence < no_speech**2 / 2:
        return True
    least = no_speech**0.5 if no_speech > SURELY_SPEECH else no_speech / 2
    return not words or (confidence < least and not has_voice(sound))


def _raised(clip: Clip) -> Clip:
    samples = clip.samples - clip.samples.mean()
    peak = max(float(np.abs(samples).max()), 1e-6)
    return Clip(samples * np.float32(max(1.0, QUIETEST_PEAK / peak)), clip.rate)
