"""Whether a sound has a voice in it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from s2s.audio.clip import Clip, to_samples
from s2s.audio.energy import STEP, runs

FRAME = 0.05  # seconds; three periods of the lowest voice
PITCH = (60, 500)  # Hz
BAND = (150, 2000)  # Hz, where the harmonics of a voice are strong
PERIODIC = 0.55  # correlation of a frame with itself, one period on
SHORTEST_VOWEL = 0.05  # seconds
SMALLEST_GLIDE = 0.02  # share of the pitch; a machine holds its note, and a voice cannot
DRONE = 1.2  # seconds; speech never holds one loudness for so long, and a siren does
LOUD = 0.01  # share of the power of the loudest frame


def has_voice(clip: Clip) -> bool:
    """True if the loud part holds a vowel: a periodic sound whose pitch moves, but does not leap."""
    size = to_samples(FRAME, clip.rate)
    if len(clip.samples) < size:
        return False
    frames = sliding_window_view(clip.samples, size)[:: to_samples(STEP, clip.rate)] * np.hanning(size)
    hertz = np.fft.rfftfreq(2 * size, 1 / clip.rate)
    spectra = np.abs(np.fft.rfft(frames, 2 * size)) ** 2 * ((hertz >= BAND[0]) & (hertz <= BAND[1]))
    correlations = np.fft.irfft(spectra)
    shortest, longest = clip.rate // PITCH[1], clip.rate // PITCH[0]
    periods = shortest + correlations[:, shortest:longest].argmax(axis=1)
    power, peaks = correlations[:, 0], correlations[np.arange(len(frames)), periods]
    smooth = np.abs(np.diff(periods, prepend=0)) < 0.1 * periods
    voiced = (peaks > PERIODIC * power) & (power > LOUD * power.max()) & smooth & ~_droning(power)
    return any(
        (end - start) * STEP >= SHORTEST_VOWEL and np.ptp(periods[start:end]) > SMALLEST_GLIDE * periods[start]
        for start, end in runs(voiced)
    )


def _droning(power: NDArray[np.float64]) -> NDArray[np.bool_]:
    """The frames in or just beside a long stretch whose power stays within a factor of two."""
    size, edge = round(DRONE / STEP), round(2 * FRAME / STEP)
    if len(power) < size:
        return np.zeros(len(power), bool)
    windows = sliding_window_view(power, size)
    return np.convolve(windows.max(1) < 2 * windows.min(1), np.ones(size + 2 * edge))[edge:-edge] > 0
