"""The log-mel spectrogram that Whisper listens to."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from s2s.audio.clip import RECOGNITION_RATE, Samples

FRAMES_PER_SECOND = 100
HOP = RECOGNITION_RATE // FRAMES_PER_SECOND  # samples
FRAME = 400  # samples
DYNAMIC_RANGE = 8.0  # powers of ten

# Slaney's mel scale is linear up to a knee, and logarithmic above it.
_KNEE_HZ, _KNEE_MEL = 1000.0, 15.0
_LOG_STEP = np.log(6.4) / 27


def log_mel(samples: Samples, bands: int, seconds: float) -> NDArray[np.float32]:
    """Bands by frames, for the sound followed by silence up to that many seconds."""
    frames = round(seconds * FRAMES_PER_SECOND)
    padded = np.pad(np.pad(samples, (0, FRAME)), (FRAME // 2, 0), mode="reflect")
    windows = sliding_window_view(padded, FRAME)[::HOP][:frames] * np.hanning(FRAME + 1)[:-1]
    power = np.abs(np.fft.rfft(windows)) ** 2
    # Not a matrix product: that wakes BLAS threads, which then spin on the cores that the encoder needs.
    mel = np.zeros((bands, frames))
    mel[:, : len(power)] = np.einsum("bf,tf->bt", _filters(bands), power)
    levels = np.log10(np.maximum(mel, 1e-10))
    return np.asarray((np.maximum(levels, levels.max() - DYNAMIC_RANGE) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area, evenly spaced in mels."""
    mels = np.linspace(0, _KNEE_MEL + np.log(RECOGNITION_RATE / 2 / _KNEE_HZ) / _LOG_STEP, bands + 2)
    corners = np.where(mels < _KNEE_MEL, mels * _KNEE_HZ / _KNEE_MEL, _KNEE_HZ * np.exp(_LOG_STEP * (mels - _KNEE_MEL)))
    bins = np.fft.rfftfreq(FRAME, 1 / RECOGNITION_RATE)
    return np.array([np.interp(bins, three, (0, 2 / np.ptp(three), 0)) for three in sliding_window_view(corners, 3)])
