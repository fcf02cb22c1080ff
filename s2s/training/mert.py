"""Minimum error rate training (Och 2003): exact line searches for the weights that score best on n-best lists."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from sacrebleu.metrics.chrf import CHRF

from s2s.translation.alignment import Doubles, Longs
from s2s.translation.corpus import sentence_key

_METRIC = CHRF(word_order=2)
_STAY = 3.0  # chrF++ points that moving the weights by their own length must gain, against overfitting


def chrf_statistics(outputs: Sequence[str], reference: str) -> Doubles:
    """For each output and n-gram order: its count, the reference's, and the matches."""
    references = _METRIC._cache_references([[sentence_key(reference)]])[0]
    return np.array(
        [_METRIC._compute_segment_statistics(sentence_key(output), references) for output in outputs], float
    )


@njit(cache=True)
def chrf(statistics: Doubles) -> float:
    precision = recall = 0.0
    orders = len(statistics) // 3
    for order in range(orders):
        precision += statistics[3 * order + 2] / max(statistics[3 * order], 1) / orders
        recall += statistics[3 * order + 2] / max(statistics[3 * order + 1], 1) / orders
    return 100 * 5 * precision * recall / max(4 * precision + recall, 1e-9)


def tuned(weights: Doubles, features: Sequence[Doubles], statistics: Sequence[Doubles], free: Sequence[int]) -> Doubles:
    """The mean of runs on resampled sentences, which is steadier than any one. Only the `free` weights move."""
    chance = np.random.default_rng(0)
    results = []
    for _ in range(6):
        sample = chance.integers(len(features), size=len(features))
        rows, counts = (np.concatenate([part[at] for at in sample]) for part in (features, statistics))
        starts = np.cumsum([0, *(len(features[at]) for at in sample)])
        point = weights.copy()
        for axis in (*chance.permutation(free), *[-1] * len(free), *chance.permutation(free)):
            direction = np.zeros(len(weights))
            direction[free if axis < 0 else axis] = chance.normal(size=len(free)) if axis < 0 else 1
            direction /= np.linalg.norm(direction)
            away = float((point - weights) @ direction)
            point += direction * _line_search(
                rows @ point, rows @ direction, counts, starts, away, _STAY / float(weights @ weights)
            )
        results.append(point)
    result: Doubles = np.mean(results, axis=0)
    return result


@njit(cache=True)
def _line_search(
    heights: Doubles, slopes: Doubles, statistics: Doubles, starts: Longs, away: float, stay: float
) -> float:
    """Along a line each candidate's score is a line too. The winners change only where the upper envelope bends."""
    total = np.zeros(statistics.shape[1])
    bends, leaves, enters, count = (
        np.empty(len(heights)),
        np.empty(len(heights), np.int64),
        np.empty(len(heights), np.int64),
        0,
    )
    for sentence in range(len(starts) - 1):
        first, last = starts[sentence], starts[sentence + 1]
        winner = first + np.argmax(heights[first:last] - 1e4 * slopes[first:last])
        total += statistics[winner]
        while True:
            nearest, follower = np.inf, -1
            for other in range(first, last):
                if slopes[other] > slopes[winner] + 1e-9:
                    crossing = (heights[winner] - heights[other]) / (slopes[other] - slopes[winner])
                    if crossing < nearest:
                        nearest, follower = crossing, other
            if follower < 0:
                break
            bends[count], leaves[count], enters[count], winner, count = nearest, winner, follower, follower, count + 1
    order = np.argsort(bends[:count])
    best_score, best_step = -np.inf, 0.0
    for rank in range(count - 1):
        total += statistics[enters[order[rank]]] - statistics[leaves[order[rank]]]
        low, high = bends[order[rank]], bends[order[rank + 1]]
        step = 0.0 if low < 0 < high else (low + high) / 2
        score = chrf(total) - stay * (away + step) ** 2
        if high - low > 1e-7 and score > best_score:
            best_score, best_step = score, step
    return best_step
