"""Our recognizer against stock faster-whisper, on the same clips in one run.

    python benchmarks/recognition.py DATA [--limit N] [--save FILE]

DATA holds a folder for each set, named for its language (`en_...`, `ar_...`). Each has its clips and a `manifest.tsv`
with the columns `file` and `transcript`.
"""

import argparse
import csv
import json
import platform
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import jiwer
import numpy as np
from faster_whisper import WhisperModel
from rich.progress import track

from s2s.audio.clip import RECOGNITION_RATE, Clip
from s2s.audio.files import read_clip
from s2s.catalogue.cores import usable_cores
from s2s.catalogue.store import Store
from s2s.notices import console
from s2s.recognition.engine import open_recognizer
from s2s.recognition.hypothesis import Hypothesis

MODEL = "whisper-small"
RESAMPLES = 2000
ARABIC_VARIANTS = str.maketrans("ىةٱ", "يها", "ـ")


@dataclass(frozen=True)
class Item:
    path: Path
    language: str
    transcript: str


@dataclass(frozen=True)
class Result:
    item: Item
    ours: Hypothesis
    stock: str
    our_seconds: float
    stock_seconds: float


class Rivals:
    """Both read the same int8 conversion of the weights, so the only difference is how they use it."""

    def __init__(self) -> None:
        store = Store()
        entry = store.fetch(MODEL)
        self._ours = open_recognizer(entry, store.folder(entry))
        self._stock = WhisperModel(str(store.folder(entry)), "cpu", compute_type="int8", cpu_threads=usable_cores())

    def race(self, item: Item, *, ours_first: bool) -> Result:
        clip = read_clip(item.path, 600).at_rate(RECOGNITION_RATE)
        if ours_first:
            ours, stock = self._run_ours(clip, item.language), self._run_stock(clip, item.language)
        else:
            stock, ours = self._run_stock(clip, item.language), self._run_ours(clip, item.language)
        return Result(item, ours[0], stock[0], ours[1], stock[1])

    def _run_ours(self, clip: Clip, language: str) -> tuple[Hypothesis, float]:
        start = time.perf_counter()
        return self._ours.recognize(clip, language), time.perf_counter() - start

    def _run_stock(self, clip: Clip, language: str) -> tuple[str, float]:
        start = time.perf_counter()
        segments, _ = self._stock.transcribe(clip.samples, language=language)
        return " ".join(segment.text for segment in segments), time.perf_counter() - start


def items(data: Path, limit: int | None) -> Iterator[Item]:
    for manifest in sorted(data.glob("*/manifest.tsv")):
        with manifest.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row in rows[:limit]:
            yield Item(manifest.parent / row["file"], manifest.parent.name.split("_")[0], row["transcript"])


def normalised(text: str) -> str:
    """Without case, punctuation, accents, vowel marks or Arabic's variant letters. Digits stay digits."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", letters).translate(ARABIC_VARIANTS)))


def errors(item: Item, heard: str) -> tuple[int, int]:
    """Mistakes, and the length of the transcript: in words for English, in characters for Arabic."""
    compare = jiwer.process_words if item.language == "en" else jiwer.process_characters
    counts = compare(normalised(item.transcript), normalised(heard))
    wrong = counts.substitutions + counts.deletions
    return wrong + counts.insertions, wrong + counts.hits


def table_row(name: str, results: Sequence[Result]) -> str:
    ours, lengths = np.array([errors(each.item, each.ours.text) for each in results]).T
    stock = np.array([errors(each.item, each.stock)[0] for each in results])
    draws = np.random.default_rng(0).integers(len(results), size=(RESAMPLES, len(results)))
    low, high = np.percentile(100 * (ours - stock)[draws].sum(axis=1) / lengths[draws].sum(axis=1), [2.5, 97.5])
    our_time, stock_time = np.mean([(each.our_seconds, each.stock_seconds) for each in results], axis=0)
    return (
        f"| {name} | {len(results)} | {100 * ours.sum() / lengths.sum():.1f} | {100 * stock.sum() / lengths.sum():.1f} "
        f"| {low:+.1f} to {high:+.1f} | {our_time:.2f} | {stock_time:.2f} | {stock_time / our_time:.2f} |"
    )


def report(results: Sequence[Result]) -> None:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("faster-whisper", "ctranslate2"))
    print(f"{MODEL} int8, {usable_cores()} cores, {platform.machine()}, {libraries}")
    print("Error is % of words in English and of characters in Arabic. Time is mean seconds a clip.\n")
    print("| Set | Clips | Our error | Stock error | Difference, 95% interval | Our time | Stock time | Speed-up |")
    print("|---" * 8 + "|")
    for name in sorted({each.item.path.parent.name for each in results}):
        print(table_row(name, [each for each in results if each.item.path.parent.name == name]))
    if english := [each for each in results if each.item.language == "en"]:
        print(table_row("all English", english))
    speed_up = sum(each.stock_seconds for each in results) / sum(each.our_seconds for each in results)
    print(f"\nSpeed-up over all clips: {speed_up:.2f}")


def json_line(result: Result) -> str:
    item = result.item
    record = {"file": f"{item.path.parent.name}/{item.path.name}", "language": item.language}
    texts = {"transcript": item.transcript, "text": result.ours.text, "stock": result.stock.strip()}
    seconds = {"seconds": result.our_seconds, "stock_seconds": result.stock_seconds}
    words = {"words": [asdict(word) for word in result.ours.words]}
    return json.dumps({**record, **texts, **seconds, **words}, ensure_ascii=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--limit", type=int, help="clips from each set")
    parser.add_argument("--save", type=Path, help="write our hypotheses and stock's text here, as JSON lines")
    args = parser.parse_args()
    if not (chosen := list(items(args.data, args.limit))):
        parser.error(f"no clips in {args.data}/*/manifest.tsv")
    rivals = Rivals()
    rivals.race(chosen[0], ours_first=True)  # warms both
    if args.save:
        args.save.write_text("")
    results = []
    for number, item in enumerate(track(chosen, "Recognizing", console=console, auto_refresh=False)):
        results.append(rivals.race(item, ours_first=number % 2 == 0))
        if args.save:
            with args.save.open("a", encoding="utf-8") as file:
                print(json_line(results[-1]), file=file)
    report(results)


if __name__ == "__main__":
    main()
