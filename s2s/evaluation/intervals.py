"""Seeded 95% intervals."""

from collections.abc import Callable

import numpy as np

RESAMPLES = 1000


def interval(rows: np.ndarray, score: Callable[[np.ndarray], float]) -> tuple[float, float]:
    """`score` takes the sum of the rows. The interval is from resampling them."""
    picks = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    low, high = np.percentile([score(rows[pick].sum(0)) for pick in picks], (2.5, 97.5))
    return float(low), float(high)
