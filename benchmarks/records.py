"""Whether kills lose kept turns, and what keeping and exporting cost. The turns are made up; no model is loaded."""

import argparse
import os
import signal
import sqlite3
import statistics
import time
import tracemalloc
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from s2s.audio.clip import Clip, TimeSpan
from s2s.commands.main import main as s2s
from s2s.dialogue.reply import Reply, Reported
from s2s.recognition.hypothesis import Alternative, Word
from s2s.records.store import Records
from s2s.records.turn import Review, Turn

SAID, TRANSLATED = "Take one tablet twice a day with clean water.", "خذ حبة واحدة مرتين في اليوم مع ماء نظيف."
WORDS = tuple(
    Word(word, TimeSpan(at / 3, (at + 1) / 3), 0.9, (Alternative("other", 0.1),))
    for at, word in enumerate(SAID.split())
)
REPLY = Reply("translation", "ar", TRANSLATED, heard=SAID, source=SAID, findings=(Reported("word", "tablet", 0.4),))
SURE = tuple((word, 0.8) for word in TRANSLATED.split())
TURN = Turn(0, 0, datetime.now().astimezone(), 3.0, "en", "ar", "man", "x", False, WORDS, REPLY, SURE, False, Review())
CLIP = Clip(np.random.default_rng(0).normal(0, 0.02, 3 * 16_000).astype(np.float32), 16_000)
TURNS_IN_CONVERSATION = 20


def killed_writer(key: str, delay: float) -> list[int]:
    """The turns that a process had finished when it was killed. It does nothing but store them."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            records = Records()
            while True:
                os.write(writing, b"%d\n" % records.add(key, TURN, CLIP).id)
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading) as told:
        first = told.readline()
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return [int(line) for line in (first, *told)]


def kills(count: int) -> None:
    random, finished, lost, in_mid_write = Random(0), 0, 0, 0
    for number in range(count):
        ids = killed_writer(str(number), random.uniform(0, 0.05))
        with closing(Records()) as records:
            in_mid_write += Path(f"{records.path}-journal").exists()
            kept = records.turns(records.conversations()[-1].id)
            whole = {turn.id for turn in kept if turn.reply == REPLY and records.hypothesis(turn).audio}
        finished, lost = finished + len(ids), lost + len(set(ids) - whole)
    with closing(sqlite3.connect(Records().path)) as connection:
        (check,) = connection.execute("PRAGMA integrity_check").fetchone()
    print(f"{count} kills, {in_mid_write} in mid-write: {lost} of {finished} finished turns lost; integrity {check}")


def keeping() -> None:
    records = Records()
    for name, clip in (("text", None), ("3 s of audio", CLIP)):
        times = []
        for _ in range(50):
            start = time.perf_counter(), time.process_time()
            records.add(name, TURN, clip)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        wall, cpu = (1000 * statistics.median(each) for each in zip(*times, strict=True))
        print(f"keeping a turn with {name}: median {wall:.1f} ms ({cpu:.1f} ms of CPU)")


def exports(size: int) -> None:
    records, output = Records(), Path(os.environ["S2S_HOME"], "exported")
    for number in range(size):
        records.add(str(number // TURNS_IN_CONVERSATION), replace(TURN, started=datetime.now().astimezone()))
    seconds = {}
    for form in ("text", "csv", "jsonl", "html", "srt", "vtt"):
        start = time.process_time()
        assert s2s(["export", "--format", form, "-o", str(output)]) == 0
        seconds[form] = round(time.process_time() - start, 2)
    tracemalloc.start()
    s2s(["export", "--format", "csv", "-o", str(output)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"exporting {size:,} turns, in seconds of CPU: {seconds}; peak allocation for csv {peak / 2**20:.1f} MiB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--turns", type=int, default=2000, help="the usual size: a busy month")
    args = parser.parse_args()
    for measure, *values in ((kills, args.kills), (keeping,), (exports, args.turns), (exports, 10 * args.turns)):
        with TemporaryDirectory() as os.environ["S2S_HOME"]:
            measure(*values)
