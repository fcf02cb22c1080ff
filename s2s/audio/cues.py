"""The short sounds that say what the device is doing, and taking them out of what the microphone hears."""

from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from s2s.audio.clip import RECOGNITION_RATE, Clip, to_samples

Cue = Literal["listening", "heard", "question", "failure"]

NOTES: dict[Cue, tuple[tuple[int, float], ...]] = {
    "listening": ((1320, 0.08), (1760, 0.08)),
    "heard": ((1320, 0.06),),
    "question": ((523, 0.08), (659, 0.08), (880, 0.12)),
    "failure": ((415, 0.16), (311, 0.24)),
}
"""Hertz and seconds. They differ in count and in tune, and lie in the band of a telephone headset."""

_LEVEL = 0.3  # of full scale
_REACH = 3.0  # seconds from its start in which a turn may hold a cue
_HALF_BAND = 150  # Hz
_WINDOW = 0.03  # seconds
_PURE = 0.7  # the share of the power, which speech hardly ever puts into so narrow a band


@cache
def cue(name: Cue) -> Clip:
    notes = []
    for hertz, seconds in NOTES[name]:
        time = np.arange(to_samples(seconds, RECOGNITION_RATE)) / RECOGNITION_RATE
        notes.append(_LEVEL * np.hanning(len(time)) * np.sin(2 * np.pi * hertz * time))
    return Clip(np.concatenate(notes).astype(np.float32), RECOGNITION_RATE)


def without_cues(clip: Clip) -> Clip:
    """The listening and heard cues sound while the microphone is taken. Speech over them is kept.

    Their notes are filtered out only where they are most of the sound, so all else is left as it was.
    """
    start, window = clip.samples[: to_samples(_REACH, clip.rate)], to_samples(_WINDOW, clip.rate)
    if not len(start):
        return clip
    start = start - start.mean()
    size = 1 << (len(start) + window).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / clip.rate)
    band = np.any([np.abs(hertz - note) < _HALF_BAND for note, _ in NOTES["listening"]], axis=0)
    notes = np.fft.irfft(np.fft.rfft(start, size) * band)[: len(start)]
    pure = _smoothed((start - notes) ** 2, window) + 1e-10 < (1 - _PURE) * _smoothed(start**2, window)
    samples = clip.samples.copy()
    samples[: len(start)] -= notes * np.minimum(1, 2 * _smoothed(pure, 3 * window))
    return Clip(samples, clip.rate)


def _smoothed(values: NDArray[np.generic], window: int) -> NDArray[np.float64]:
    sums = np.cumsum(np.pad(values, (window // 2 + 1, window - window // 2 - 1)), dtype=np.float64)
    return (sums[window:] - sums[:-window]) / window
