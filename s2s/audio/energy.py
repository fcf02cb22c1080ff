"""How loud a clip is from moment to moment."""

import numpy as np
from numpy.typing import NDArray

from s2s.audio.clip import Clip, to_samples

STEP = 0.01  # seconds between levels
SILENCE = -100.0  # dB below full scale; quieter than one step of 16 bits


def levels(clip: Clip, window: float = 2 * STEP) -> NDArray[np.float64]:
    """The level in dB of a window around each multiple of STEP."""
    centres = np.rint(np.arange(0, clip.duration, STEP) * clip.rate).astype(np.int64)
    half = max(1, to_samples(window / 2, clip.rate))
    starts, ends = (np.clip(centres + side, 0, len(clip.samples)) for side in (-half, half))
    samples = clip.samples.astype(np.float64)
    sums, squares = (np.concatenate(([0.0], np.cumsum(each))) for each in (samples, samples**2))
    counts = np.maximum(1, ends - starts)
    # The variance, since the offset that a cheap microphone adds is not sound.
    power = (squares[ends] - squares[starts]) / counts - ((sums[ends] - sums[starts]) / counts) ** 2
    return np.asarray(10 * np.log10(np.maximum(power, 10 ** (SILENCE / 10))))


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Where each unbroken run of true values starts and ends."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
