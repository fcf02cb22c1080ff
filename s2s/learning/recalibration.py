"""Correcting the recognizer's confidence by how often this team's checked words turned out right."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from s2s.learning.current import Current
from s2s.learning.lessons import Outcome, Stored
from s2s.recognition.hypothesis import Hypothesis

FEWEST_OUTCOMES = 50
_MOST_OUTCOMES = 5000
_STEPS = np.array([0.0, 0.2, 0.4, 0.6, 0.75, 0.9, 1.0])  # the confidences at which the curve is set
_TRUST = 15.0  # outcomes that the engine's own figure counts as, at each step


class _Curves:
    def __init__(self) -> None:
        self._outcomes: dict[str, deque[tuple[float, bool]]] = defaultdict(lambda: deque(maxlen=_MOST_OUTCOMES))
        self.by_engine: dict[str, NDArray[np.float64]] = {}

    def learn(self, new: Sequence[Stored]) -> None:
        for outcome in (each.lesson for each in new if isinstance(each.lesson, Outcome)):
            self._outcomes[outcome.engine].append((outcome.confidence, outcome.right))
        enough = {engine: found for engine, found in self._outcomes.items() if len(found) >= FEWEST_OUTCOMES}
        self.by_engine = {engine: _curve(*np.array(found, float).T) for engine, found in enough.items()}


def _curve(confidence: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each step moves by the mean error of the outcomes near it.

    Reviewers check doubtful words, so a curve fitted to the whole range would move sure words on no evidence.
    """
    nearness = np.array([np.interp(confidence, _STEPS, row) for row in np.eye(len(_STEPS))])
    moved = _STEPS + nearness @ (right - confidence) / (nearness.sum(1) + _TRUST)
    return np.sort(np.clip(moved, 0.001, 0.999))


_current = Current(_Curves, Outcome)


def recalibrated(hypothesis: Hypothesis) -> Hypothesis:
    """The same hypothesis until its engine has enough outcomes. Store those with the confidence from before this."""
    curves = _current()
    curve = curves.by_engine.get(hypothesis.engine) if curves else None
    if curve is None:
        return hypothesis
    # A confidence of 1 marks a word that was typed or confirmed.
    words = (
        replace(word, confidence=float(np.interp(word.confidence, _STEPS, curve))) if word.confidence < 1 else word
        for word in hypothesis.words
    )
    return replace(hypothesis, words=tuple(words))
