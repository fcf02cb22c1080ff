"""The phrase decoder's score on the development set as the corpus grows, drawn as a chart.

python benchmarks/corpus_size.py docs/corpus-size.svg
"""

import argparse
import random
from pathlib import Path

from matplotlib import pyplot
from scoring import chrf_rows
from translation import DIRECTIONS, outputs

from s2s.training.mert import chrf
from s2s.translation.corpus import corpus_rows, held_out_rows
from s2s.translation.loading import read_weights
from s2s.translation.tables import train_tables
from s2s.translation.translator import Translator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("chart", type=Path)
    chart = parser.parse_args().chart
    rows, dev = corpus_rows(), held_out_rows("field-dev")
    random.Random(0).shuffle(rows)
    sizes = [len(rows) >> halvings for halvings in (4, 3, 2, 1, 0)]
    scores = []
    for size in sizes:
        translator = Translator(train_tables(rows[:size])[0], read_weights(), None)
        found = [(outputs(translator, dev, source, to), [row.text[to] for row in dev]) for source, to in DIRECTIONS]
        scores.append([chrf(chrf_rows(*pair).sum(0)) for pair in found])
        print(size, *(f"{score:.1f}" for score in scores[-1]), flush=True)
    pyplot.rcParams["svg.fonttype"] = "none"
    axes = pyplot.figure(figsize=(6, 3.6), layout="constrained").add_subplot(
        xscale="log", xlabel="corpus rows", ylabel="chrF++"
    )
    axes.plot(sizes, scores, marker="o", label=[f"{source} to {to}" for source, to in DIRECTIONS])
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.legend()
    pyplot.savefig(chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
