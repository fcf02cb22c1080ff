"""Translation quality, for each engine and for the default.

python benchmarks/translation.py DATA
python benchmarks/translation.py DATA --dev    the development sets, which are the only ones to tune on
"""

import argparse
import hashlib
import random
import time
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from scoring import chrf_score, share

from s2s.evaluation.renderings import keeps
from s2s.folders import data_path
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.corpus import Row, held_out_rows, read_rows
from s2s.translation.loading import built_in_translator
from s2s.translation.tables import digest
from s2s.translation.translator import Translator

ENGINES = ("phrase", "neural", "default")
DIRECTIONS = (("en", "ar"), ("ar", "en"), ("en", "acm"), ("acm", "en"))


def outputs(translator: Translator, rows: Sequence[Row], source: str, to: str) -> list[str]:
    return [
        translator.translate(Hypothesis.typed(row.text[source], source), to, (), row.listener or "man").text
        for row in rows
    ]


def chosen_sets(data: Path, dev: bool, sample: int) -> Iterator[tuple[str, list[Row]]]:
    part = "dev" if dev else "test"
    yield f"Field {part}", held_out_rows(f"field-{part}")
    yield f"Tatoeba {part}", read_rows(data / "parallel" / f"tatoeba-{part}.tsv")
    yield f"Facts kept, {part}, %", held_out_rows(f"meaning-{part}")
    for name, file in (
        () if dev else (("FLORES", "flores-standard-test"), ("FLORES", "flores-iraqi-test"), ("TICO-19", "tico19"))
    ):
        rows = read_rows(data / "parallel" / f"{file}.tsv")
        yield name, random.Random(0).sample(rows, min(sample, len(rows)))


def judged(translator: Translator) -> Iterator[str]:
    """Verdicts belong to the outputs that the judge read, so one that has changed since counts as a failure."""
    rows = read_rows(data_path("testsets", "judged", "verdicts.tsv"))
    for source, to in DIRECTIONS:
        own = [row for row in rows if (row.text["from"], row.text["to"]) == (source, to)]
        now = [
            translator.translate(Hypothesis.typed(row.text["source"], source), to, (), row.listener or "man").text
            for row in own
        ]
        same = [output == row.text["output"] for output, row in zip(now, own, strict=True)]
        arrived = [is_same and row.text["verdict"] == "whole" for is_same, row in zip(same, own, strict=True)]
        result = f"{share(arrived)}; {same.count(False)} changed since judging"
        yield f"| Whole meaning, model-judged, % | {source} to {to} | {len(own)} | | | {result} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument(
        "--sample", type=int, default=200, help="sentences of FLORES and of TICO-19, drawn with a fixed seed"
    )
    args = parser.parse_args()
    translators = [built_in_translator(engine) for engine in ENGINES]
    seconds, sentences = [0.0] * len(ENGINES), 0
    print(f"| Set | Direction | Sentences | {' | '.join(ENGINES)} |\n{'|---' * (3 + len(ENGINES))}|")
    for name, rows in chosen_sets(args.data, args.dev, args.sample):
        for source, to in (pair for pair in DIRECTIONS if set(pair) <= set(rows[0].text)):
            cells = []
            for at, translator in enumerate(translators):
                started = time.perf_counter()
                found = outputs(translator, rows, source, to)
                seconds[at] += (time.perf_counter() - started) * name.startswith("Field")
                if "keep_en" in rows[0].text:
                    cells.append(
                        share(
                            [
                                keeps(text, row.text[f"keep_{side_of(to)}"])
                                for text, row in zip(found, rows, strict=True)
                            ]
                        )
                    )
                else:
                    cells.append(chrf_score(found, [row.text[to] for row in rows]))
            sentences += len(rows) * name.startswith("Field")
            print(f"| {name} | {source} to {to} | {len(rows)} | {' | '.join(cells)} |", flush=True)
    times = " | ".join(f"{1000 * total / sentences:.0f}" for total in seconds)
    print(f"| Field, ms a sentence | all | {sentences} | {times} |")
    print(*(() if args.dev else judged(translators[-1])), sep="\n")
    trained = b"".join(path.read_bytes() for path in sorted(data_path("translation").rglob("*.*")))
    print(f"\nchrF++|case:no|vowels:no|punctuation:no|sacrebleu:{version('sacrebleu')}|interval:95%,1000,seed0", end="")
    print(f"|s2s:{version('s2s')}|tables:{digest()}|weights:{hashlib.sha256(trained).hexdigest()[:12]}")


if __name__ == "__main__":
    main()
