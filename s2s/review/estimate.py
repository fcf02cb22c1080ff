"""The error that remains in the unchecked words: equation 8 of Sánchez-Cortina (2012), with a model's help.

The paper groups words by their rank of confidence in the utterance, and takes the unchecked words of a group to be
wrong as often as the checked ones were. But those were checked for being the most doubtful. So here each word counts
for the errors that were expected of it, and a group's checks say how far to trust that.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from s2s.review.passage import Check

Tally = NDArray[np.float64]
"""For each group: errors found, errors expected where it was checked, and errors expected where it was not."""

GROUPS = 4
_TRUST = 50.0  # errors; the evidence that the model's own figure counts as


def tally(checks: Sequence[Check], unchecked: Sequence[float]) -> Tally:
    """Of one passage. The words that are checked first have the first ranks."""
    rows: list[tuple[float, ...]] = [(each.errors, each.expected, 0) for each in checks if each.errors is not None]
    rows += [(0, 0, expected) for expected in sorted(unchecked, reverse=True)]
    groups = np.zeros((GROUPS, 3))
    for rank, row in enumerate(rows):
        groups[min(rank, GROUPS - 1)] += row
    return groups


def remaining_errors(total: Tally) -> float:
    found, expected, unchecked = total.T
    overall = (found.sum() + _TRUST) / (expected.sum() + _TRUST)
    return float(unchecked @ ((found + _TRUST * overall) / (expected + _TRUST)))
