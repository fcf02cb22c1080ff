"""When each token was said, from where the decoder looked while writing it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

_SMOOTHING = 7  # rows of sound


def likeness(attention: NDArray[np.float32]) -> NDArray[np.float32]:
    """Tokens by rows of sound, from heads by tokens by rows."""
    shares = attention / np.maximum(attention.sum(2, keepdims=True), 1e-20)
    standard = (shares - shares.mean(1, keepdims=True)) / (shares.std(1, keepdims=True) + 1e-9)
    padded = np.pad(standard, ((0, 0), (0, 0), (_SMOOTHING // 2,) * 2), mode="edge")
    medians = np.sort(sliding_window_view(padded, _SMOOTHING, axis=2))[..., _SMOOTHING // 2]
    return np.asarray(medians.mean(0))


def first_rows(likeness: NDArray[np.float32]) -> list[int]:
    """Where each token starts, on the best path that never goes back through the sound (dynamic time warping)."""
    sums = np.cumsum(likeness, 1, np.float64)
    best, entries = sums[0], []
    for own, total in zip(likeness[1:], sums[1:], strict=True):
        # A token is entered from the one before, at the same row or the row before.
        stays = best >= np.concatenate([[-np.inf], best[:-1]])
        entry = np.where(stays, best, np.roll(best, 1)) + own - total
        entries.append((entry, stays))
        best = total + np.maximum.accumulate(entry)
    starts, last = [], likeness.shape[1] - 1
    for entry, stays in reversed(entries):
        starts.append(int(entry[: last + 1].argmax()))
        last = starts[-1] - (not stays[starts[-1]])
    return [0, *reversed(starts)]
