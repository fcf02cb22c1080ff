"""Encoding a short sound as if it were followed by silence up to 30 s, without paying for the silence.

Whisper loops when the silence is left out. A sample of its rows does as well as all of them, when attention to each
counts for all the rows that it stands for.
"""

from typing import NamedTuple

import numpy as np

from s2s.audio.clip import Clip
from s2s.network.tree import Encoded, Network
from s2s.recognition.features import FRAMES_PER_SECOND, log_mel

ROWS_PER_SECOND = FRAMES_PER_SECOND // 2  # the encoder halves the frame rate
WINDOW = 30 * ROWS_PER_SECOND  # what the model was trained on
SILENT_ROWS = 64
_EDGE = 3  # rows past the sound that its last samples still reach


class Encoding(NamedTuple):
    rows: Encoded
    duration: float
    """Seconds of real sound."""


def encode(network: Network, clip: Clip, silent_rows: int = SILENT_ROWS) -> Encoding:
    """The clip is at the recognition rate, and shorter than the window."""
    sounding = round(clip.duration * ROWS_PER_SECOND) + _EDGE
    features = log_mel(clip.samples, network.encoder.get_inputs()[0].shape[1], (sounding + _EDGE) / ROWS_PER_SECOND)
    # Densest at both ends of the silence, where its rows differ most.
    shares = (1 - np.cos(np.linspace(0, np.pi, silent_rows + 1))) / 2
    bounds = np.unique(sounding + np.rint(shares * (WINDOW - sounding)).astype(np.int64))
    positions = np.concatenate([np.arange(sounding), (bounds[:-1] + bounds[1:]) // 2])
    bias = np.log(np.concatenate([np.ones(sounding), np.diff(bounds)]), dtype=np.float32)[None]
    given = {"features": features[None], "frames": np.minimum(positions, sounding), "positions": positions}
    return Encoding(network.encode(given | {"bias": bias}, bias), clip.duration)
