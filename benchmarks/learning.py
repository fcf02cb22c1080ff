"""What a reviewer's effort buys in translation, with a simulated reviewer on TICO-19.

python benchmarks/learning.py DATA          also draws docs/learning.svg
python benchmarks/learning.py DATA --dev    other documents and the field development set: the only ones to tune on
"""

import argparse
import os
import random
import re
import tempfile
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from sacrebleu.metrics import BLEU
from scoring import chrf_rows

from s2s.evaluation.intervals import interval
from s2s.learning.lessons import Correction
from s2s.learning.selection import least_confident, most_infrequent
from s2s.learning.teaching import improve, teach
from s2s.learning.translator import LearningTranslator
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.scanning import unmarked
from s2s.training.mert import chrf
from s2s.translation.constraints import MustContain
from s2s.translation.corpus import Row, held_out_rows, read_rows
from s2s.translation.loading import built_in_translator
from s2s.translation.result import Translation

DIRECTIONS = (("en", "ar"), ("ar", "en"))
# The file has no document numbers. These rows begin a document, and each run of documents goes whole to one part.
STARTS = (0, 141, 461, 790, 854, 1052, 1079, 1617, 1858, 1991, 2051, 2166, 2409, 2714, 3070)
PARTS = "none taught test dev taught dev taught test dev taught test taught dev test"
SHARES = (0, 0.1, 0.2, 0.3, 0.5)
_BLEU = BLEU(tokenize="none")


def part(rows: Sequence[Row], name: str, size: int) -> list[Row]:
    runs = (run for run, use in zip(pairwise(STARTS), PARTS.split(), strict=True) if use == name)
    return random.Random(0).sample([row for start, end in runs for row in rows[start:end]], size)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", unmarked(text).lower())


def counted(outputs: Sequence[str], rows: Sequence[Row], to: str) -> np.ndarray:
    """BLEU's counts for each sentence, without case, vowel marks or punctuation."""
    plain = [[" ".join(words_of(text)) for text in side] for side in (outputs, [row.text[to] for row in rows])]
    return np.array(_BLEU._extract_corpus_statistics(plain[0], [plain[1]]))


def bleu(counts: np.ndarray) -> float:
    return float(_BLEU._compute_score_from_stats(counts.tolist()).score)


def change(before: np.ndarray, after: np.ndarray, score=bleu) -> str:
    def gain(total: np.ndarray) -> float:
        return score(total[before.shape[1] :]) - score(total[: before.shape[1]])

    both = np.hstack([before, after])
    low, high = interval(both, gain)
    return (
        f"{score(before.sum(0)):.1f} to {score(after.sum(0)):.1f}: {gain(both.sum(0)):+.1f} ({low:+.1f} to {high:+.1f})"
    )


@cache
def translator() -> LearningTranslator:
    built_in = built_in_translator()
    return LearningTranslator(built_in.tables, built_in.weights, built_in.editor)


def translated(rows: Sequence[Row], source: str, to: str, given: Sequence[Sequence] = ()) -> list[Translation]:
    return [
        translator().translate(Hypothesis.typed(row.text[source], source), to, own, row.listener or "man")
        for row, own in zip(rows, given or [()] * len(rows), strict=True)
    ]


def texts(translations: Sequence[Translation]) -> list[str]:
    return [each.text for each in translations]


def giving_words(rows: Sequence[Row], drafts: Sequence[str], source: str, to: str, in_order: bool) -> str:
    """The reviewer gives a random fifth of the reference. The baseline adds those that the draft lacks at its end."""
    chance, given = random.Random(0), []
    for words in (words_of(row.text[to]) for row in rows):
        given.append([words[at] for at in sorted(chance.sample(range(len(words)), round(len(words) / 5)))])
    inserted = [
        " ".join([draft, *(word for word in words if word not in words_of(draft))])
        for draft, words in zip(drafts, given, strict=True)
    ]
    decoded = translated(rows, source, to, [[MustContain(word, in_order) for word in words] for words in given])
    return change(counted(inserted, rows, to), counted(texts(decoded), rows, to))


def checking(rows: Sequence[Row], drafts: Sequence[Translation], source: str, to: str) -> dict[str, np.ndarray]:
    """For each way of choosing, at each of SHARES: BLEU with those sentences put right, and their share of words."""
    wrong, right = counted(texts(drafts), rows, to), counted([row.text[to] for row in rows], rows, to)
    sentences = [Hypothesis.typed(row.text[source], source) for row in rows]

    def curve(order: Sequence[int]) -> np.ndarray:
        chosen = (list(order[: round(share * len(rows))]) for share in SHARES)
        return np.array(
            [(bleu(wrong.sum(0) + (right - wrong)[at].sum(0)), right[at, 1].sum() / right[:, 1].sum()) for at in chosen]
        )

    return {
        "least confident": curve(least_confident(drafts)),
        "infrequent n-grams": curve(list(most_infrequent(sentences, to, translator().tables))),
        "random": np.mean([curve(np.random.default_rng(seed).permutation(len(rows))) for seed in range(100)], axis=0),
    }


def gain_of(curves: dict[str, np.ndarray], name: str) -> str:
    gains = {each: curve[SHARES.index(0.2), 0] - curve[0, 0] for each, curve in curves.items()}
    return (
        f"{gains[name]:+.1f}, {gains[name] / gains['random']:.2f} times random; {curves[name][2, 1]:.0%} of the words"
    )


def draw(curves: dict[str, dict[str, np.ndarray]], learned: dict[str, dict[int, float]], path: Path) -> None:
    plt.rcParams |= {"svg.hashsalt": "s2s", "svg.fonttype": "none", "font.size": 9}
    figure, axes = plt.subplots(1, 3, figsize=(10, 3), layout="constrained")
    for plot, (title, ways) in zip(axes, curves.items(), strict=False):
        for name, curve in ways.items():
            plot.plot(100 * np.array(SHARES), curve[:, 0], marker="o", label=name)
        plot.set(title=f"Checking, {title}", xlabel="Sentences checked, %", ylabel="BLEU of all sentences")
    for title, scores in learned.items():
        axes[2].plot(list(scores), list(scores.values()), marker="o", label=title)
    axes[2].set(title="Learning", xlabel="Post-edits of other documents", ylabel="BLEU of new sentences")
    axes[0].legend()
    axes[2].legend()
    figure.savefig(path, metadata={"Date": None})


def corrections(rows: Sequence[Row]) -> list[Correction]:
    return [Correction(row.text["en"], row.text["ar"]) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--sample", type=int, default=160, help="new TICO-19 sentences; half are used for given words")
    parser.add_argument("--field", type=int, default=300, help="field sentences")
    args = parser.parse_args()
    name, tico = "dev" if args.dev else "test", read_rows(args.data / "parallel" / "tico19.tsv")
    new, taught = part(tico, name, args.sample), part(tico, "taught", 500)
    field = random.Random(0).sample(held_out_rows(f"field-{name}"), args.field)

    def report(label: str, cell) -> None:
        print(f"| {label} | {' | '.join(cell(source, to) for source, to in DIRECTIONS)} |", flush=True)

    def on_field(source: str, to: str) -> np.ndarray:
        return chrf_rows(texts(translated(field, source, to)), [row.text[to] for row in field])

    with tempfile.TemporaryDirectory() as home:
        os.environ["S2S_HOME"] = home
        print("| | en to ar | ar to en |\n|---|---|---|")
        drafts = {to: translated(new, source, to) for source, to in DIRECTIONS}
        half = args.sample // 2
        for way, in_order in (("as a bag", False), ("in order", True)):
            report(
                f"BLEU with 20% of the words given {way}: inserted, then decoded",
                lambda source, to, in_order=in_order: giving_words(
                    new[:half], texts(drafts[to][:half]), source, to, in_order
                ),
            )
        curves = {f"{source} to {to}": checking(new, drafts[to], source, to) for source, to in DIRECTIONS}
        for way in ("least confident", "infrequent n-grams"):
            report(
                f"BLEU gained by checking 20%: {way}",
                lambda source, to, way=way: gain_of(curves[f"{source} to {to}"], way),
            )

        before = {to: on_field(source, to) for source, to in DIRECTIONS}
        counts = {to: {0: counted(texts(drafts[to]), new, to)} for _, to in DIRECTIONS}
        for start, end in pairwise((0, 100, 500)):
            improve(teach(corrections(taught[start:end]), "benchmark"))
            for source, to in DIRECTIONS:
                counts[to][end] = counted(texts(translated(new, source, to)), new, to)
        report("BLEU of new sentences, after 500 post-edits", lambda _, to: change(counts[to][0], counts[to][500]))
        report(f"chrF++ on field {name} then", lambda source, to: change(before[to], on_field(source, to), chrf))
        if not args.dev:
            learned = {
                f"{source} to {to}": {size: bleu(each.sum(0)) for size, each in counts[to].items()}
                for source, to in DIRECTIONS
            }
            draw(curves, learned, Path(__file__).parents[1] / "docs" / "learning.svg")


if __name__ == "__main__":
    main()
