"""Idioms that are meant figuratively, and that the translator would render word for word."""

import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.dialogue.findings import Choice, Finding
from s2s.folders import data_path
from s2s.text.encoder import Encoded

from .idiom_patterns import Match, matches
from .logistic import Features, chance_of, models

# Literal use is commoner in field talk than in the books and newspapers that the model mostly learned from.
_FIELD_LOG_ODDS = {"opaque": 0.0, "either": -1.5, "risky": -1.0}
_CLEARLY = {"opaque": 0.8, "either": 0.95, "risky": math.inf}


def detect(bridge: Bridge) -> Iterator[Finding]:
    if bridge.language != "en":
        return
    for match in matches([word.text for word in bridge.words]):
        if not _is_rendered_whole(match, bridge):
            yield finding_for(match, bridge.once(encoded))


def finding_for(match: Match, reading: Encoded) -> Finding:
    """Ranking drops it if the idiom is likely to be literal."""
    kind = match.idiom.kind
    probability = chance_of(figurative(match, reading) + _FIELD_LOG_ODDS[kind])
    cause = "figurative" if probability > _CLEARLY[kind] and not match.loose else "unclear"
    evidence = {"pattern": match.idiom.pattern, "kind": kind}
    return Finding("idiom", match.span, probability, (Choice(match.paraphrase, match.paraphrase),), cause, evidence)


def _is_rendered_whole(match: Match, bridge: Bridge) -> bool:
    """Whether the translator has learned this wording, and used it here as one phrase."""
    return match.wording in familiar_wordings() and any(
        span.start <= match.span.start and match.span.end <= span.end for span, _ in bridge.translation.derivation
    )


def figurative(match: Match, reading: Encoded) -> float:
    """The log odds that the match is not meant literally."""
    return models("idiom", "en")["figurative"].log_odds(features(match, reading))


def features(match: Match, reading: Encoded) -> Features:
    score = fmean(reading.log_odds("figurative", at) for at in match.span.indexes)
    return {"encoder": score / 3, f"kind {match.idiom.kind}": 1.0, "loose": float(match.loose)}


def familiar_path() -> Path:
    return data_path("detectors", "idiom-familiar-en.json")


@cache
def familiar_wordings() -> frozenset[str]:
    """Those that the translator has learned whole, from its corpus or its lexicon."""
    return frozenset(json.loads(familiar_path().read_text(encoding="utf-8")))
