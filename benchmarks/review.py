"""Transcript review with a simulated reviewer: effort against quality, and estimated against true remaining error.

    python benchmarks/review.py DATA [--plot FILE]    # on the speakers who are held out
    python benchmarks/review.py DATA --fit            # writes the word-error model, from the other speakers

DATA holds `speech/*/manifest.tsv`, with the columns `file`, `transcript` and `speaker`.
"""

import argparse
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from reviewer import Remembering, Sitting, Take, errors, size, takes, truths
from scoring import with_interval

from s2s.folders import data_path
from s2s.review.estimate import GROUPS
from s2s.review.passage import Passage
from s2s.review.risk import Ranking, errors_removed, features

EFFORTS = (5, 10, 20)  # percent of words
TOLERANCES = (5, 10, 15)
_RANDOM_RUNS = 2


class Point(NamedTuple):
    effort: float
    errors: list[int]
    error: float
    estimate: float
    by_the_paper: float


def doubt(passage: Passage, expected: Sequence[float]) -> list[float]:
    return [1 - word.confidence for word in passage.words]


def at_random(seed: int) -> Ranking:
    return lambda passage, _: [Random(f"{seed} {word.text} {word.time}").random() for word in passage.words]


def ranked_once() -> Ranking:
    """The model's first opinion of each word, whatever is found beside it."""
    first: dict[object, float] = {}

    def ranking(passage: Passage, expected: Sequence[float]) -> list[float]:
        pairs = zip(passage.words, errors_removed(passage, expected), strict=True)
        return [first.setdefault((word.text, word.time), worth) for word, worth in pairs]

    return ranking


def equation_8(passages: Sequence[Passage]) -> float:
    """As published. A group with no checks yet takes the rate of the one before."""
    found, checked, unchecked = np.zeros((3, GROUPS))
    for passage in passages:
        ranks = np.minimum(np.arange(len(passage.checks) + len(passage.words) - len(passage.confirmed)), GROUPS - 1)
        np.add.at(found, ranks[: len(passage.checks)], [check.errors for check in passage.checks])
        np.add.at(checked, ranks[: len(passage.checks)], 1)
        np.add.at(unchecked, ranks[len(passage.checks) :], 1)
    rates = [1.0]
    for wrong, count in zip(found, checked, strict=True):
        rates.append(wrong / count if count else rates[-1])
    return 100 * (unchecked @ rates[1:]) / sum(len(passage.words) for passage in passages)


def curve(chosen: Sequence[Take], ranking: Ranking, recognizer: Remembering, tolerance: float = np.inf) -> list[Point]:
    """A point before each check, until the greatest effort is spent and the estimate is under the tolerance."""
    sitting, points = Sitting(chosen, ranking, recognizer), []
    while True:
        review = sitting.review
        points.append(
            Point(sitting.effort, sitting.errors, sitting.error, review.remaining_error, equation_8(review.passages))
        )
        if (sitting.effort >= EFFORTS[-1] and review.remaining_error < tolerance) or not (next_word := review.next()):
            return points
        sitting.answer(next_word)


def removed(points: Sequence[Point], effort: float) -> np.ndarray:
    """For each clip, the errors removed within this effort, and the errors that it had."""
    last = [point for point in points if point.effort <= effort][-1]
    return np.column_stack([np.subtract(points[0].errors, last.errors), points[0].errors])


def report_rankings(chosen: Sequence[Take], recognizer: Remembering) -> dict[str, list[list[Point]]]:
    overwriting = Remembering(decodes=False)
    curves = {
        "s2s review": [curve(chosen, errors_removed, recognizer)],
        "Likeliest error first": [curve(chosen, lambda _, expected: expected, recognizer)],
        "Ranked only once": [curve(chosen, ranked_once(), recognizer)],
        "Without decoding again": [curve(chosen, errors_removed, overwriting)],
        "Least confident": [curve(chosen, doubt, recognizer)],
        "Least confident, without decoding again": [curve(chosen, doubt, overwriting)],
        "Random": [curve(chosen, at_random(seed), recognizer) for seed in range(_RANDOM_RUNS)],
    }
    print(f"\n| Error removed, % (95% interval) | {' | '.join(f'{each}% of words checked' for each in EFFORTS)} |")
    for name, runs in curves.items():
        rows = (sum(removed(run, effort) for run in runs) for effort in EFFORTS)
        print(
            f"| {name} | {' | '.join(with_interval(each, lambda total: 100 * total[0] / total[1]) for each in rows)} |"
        )
    return curves


def report_estimates(name: str, chosen: Sequence[Take], recognizer: Remembering) -> None:
    points, cells = curve(chosen, errors_removed, recognizer, min(TOLERANCES)), []
    for tolerance in TOLERANCES:
        stop = next(point for point in points if point.estimate < tolerance)
        cells.append(f"{stop.estimate:.1f} / {stop.error:.1f} / {stop.effort:.0f}")
    gaps = np.abs([(point.estimate - point.error, point.by_the_paper - point.error) for point in points[1:]]).mean(0)
    share = np.divide(*removed(points, 10).sum(0))
    counts = f"{len(chosen)} | {sum(size(take.said) for take in chosen)} | {points[0].error:.1f} | {100 * share:.0f}"
    print(f"| {name} | {counts} | {' | '.join(cells)} | {gaps[0]:.1f} | {gaps[1]:.1f} |")


def plot(curves: dict[str, list[list[Point]]], path: Path) -> None:
    from matplotlib import rcParams
    from matplotlib.figure import Figure

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "review"})
    figure, efforts = Figure(figsize=(7, 4), layout="constrained"), np.linspace(0, EFFORTS[-1], 41)
    axes = figure.subplots()
    for name in ("s2s review", "Least confident, without decoding again", "Random"):
        runs = [np.interp(efforts, [p.effort for p in run], [p.error for p in run]) for run in curves[name]]
        axes.plot(efforts, np.mean(runs, axis=0), label=name)
    own = curves["s2s review"][0]
    estimates = np.interp(efforts, [p.effort for p in own], [p.estimate for p in own])
    axes.plot(efforts, estimates, "C0:", label="s2s review's own estimate")
    axes.set(xlabel="Words checked, %", ylabel="Word error, %", xlim=(0, EFFORTS[-1]), ylim=(0, None))
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def examples(chosen: Sequence[Take], recognizer: Remembering) -> Iterator[tuple[Take, dict[str, float], int]]:
    """Each unchecked word with its errors, at the start and after each answer in a review by confidence alone."""
    sitting = Sitting(chosen, doubt, recognizer)
    states = list(zip(chosen, sitting.review.passages, strict=True))
    while sitting.effort < EFFORTS[-1] and (next_word := sitting.review.next()):
        states.append((sitting.takes[next_word.turn.id], sitting.answer(next_word)))
    for take, passage in states:
        said = truths(passage.text, take.said)
        for at, found in enumerate(features(passage)):
            if at not in passage.confirmed:
                yield take, found, errors(passage.words[at].text, said[at])


def fit(chosen: Sequence[Take], recognizer: Remembering) -> None:
    from sklearn.linear_model import LogisticRegression

    _, found, counts = zip(*examples(chosen, recognizer), strict=True)
    wrong = np.array(counts) > 0
    names = list(dict.fromkeys(name for each in found for name in each))
    rows = [[each.get(name, 0) for name in names] for each in found]
    model = LogisticRegression(C=0.3, max_iter=1000).fit(rows, wrong)
    weights = dict(zip(names, model.coef_[0].round(4).tolist(), strict=True))
    weights["bias"] = round(weights["bias"] + model.intercept_[0], 4)
    errors_per_word = round(sum(counts) / wrong.sum(), 4)
    stored = {"engine": chosen[0].heard.engine, "errors_per_wrong_word": errors_per_word, "weights": weights}
    data_path("review", "word-errors.json").write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


def report(chosen: Sequence[Take], recognizer: Remembering, picture: Path | None) -> None:
    english = [take for take in chosen if take.heard.language == "en"]
    stops = " | ".join(f"Tolerance {each}: estimated / true / effort" for each in TOLERANCES)
    print(f"| Set | Clips | Words | Error | Removed by 10% | {stops} | Mean gap | Equation 8's |")
    report_estimates("all English", english, recognizer)
    for name in dict.fromkeys(take.set for take in chosen):
        report_estimates(name, [take for take in chosen if take.set == name], recognizer)
    curves = report_rankings(english, recognizer)
    print(f"\nDecoding again after a correction: {np.mean(recognizer.seconds):.2f} s of CPU")
    if picture:
        plot(curves, picture)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    args = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["S2S_HOME"] = home
        if not (chosen := list(takes(args.data, held_out=not args.fit))):
            parser.error(f"no clips in {args.data}/speech/*/manifest.tsv")
        if args.fit:
            fit(chosen, Remembering())
        else:
            report(chosen, Remembering(), args.plot)


if __name__ == "__main__":
    main()
