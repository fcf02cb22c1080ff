"""s2s against stock faster-whisper's recognition alone, side by side. Run it on an idle machine."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import TypeVar

import numpy as np
import peer as peer_module
from peer import Peer, peer_folder
from scoring import with_interval
from speech_sets import Item, errors, held_out_items
from talker import S2S, Talker

from s2s import Clip, Conversation, write_clip
from s2s.audio.clip import RECOGNITION_RATE, TimeSpan
from s2s.audio.files import read_clip
from s2s.audio.splice import joined
from s2s.catalogue.cores import usable_cores
from s2s.dialogue.speech import spoken_pieces
from s2s.recognition.pauses import speech_stretches
from s2s.synthesis.voice import voice_named
from s2s.terminal.early import EarlyRecognition

T = TypeVar("T")
RELEASE = 0.4  # seconds from the last word until the key is let go
TICK = 0.05  # seconds
ANSWERS = (("I work with Brzezinski.", "Yes."), ("Where is the tank?", "Option two."))


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    start = perf_counter()
    return work(*arguments), perf_counter() - start


def seconds_of(*command: object) -> float:
    return timed(lambda: subprocess.run(list(map(str, command)), check=True, capture_output=True))[1]


def row(what: str, ours: float, theirs: float, target: float) -> None:
    print(f"| {what} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f} | {target:g} |", flush=True)


def whole_turns(items: Sequence[Item], talker: Talker, peer: Peer) -> tuple[np.ndarray, list[str]]:
    """The peer's time for each clip, and the lines on accuracy."""
    times, mistakes = [], []
    for item in items:
        talker.send({"command": "new"})
        reply, ours = talker.send({"from": item.language, "audio": item.path})
        text, theirs = timed(peer.heard, item.path, item.language)
        times.append((ours, theirs))
        mistakes.append((*errors(item, reply["heard"]), errors(item, text)[0]))
    notes = []
    for language, name, unit in (("en", "English", "word"), ("ar", "Arabic", "character")):
        chosen = np.array([item.language == language for item in items])
        for percent, target in ((50, 3), (95, 2)):
            what = f"Whole turn from {name}, {percent}th percentile of {chosen.sum()}"
            row(what, *np.percentile(np.array(times)[chosen], percent, axis=0), target)
        own = np.array(mistakes)[chosen]
        (ours, length, theirs), gap = own.sum(0), with_interval(own, lambda sums: 100 * (sums[0] - sums[2]) / sums[1])
        notes.append(f"{name} {unit} error: {ours / length:.1%} against {theirs / length:.1%}; difference {gap}")
    return np.array(times)[:, 1], notes


def short_answers(talker: Talker, peer: Peer, folder: Path) -> None:
    times = []
    for sentence, answer in ANSWERS * 5:
        write_clip(path := folder / "answer.wav", joined([voice_named("en_US-john-medium").speak(answer)], 16_000))
        talker.send({"command": "new"})
        assert talker.send({"from": "en", "text": sentence})[0]["kind"] == "question"
        times.append((talker.send({"from": "en", "audio": path})[1], timed(peer.heard, path, "en")[1]))
    row("A short answer (synthetic), to the finished translation, median", *np.median(times, 0), 8)


def first_sound(conversation: Conversation, item: Item, pool: ThreadPoolExecutor) -> float:
    """The clip is fed as a microphone would feed it, in real time for its last second."""
    clip = read_clip(item.path, 120)
    end = speech_stretches(clip)[-1].end + RELEASE
    clip = joined([clip, Clip.silence(RELEASE, clip.rate)], clip.rate).cut(TimeSpan(0, end))
    conversation.new()
    early, start = EarlyRecognition(conversation, item.language, pool.submit), perf_counter() - max(end - 1, 0)
    while (now := perf_counter() - start) < end:
        early.follow(clip.cut(TimeSpan(0, now)))
        sleep(max(0, min(TICK, end - (perf_counter() - start))))
    next(spoken_pieces(conversation.take(early.hypothesis(clip)).lines[0]))
    return perf_counter() - start - end


def stages(conversation: Conversation, items: Sequence[Item]) -> str:
    times = []
    for item in items:
        conversation.new()
        heard, hearing = timed(conversation.recognize, read_clip(item.path, 120), item.language)
        reply, thinking = timed(conversation.take, heard)
        times.append((hearing, thinking, timed(reply.sound)[1]))
    names, means = ("recognition", "translation, detectors and ranking", "voice"), np.mean(times, 0)
    return "; ".join(
        f"{name} {1000 * mean:.0f} ms ({mean / means.sum():.0%})" for name, mean in zip(names, means, strict=True)
    )


def in_bulk(english: Sequence[Item], peer: Peer, folder: Path) -> None:
    paths, translate = [item.path for item in english[:100]], (*S2S, "translate", "--from", "en")
    theirs = sum(timed(peer.heard_fastest, path, "en")[1] for path in paths)
    row(f"`translate`, {len(paths)} clips, with its launch", seconds_of(*translate, *paths), theirs, 2)
    clips = [read_clip(item.path, 120) for item in islice(cycle(english), 200)]
    write_clip(path := folder / "long.wav", joined(clips, RECOGNITION_RATE).cut(TimeSpan(0, 600)))
    row(
        "`translate`, ten minutes, with its launch",
        seconds_of(*translate, path),
        timed(peer.heard_fastest, path, "en")[1],
        2,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take one English clip in N")
    args = parser.parse_args()
    everything = held_out_items(args.data)
    english = [item for item in everything if item.language == "en"][:: args.every]
    items = english + [item for item in everything if item.language == "ar"]
    print(f"{platform.machine()}, {usable_cores()} cores, faster-whisper {version('faster-whisper')}\n")
    print("| What | s2s, s | Peer, s | Times as fast | Target |\n|---|---|---|---|---|")
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        os.environ["S2S_HOME"] = scratch
        peer, conversation = Peer(peer_folder(), usable_cores()), Conversation()
        conversation.warm()
        peer.heard(items[0].path, "en")
        talker = Talker()
        theirs, notes = whole_turns(items, talker, peer)
        short_answers(talker, peer, Path(scratch))
        talker.send({"command": "new"})
        peak = talker.megabytes("VmHWM")
        talker.close()
        live = [first_sound(conversation, item, pool) for item in items[::4]]
        row("Live, key released to first sound, median", np.median(live), np.median(theirs[::4]), 6)
        alone = seconds_of(sys.executable, peer_module.__file__, peer_folder(), usable_cores(), items[0].path)
        row("Launch to ready; the peer loads and hears one clip", talker.launch, alone, 1)
        in_bulk(english, peer, Path(scratch))
        print("", *notes, f"Peak memory: {peak:.0f} MB (target 1,100)", sep="\n")
        print(f"Mean turn: {stages(conversation, items[1::3])}. The target for the second is under 15%.")


if __name__ == "__main__":
    main()
