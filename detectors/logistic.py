"""The MaxEnt models of the detectors, and which one suits a recognizer."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from s2s.dialogue.bridge import Bridge
from s2s.folders import data_path
from s2s.notices import notice

Features = dict[str, float]

TYPED = "typed"
ANY_ENGINE = "any"
"""Trained without capitals, punctuation or alternatives, which not every recognizer gives."""
_CAUTION = 0.4  # added to the log odds of trouble where the recognizer is not calibrated


@dataclass(frozen=True)
class Model:
    weights: Mapping[str, float]
    bias: float

    def log_odds(self, features: Features) -> float:
        return self.bias + sum(self.weights.get(name, 0.0) * value for name, value in features.items())

    def probability(self, features: Features) -> float:
        return chance_of(self.log_odds(features))


def models_path(task: str, language: str) -> Path:
    return data_path("detectors", f"{task}-{language}.json")


@cache
def models(task: str, language: str) -> dict[str, Model]:
    """By engine. A model of the words alone, whose score the others read, is under another key."""
    stored = json.loads(models_path(task, language).read_text(encoding="utf-8"))
    return {key: Model(each["weights"], each["bias"]) for key, each in stored.items()}


def calibrated(task: str, bridge: Bridge) -> Model:
    """The model for the engine that heard this utterance."""
    known, engine = models(task, bridge.language), bridge.hypothesis.engine
    if engine in known:
        return known[engine]
    _say_uncalibrated(engine)
    return Model(known[ANY_ENGINE].weights, known[ANY_ENGINE].bias + _CAUTION)


@cache
def _say_uncalibrated(engine: str) -> None:
    notice(f"The detectors are not calibrated for {engine}, so they use cautious thresholds and may ask more often.")


def chance_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(probability: float) -> float:
    probability = min(max(probability, 0.005), 0.995)
    return math.log(probability / (1 - probability))
