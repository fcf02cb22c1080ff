"""How the sound begins and ends. Speech dies away; a cut leaves it loud at the edge, or stops it dead."""

import numpy as np
from numpy.typing import NDArray

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.audio.energy import SILENCE, levels

from .logistic import Features

_SECONDS = 6.0  # that are read at each end
_QUIETEST = -50.0  # dB below the speech
_STEPS = (-4, -2, -1, 1, 2, 4, 6, 9, 13, 18, 25)  # of 10 ms, inwards from where the speech ends


def edge_features(clip: Clip, edge: str) -> Features:
    """Levels are in dB below the speech, and in bins, so that a linear model can weigh them against the noise."""
    part = clip.cut(TimeSpan(clip.duration - _SECONDS, clip.duration) if edge == "end" else TimeSpan(0, _SECONDS))
    samples = part.at_rate(RECOGNITION_RATE).samples[:: -1 if edge == "end" else 1]
    # Padding with digital silence does not hide a cut.
    samples = samples[int(np.argmax(np.abs(samples) > 10 ** ((SILENCE + 20) / 20))) :]
    samples = np.pad(samples, (0, max(RECOGNITION_RATE // 10 - len(samples), 0)))
    whole, high = (_relative(levels(Clip(each, RECOGNITION_RATE))) for each in (samples, np.diff(samples)))
    return _contour(whole, "all") | _contour(high, "high") | {"hiss": float(high[:4].mean() - whole[:4].mean()) / 10}


def _relative(loudness: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.maximum(loudness - np.percentile(loudness, 90), _QUIETEST)


def _contour(loudness: NDArray[np.float64], band: str) -> Features:
    floor = float(np.percentile(loudness, 8))
    onset = int(np.argmax(loudness > max(floor * 0.55, -20.0)))
    at_edge, gap = float(loudness[:2].max()), min(onset, 32).bit_length()
    found = {
        f"{band} edge": at_edge / 10,
        f"{band} edge {at_edge // 5}": 1.0,
        f"{band} edge {at_edge // 7} floor {floor // 9}": 1.0,
        f"{band} gap {gap}": 1.0,
        f"{band} gap {gap} floor {floor // 15}": 1.0,
    }
    for step in _STEPS:
        level = float(loudness[min(onset + step, len(loudness) - 1)]) if onset + step >= 0 else _QUIETEST
        found |= {f"{band} {step}": level / 10, f"{band} {step} above noise": max(level - floor, 0.0) / -min(floor, -3)}
    return found
