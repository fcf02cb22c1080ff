"""Idioms that are meant figuratively, and that the translator would render word for word."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import word_vectors
from s2s.dialogue.findings import Choice, Finding
from s2s.folders import data_path
from s2s.text.encoder import Vectors
from s2s.text.knowledge import word_set
from s2s.text.tokens import WordSpan

from .idiom_patterns import Match, matches
from .logistic import Features, models

CONTEXT = 10  # words on each side that the model reads
# Literal use is commoner in field talk than in the books and newspapers that the model mostly learned from.
_FIELD_LOG_ODDS = {"opaque": 0.0, "either": -1.5, "risky": -1.0}
_CLEARLY = {"opaque": 0.8, "either": 0.95, "risky": math.inf}


def detect(bridge: Bridge) -> Iterator[Finding]:
    if bridge.language != "en":
        return
    words = [word.text for word in bridge.words]
    for match in matches(words):
        if _is_rendered_whole(match, bridge):
            continue
        yield finding_for(match, words, bridge.once(word_vectors))


def finding_for(match: Match, words: Sequence[str], vectors: Vectors) -> Finding:
    """Ranking drops it if the idiom is likely to be literal."""
    kind = match.idiom.kind
    probability = figurative(match, words, vectors, _FIELD_LOG_ODDS[kind])
    cause = "figurative" if probability > _CLEARLY[kind] and not match.loose else "unclear"
    evidence = {"pattern": match.idiom.pattern, "kind": kind}
    return Finding("idiom", match.span, probability, (Choice(match.paraphrase, match.paraphrase),), cause, evidence)


def _is_rendered_whole(match: Match, bridge: Bridge) -> bool:
    """Whether the translator has learned this wording, and used it here as one phrase."""
    return match.wording in familiar_wordings() and any(
        span.start <= match.span.start and match.span.end <= span.end for span, _ in bridge.translation.derivation
    )


def figurative(match: Match, words: Sequence[str], vectors: Vectors, log_odds: float = 0.0) -> float:
    """The chance that the match is not meant literally. `log_odds` is added to the model's."""
    model = models("idiom", "en")["figurative"]
    features, vector = described(match, words, vectors)
    return replace(model, bias=model.bias + log_odds + float(vector @ model.vector)).probability(features)


def described(match: Match, words: Sequence[str], vectors: Vectors) -> tuple[Features, Vectors]:
    """What the model reads: named features, and the mean vectors of the idiom and of the words around it."""
    span, pattern = match.span, match.idiom.pattern
    around = [at for at in window(span, len(words)).indexes if at not in span.indexes]
    plain = {at: words[at].lower().strip(".,;:?!") for at in around}
    content = [at for at in around if plain[at].isalpha() and plain[at] not in word_set("en", "function_words")]
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    # Words meant literally have kin nearby: "ice" and "lake".
    kinship = (units[content] @ units[span.start : span.end].T).max(1) if content else np.zeros(1)
    names = [f"kind {match.idiom.kind}", f"idiom {pattern}", f"wording {match.wording}", f"loose {match.loose}"]
    for side, word in (("before", match.before), ("after", match.after)):
        names += [f"{side} {word}", f"{side} {word} {pattern}"]
    features = dict.fromkeys(names, 1.0) | {"nearest kin": 4 * float(kinship.max()), "kin": 4 * float(kinship.mean())}
    context = vectors[around].mean(0) if around else np.zeros_like(vectors[0])
    return features, np.concatenate([vectors[span.start : span.end].mean(0), context])


def window(span: WordSpan, length: int) -> WordSpan:
    return WordSpan(max(span.start - CONTEXT, 0), min(span.end + CONTEXT, length))


def familiar_path() -> Path:
    return data_path("detectors", "idiom-familiar-en.json")


@cache
def familiar_wordings() -> frozenset[str]:
    """Those that the translator has learned whole, from its corpus or its lexicon."""
    return frozenset(json.loads(familiar_path().read_text(encoding="utf-8")))
