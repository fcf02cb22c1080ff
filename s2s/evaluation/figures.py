"""A run's figures, as `--json` prints them. A share of nothing is null."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from s2s.errors import InputError
from s2s.evaluation.exchanges import Exchange
from s2s.evaluation.intervals import interval
from s2s.evaluation.items import ERRORS
from s2s.evaluation.runs import Run
from s2s.text.knowledge import knowledge

Figures = dict[str, Any]

GROUPS = (*ERRORS, "several", "all", "ordinary")
STAGES = ("initial", "final")

_MEASURES: dict[str, Callable[[Exchange], float]] = {
    "initial": lambda exchange: exchange.verdict.initial,
    "final": lambda exchange: exchange.verdict.final,
    "change": lambda exchange: exchange.verdict.final - exchange.verdict.initial,
    "questions": lambda exchange: exchange.questions,
    "asked": lambda exchange: exchange.questions > 0,
    "withheld": lambda exchange: not exchange.translation,
    "wrong_unflagged": lambda exchange: exchange.is_wrong_unflagged,
}


def figures(run: Run, other: Run | None = None) -> Figures:
    main = run.under()
    english, arabic = _english(main), [exchange for exchange in main if exchange.item.language != "en"]
    result: Figures = {group: _summary(_in_group(english, group)) for group in GROUPS}
    result["ordinary"]["false_alarms"] = result["ordinary"]["asked"]
    result["arabic"] = _summary(arabic) | {group: _summary(_in_group(arabic, group)) for group in ("all", "ordinary")}
    result["english"] = _summary(english)
    result["speech"] = {
        name: sorted({turn.source for exchange in exchanges for turn in exchange.turns})
        for name, exchanges in (("english", english), ("arabic", arabic))
    }
    conditions = dict.fromkeys(exchange.condition for exchange in run.exchanges)
    if len(conditions) > 1:
        result["conditions"] = {condition: _condition(run.under(condition), main) for condition in conditions}
    if run.judgements:
        result["judge"] = {stage: _agreement(run, stage) for stage in STAGES}
    if other:
        result["against"] = _against(english, other)
    return result | {"paper": knowledge(".", "evaluation")["paper"], "signature": run.signature}


def _english(exchanges: Sequence[Exchange]) -> list[Exchange]:
    return [exchange for exchange in exchanges if exchange.item.language == "en"]


def _in_group(exchanges: Sequence[Exchange], group: str) -> list[Exchange]:
    return [each for each in exchanges if (each.item.errors if group == "all" else each.item.group == group)]


def _summary(exchanges: Sequence[Exchange]) -> Figures:
    rows = {name: [(measure(exchange), 1) for exchange in exchanges] for name, measure in _MEASURES.items()}
    verdicts = [exchange.verdict for exchange in exchanges if exchange.item.errors]
    rows["correct"] = [(verdict.correct, 1) for verdict in verdicts]
    rows["recoverable"] = [(verdict.recoverable, 1) for verdict in verdicts]
    rows["found_when_wrong"] = [(verdict.recoverable, 1) for verdict in verdicts if not verdict.initial]
    rows["good_splices"] = [(each.good_splice, 1) for each in verdicts if each.good_splice is not None]
    rows["word_error"] = [exchange.word_errors for exchange in exchanges if exchange.word_errors]
    seconds = [turn.seconds for exchange in exchanges for turn in exchange.turns]
    times = {name: round(float(np.percentile(seconds, at)), 3) for name, at in (("median", 50), ("p95", 95)) if seconds}
    return {"count": len(exchanges), **_ratios(rows), "seconds_per_turn": times or None}


def _ratios(rows: dict[str, list[tuple[float, int]]]) -> Figures:
    """Each measure is a sum over a sum, with a pair for each utterance."""

    def ratio(total: np.ndarray) -> float:
        return float(total[0] / max(total[1], 1))

    arrays = {name: np.array(pairs, float) for name, pairs in rows.items() if pairs}
    intervals = {name: [round(end, 4) for end in interval(pairs, ratio)] for name, pairs in arrays.items()}
    values = {name: round(ratio(pairs.sum(0)), 4) for name, pairs in arrays.items()}
    return dict.fromkeys(rows) | values | {"intervals": intervals}


def _condition(exchanges: Sequence[Exchange], main: Sequence[Exchange]) -> Figures:
    english = _english(exchanges)
    summaries = {group: _summary(_in_group(english, group)) for group in ("all", "ordinary")}
    return summaries | {"english": _summary(english), "paired": _paired(_in_group(english, "all"), main)}


def _against(english: Sequence[Exchange], other: Run) -> Figures:
    groups = {group: _paired(_in_group(english, group), other.under()) for group in GROUPS}
    if not any(group["count"] for group in groups.values()):
        raise InputError(f"The run in {other.folder} has no English utterance in common with this one.")
    return groups | {"signature": other.signature}


def _paired(exchanges: Sequence[Exchange], others: Sequence[Exchange]) -> Figures:
    """Final transfer on the utterances that both have, and this side's lead."""
    theirs = {(each.item.key, each.item.utterance): each.verdict.final for each in others}
    keyed = {(each.item.key, each.item.utterance): each.verdict.final for each in exchanges}
    pairs = {key[0]: (final, theirs[key]) for key, final in keyed.items() if key in theirs}
    rows: dict[str, list[tuple[float, int]]] = {
        "final": [(ours, 1) for ours, _ in pairs.values()],
        "other": [(other, 1) for _, other in pairs.values()],
        "difference": [(ours - other, 1) for ours, other in pairs.values()],
    }
    gained = [key for key, (ours, other) in pairs.items() if ours > other]
    lost = [key for key, (ours, other) in pairs.items() if ours < other]
    return {"count": len(pairs), **_ratios(rows), "gained": gained, "lost": lost}


def _agreement(run: Run, stage: str) -> Figures:
    pairs = [
        (run.judgements[each.item.key, stage], getattr(each.verdict, stage))
        for each in run.under()
        if (each.item.key, stage) in run.judgements
    ]
    shares = _ratios(
        {
            "judge": [(person, 1) for person, _ in pairs],
            "automatic": [(automatic, 1) for _, automatic in pairs],
            "agreement": [(person == automatic, 1) for person, automatic in pairs],
        }
    )
    one, other = shares["judge"], shares["automatic"]
    chance = one * other + (1 - one) * (1 - other) if pairs else 1
    kappa = round((shares["agreement"] - chance) / (1 - chance), 3) if chance < 1 else None
    return {"count": len(pairs), **shares, "kappa": kappa}
