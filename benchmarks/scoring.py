"""Scores with seeded 95% intervals, shared by the benchmarks."""

from collections.abc import Callable, Sequence

import numpy as np

from s2s.evaluation.intervals import interval
from s2s.training.mert import chrf, chrf_statistics


def with_interval(rows: np.ndarray, score: Callable[[np.ndarray], float]) -> str:
    """`score` takes the sum of the rows. The interval is from resampling them."""
    low, high = interval(rows, score)
    return f"{score(rows.sum(0)):.1f} ({low:.1f}-{high:.1f})"


def chrf_rows(outputs: Sequence[str], references: Sequence[str]) -> np.ndarray:
    return np.vstack(
        [chrf_statistics([output], reference) for output, reference in zip(outputs, references, strict=True)]
    )


def chrf_score(outputs: Sequence[str], references: Sequence[str]) -> str:
    """chrF++ without case, vowel marks or punctuation."""
    return with_interval(chrf_rows(outputs, references), chrf)


def share(flags: Sequence[bool]) -> str:
    return with_interval(np.array([(flag, 1) for flag in flags], float), lambda total: 100 * total[0] / total[1])
