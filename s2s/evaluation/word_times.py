"""Where some words are in a clip, without asking the recognizer that is being measured.

A voice says the sentence in three parts, and time warping carries the two seams over to the clip.
"""

import numpy as np
from numba import njit
from numpy.lib.stride_tricks import sliding_window_view

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan, to_samples
from s2s.audio.energy import STEP, levels
from s2s.dialogue.answers import plain_words
from s2s.evaluation.wording import place_of
from s2s.synthesis.voice import Voice

_FRAME = 400  # samples
_BAND_EDGES = np.unique(np.geomspace(3, 190, 26).astype(int))  # bins of the spectrum
_CEPSTRA = 12
_RANGE = 30.0  # dB below the loudest moment, under which a part has not begun or has ended


def time_of(words: str, sentence: str, clip: Clip, guide: Voice) -> TimeSpan | None:
    place, written = place_of(words, sentence), sentence.split()
    if not place:
        return None
    owners = [at for at, word in enumerate(written) for _ in plain_words(word)]
    first, last = owners[place.start], owners[place.stop - 1] + 1
    parts = [
        _trimmed(guide.speak(" ".join(part)).at_rate(RECOGNITION_RATE)) if part else Clip.silence(0, RECOGNITION_RATE)
        for part in (written[:first], written[first:last], written[last:])
    ]
    edge = Clip.silence(0.1, RECOGNITION_RATE)
    whole = Clip(np.concatenate([part.samples for part in (edge, *parts, edge)]), RECOGNITION_RATE)
    guide_frames = _warped(1 - _features(clip.at_rate(RECOGNITION_RATE)) @ _features(whole).T)
    start = edge.duration + parts[0].duration
    seams = np.searchsorted(guide_frames, [start / STEP, (start + parts[1].duration) / STEP]) * STEP
    # A pause beside the words may have gone to either side of the seam.
    return _sounding(clip, TimeSpan(float(seams[0]), float(seams[1]))) if seams[1] > seams[0] else None


def _trimmed(clip: Clip) -> Clip:
    return clip.cut(_sounding(clip, TimeSpan(0, clip.duration)))


def _sounding(clip: Clip, span: TimeSpan) -> TimeSpan:
    loudness = levels(clip.cut(span))
    if not len(loudness):
        return span
    loud = np.flatnonzero(loudness >= loudness.max() - _RANGE)
    return TimeSpan(span.start + int(loud[0]) * STEP, span.start + (int(loud[-1]) + 1) * STEP)


def _features(clip: Clip) -> np.ndarray:
    """Cepstra of length 1, less their mean, so that another voice or microphone looks much the same."""
    frames = sliding_window_view(np.pad(clip.samples, _FRAME // 2), _FRAME)[:: to_samples(STEP, clip.rate)]
    bands = np.add.reduceat(np.abs(np.fft.rfft(frames * np.hanning(_FRAME))) ** 2, _BAND_EDGES, axis=1)
    logs = np.log(bands + bands.mean() * 1e-3 + 1e-12)
    cosines = np.cos(np.outer(np.arange(len(_BAND_EDGES)) + 0.5, np.arange(_CEPSTRA)) * np.pi / len(_BAND_EDGES))
    cepstra = (logs - logs.mean(0)) @ cosines
    cepstra /= np.sqrt(cepstra.std(0)) + 1e-9
    features: np.ndarray = cepstra / (np.linalg.norm(cepstra, axis=1, keepdims=True) + 1e-9)
    return features


@njit(cache=True)
def _warped(costs: np.ndarray) -> np.ndarray:
    """For each row, the first of its columns on the cheapest path from corner to corner."""
    rows, columns = costs.shape
    totals = np.full((rows + 1, columns + 1), np.inf)
    totals[0, 0] = 0
    for row in range(rows):
        for column in range(columns):
            before = min(totals[row, column], totals[row, column + 1], totals[row + 1, column])
            totals[row + 1, column + 1] = costs[row, column] + before
    path = np.zeros(rows, np.int64)
    row, column = rows - 1, columns - 1
    while row >= 0 and column >= 0:
        path[row] = column
        both, up, left = totals[row, column], totals[row, column + 1], totals[row + 1, column]
        best = min(both, up, left)
        row, column = row - int(best in (both, up)), column - int(best == both or best != up)
    return path
