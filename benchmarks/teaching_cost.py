"""The CPU time of the teaching and review commands, and of the turns after them, at a usual size and ten times it.

The pairs are from the project's own corpus, and each term is two of the lexicon's nouns. Models are loaded beforehand.
"""

import argparse
import csv
import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from records import TURN

from s2s.commands.main import main
from s2s.dialogue.conversation import Conversation
from s2s.learning.lessons import Correction
from s2s.learning.teaching import teach
from s2s.records.store import Records
from s2s.text.lexicon import entries
from s2s.translation.corpus import corpus_rows, held_out_rows

Pairs = Sequence[tuple[str, str]]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def command(*arguments: str) -> float:
    sys.stdin = io.TextIOWrapper(io.BytesIO(b"q\n"))
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        started = time.process_time()
        assert main(list(arguments)) == 0
        return time.process_time() - started


def saved(pairs: Pairs, name: str) -> str:
    path = Path(os.environ["S2S_HOME"], name)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("English", "Arabic"), *pairs])
    return str(path)


def costs(pairs: Pairs, terms: Pairs, said: Sequence[str]) -> Iterator[tuple[str, float]]:
    conversation = Conversation(asks=False)

    def turn() -> float:
        return seconds(conversation.say, "Where is the doctor?", "en")

    def usual_turn() -> float:
        """The first pass fills the caches."""
        return [fmean(seconds(conversation.say, text, "en") for text in said) for _ in range(2)][-1]

    yield "A typed turn, with nothing taught", usual_turn()
    yield "`glossary import`", command("glossary", "import", saved(terms, "terms.csv"))
    yield "`glossary list`", command("glossary", "list")
    yield "The next turn, which takes the terms up", turn()
    yield "`learn`, with tuning", command("learn", path := saved(pairs, "pairs.csv"))
    yield "The next turn, which takes the pairs up", turn()
    yield "A typed turn, with both", usual_turn()
    yield "`learn`, the same file again", command("learn", path)
    yield "One more correction", seconds(teach, [Correction("Wait by the gate.", "انتظر عند البوابة.")], "benchmark")
    yield "The turn after it", turn()
    batch = teach([Correction("Wait by the gate.", "انتظر قرب الباب.")], "benchmark")
    yield "The turn after a correction is replaced", turn()
    command("learn", "--undo", f"b{batch.id}")
    yield "The turn after that is undone", turn()
    command("glossary", "add", terms[0][0], "بديل")
    yield "The turn after a term is replaced", turn()
    yield "`learn --list`", command("learn", "--list")
    yield "`export --format tmx`", command("export", "--format", "tmx")
    records = Records()
    for number, (en, arabic) in enumerate(pairs):
        records.add(str(number // 20), replace(TURN, reply=replace(TURN.reply, source=en, text=arabic)))
    for order in ("doubt", "novelty"):
        yield f"Starting `review --order {order}` on as many kept turns", command("review", "--order", order)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000, help="the usual number of pairs, and of terms")
    size, random = parser.parse_args().size, Random(0)
    sentences = list({row.text["en"]: row.text["ar"] for row in corpus_rows() if row.text["ar"]}.items())
    nouns = [(each.english, each.lemmas["ar"].words[0]) for each in entries() if each.part_of_speech == "noun"]
    twos = (random.sample(nouns, 2) for _ in range(10 * size))
    made_up = [(f"{one[0]} {other[0]}", f"{other[1]} {one[1]}") for one, other in twos]
    field = [row.text["en"] for row in held_out_rows("field-dev")[:30]]
    columns = []
    for count in (size, 10 * size):
        with TemporaryDirectory() as os.environ["S2S_HOME"]:
            columns.append(dict(costs(random.sample(sentences, count), made_up[:count], field)))
    print(f"| Seconds of CPU | {size:,} | {10 * size:,} |\n|---|---|---|")
    for name, usual in columns[0].items():
        print(f"| {name} | {usual:.3f} | {columns[1][name]:.3f} |")
