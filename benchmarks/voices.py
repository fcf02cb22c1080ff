"""Hear each available voice back through the recognizer, and time it.

    python benchmarks/voices.py [--sentences FILE] [--skip 300] [--count 60] [VOICE...]

The voices were tuned on the first 100 rows of field-dev, so those are skipped.
"""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from rapidfuzz.distance import Levenshtein
from scoring import with_interval
from speech_sets import normalised

from s2s.audio.splice import joined
from s2s.catalogue.store import Store
from s2s.folders import data_path
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.script import clauses
from s2s.synthesis.voice import Voice, voice_named
from s2s.text.knowledge import table_rows

VARIETIES = {"en": ("en",), "ar": ("ar", "acm")}


def as_words(text: str, language: str) -> str:
    """Digits are written out where the voices do so, since the recognizer may write a number either way."""
    return normalised(" ".join(clauses(text, language)))


def table_row(voice: Voice, language: str, sentences: Sequence[str]) -> str:
    voice.speak(sentences[0])  # loading is not part of a sentence's time
    errors, seconds = [], []
    for sentence in sentences:
        start = time.process_time()
        clip = joined(list(voice.pieces(sentence, variety=language)), voice.rate)
        seconds.append(time.process_time() - start)
        said = as_words(sentence, language)
        heard = as_words(load_recognizer(language).recognize(clip, language).text, language)
        errors.append((Levenshtein.distance(said, heard), len(said)))
    error = with_interval(np.array(errors, float), lambda total: 100 * total[0] / total[1])
    return f"| `{voice.name}` | {language} | {error} | {1000 * np.median(seconds):.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("voices", nargs="*", metavar="VOICE", help="by default, all that are on this machine")
    parser.add_argument("--sentences", type=Path, default=data_path("testsets", "field-dev.tsv"))
    parser.add_argument("--skip", type=int, default=300, help="rows to leave out at the start")
    parser.add_argument("--count", type=int, default=60)
    args = parser.parse_args()
    rows = list(table_rows(args.sentences))[args.skip : args.skip + args.count]
    onnxruntime.set_seed(0)
    print("| Voice | Text | Character error, % | CPU ms a sentence |\n|---|---|---|---|")
    for side, varieties in VARIETIES.items():
        for entry in Store().at_hand(f"voice-{side}"):
            for language in varieties if entry.name in (args.voices or [entry.name]) else ():
                print(table_row(voice_named(entry.name), language, [row[language] for row in rows]), flush=True)


if __name__ == "__main__":
    main()
