"""Scores with seeded 95% intervals, shared by the benchmarks."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from s2s.text.scanning import unmarked
from s2s.text.vocabulary import loose
from s2s.training.mert import chrf, chrf_statistics

RESAMPLES = 1000


def with_interval(rows: np.ndarray, score: Callable[[np.ndarray], float]) -> str:
    """`score` takes the sum of the rows. The interval is from resampling them."""
    picks = np.random.default_rng(0).integers(len(rows), size=(RESAMPLES, len(rows)))
    low, high = np.percentile([score(rows[pick].sum(0)) for pick in picks], (2.5, 97.5))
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


def keeps(output: str, groups: str) -> bool:
    """Whether the output has one alternative (`|`) of each group (`;`). A `*` stands for any letters."""

    def plain(text: str) -> str:
        return loose(re.sub(r"(?<=\d),(?=\d{3})", "", unmarked(text).lower()))

    def has(alternative: str) -> bool:
        pattern = re.escape(plain(alternative.strip())).replace(r"\*", r"\w*")
        return bool(re.search(rf"(?<!\w)(?<!\d[.:]){pattern}(?!\w)(?![.:]\d)", plain(output)))

    return all(any(map(has, group.split("|"))) for group in groups.split(";"))
