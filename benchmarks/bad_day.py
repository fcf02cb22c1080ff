"""Noise, one-word turns, faulty audio and a long day. All of the speech is synthetic but for the faults'."""

import argparse
import os
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from noises import NOISES, band, hiss, noise
from speech_sets import errors, held_out_items
from talker import Talker

from s2s import Clip, Conversation, write_clip
from s2s.audio.clip import RECOGNITION_RATE as RATE
from s2s.audio.files import read_clip
from s2s.synthesis.voice import load_voice, voice_named
from s2s.translation.corpus import held_out_rows

WORDS = {
    "en": "no yes stop help left right wait water pain here three five ten now doctor blood slowly sorry okay why",
    "ar": "لا نعم قف يسار يمين انتظر ماء ألم هنا ثلاثة خمسة عشرة الآن طبيب دم شكرا لماذا أين غدا تعال",
}


def mixed(kind: str, decibels: float) -> Callable[[np.ndarray], np.ndarray]:
    def mix(wave: np.ndarray) -> np.ndarray:
        other = np.resize(noise(kind, len(wave)).samples, len(wave))
        return wave + other * wave.std() / other.std() / 10 ** (decibels / 20)

    return mix


FAULTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "none": lambda wave: wave,
    "hum, as loud as the speech": mixed("hum", 0),
    "wind, 5 dB below": mixed("wind", 5),
    "taps, 5 dB below": mixed("taps", 5),
    "clipping, 20 dB over": lambda wave: np.clip(10 * wave / np.abs(wave).max(), -1, 1),
    "a level of -55 dB": lambda wave: np.rint(58 * wave / np.abs(wave).max()) / 32768,
    "an offset": lambda wave: wave / 2 + 0.4,
    "telephone bandwidth": lambda wave: band(band(wave, 300, 3400), 300, 3400),
}


def translates(clip: Clip, language: str) -> bool:
    return Conversation(asks=False).hear(clip, language).kind == "translation"


def without_speech() -> None:
    cases = [(kind, seed) for kind in NOISES for seed in range(20)]
    heard = [
        kind for number, (kind, seed) in enumerate(cases) if translates(noise(kind, number), ("en", "ar")[seed % 2])
    ]
    print(f"Clips without speech that were translated: {len(heard)} of {len(cases)} (target 0)", *heard, flush=True)


def single_words() -> None:
    voices = [("en", voice_named(name)) for name in ("en_US-john-medium", "en_GB-cori-high", "espeak-en")]
    chance, lost = np.random.default_rng(0), []
    for language, voice in (*voices, ("ar", load_voice("ar")), ("ar", load_voice("ar"))):
        for word in WORDS[language].split():
            speech = voice.speak(f"{word}.").at_rate(RATE).samples
            wave = np.pad(speech, chance.integers(RATE // 10, RATE, 2))
            room = hiss(np.arange(len(wave)) / RATE, chance)
            wave = (wave + room * speech.std() / room.std() / 10 ** chance.uniform(0.75, 2)) * 10 ** chance.uniform(
                -1.5, 0
            )
            lost += [word] * (not translates(Clip(wave.astype(np.float32), RATE), language))
    print(f"One-word turns that were lost: {len(lost)} of 100 (target 2 at most)", *lost, flush=True)


def faulty_audio(data: Path) -> None:
    items, conversation = [item for item in held_out_items(data) if item.language == "en"][::4], Conversation()
    for name, fault in FAULTS.items():
        clips = (Clip(fault(read_clip(item.path, 120).samples).astype(np.float32), RATE) for item in items)
        heard = (conversation.recognize(clip, "en").text for clip in clips)
        wrong, words = np.sum([errors(item, text) for item, text in zip(items, heard, strict=True)], 0)
        print(f"Word error on {len(items)} real clips with {name}: {wrong / words:.1%}", flush=True)


def long_day(turns: int, folder: Path) -> None:
    """One conversation that keeps its text. One turn in ten is spoken, and every reply is."""
    talker, times, sizes = Talker("--keep", "text"), [], []
    rows = held_out_rows("field-test")
    for number, (row, language) in enumerate(islice(zip(cycle(rows), cycle(("en", "acm"))), turns)):
        request: dict[str, object] = {"text": row.text[language]}
        if number % 20 < 2:
            write_clip(folder / "turn.wav", load_voice(language).speak(row.text[language]))
            request = {"audio": folder / "turn.wav"}
        times.append(talker.send({"from": language, **request})[1])
        sizes.append([talker.megabytes(kind) for kind in ("RssAnon", "RssFile")])
    talker.close()
    for name, values, unit in (
        ("Turn time", 1000 * np.array(times), "ms"),
        ("Own memory", np.array(sizes)[:, 0], "MB"),
        ("Mapped files", np.array(sizes)[:, 1], "MB"),
    ):
        print(
            f"{name} in each fifth of {turns} turns, {unit}:",
            *(f"{np.mean(part):.0f}" for part in np.array_split(values, 5)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--turns", type=int, default=1000, help="of the long day")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["S2S_HOME"] = scratch
        without_speech()
        single_words()
        faulty_audio(args.data)
        if args.turns:
            long_day(args.turns, Path(scratch))


if __name__ == "__main__":
    main()
