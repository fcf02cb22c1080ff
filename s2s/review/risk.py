"""The errors to be expected at each word of a passage. `benchmarks/review.py --fit` makes the weights."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from statistics import fmean
from typing import Any

from s2s.folders import data_path
from s2s.languages import side_of
from s2s.recognition.confusion import bare
from s2s.recognition.edits import span_of
from s2s.review.passage import Passage
from s2s.review.rare import is_rare
from s2s.text.knowledge import word_set

Features = dict[str, float]
Ranking = Callable[[Passage, Sequence[float]], Sequence[float]]
"""The worth of checking each word, given the errors to be expected at each."""

_MENDS_NEXT = 0.4  # the chance that decoding again after a correction mends a wrong word that follows it


def expected_errors(passage: Passage) -> list[float]:
    model = _model()
    odds = (sum(model["weights"].get(name, 0) * value for name, value in each.items()) for each in features(passage))
    return [model["errors_per_wrong_word"] / (1 + math.exp(-each)) for each in odds]


def errors_removed(passage: Passage, expected: Sequence[float]) -> list[float]:
    """So of two wrong words, the first is checked first."""
    confirmed = passage.confirmed
    following = [0 if at in confirmed else each for at, each in enumerate([*expected, 0])][1:]
    return [own * (1 + _MENDS_NEXT * after) for own, after in zip(expected, following, strict=True)]


def features(passage: Passage) -> Iterator[Features]:
    """Errors come in runs, so a word is judged with its neighbours."""
    words, confirmed = passage.words, passage.confirmed
    doubts = [0.0 if at in confirmed else 1 - word.confidence for at, word in enumerate(words)]
    pace = [math.log(span_of([word]).duration / (len(bare(word.text)) + 1) + 0.01) for word in words]
    side = side_of(passage.language)
    for at, word in enumerate(words):
        around = range(max(0, at - 6), min(len(words), at + 7))
        found = {
            "bias": 1,
            "doubt": doubts[at],
            "log doubt": math.log(doubts[at] + 0.002) / 3,
            "doubt before": doubts[at - 1] if at else 0,
            "doubt after": sum(doubts[at + 1 : at + 2]),
            "doubt around": 3 * fmean(doubts[near] for near in around),
            "alternatives": sum(other.probability for other in word.alternatives),
            "last": at == len(words) - 1,
            "drawn out": pace[at] - fmean(pace[near] for near in around),
            "slow speech": fmean(pace[near] for near in around) + 2.5,
            "digits": any(map(str.isdigit, word.text)),
            "rare": is_rare(word.text, passage.language),
            "doubt if rare": doubts[at] * is_rare(word.text, passage.language),
            f"function word in {side}": bare(word.text) in word_set(side, "function_words"),
            "pause after": min(1, sum(span_of([each]).start - span_of([word]).end for each in words[at + 1 : at + 2])),
            f"in {side}": True,
            "beside a checked word": not confirmed.isdisjoint((at - 1, at + 1)),
        }
        yield {name: float(value) for name, value in found.items()}


def is_calibrated(engine: str) -> bool:
    return bool(engine == _model()["engine"])


@cache
def _model() -> Any:
    return json.loads(data_path("review", "word-errors.json").read_text(encoding="utf-8"))
