"""Translation from synthetic speech, with the recognizer's errors in it: the confusion network against one-best.

python benchmarks/spoken_translation.py [--dev] [--sentences 150]
"""

import argparse
from dataclasses import replace

import numpy as np
from scoring import chrf_score

from s2s.audio.clip import Clip
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Hypothesis
from s2s.synthesis.voice import load_voice
from s2s.translation.corpus import held_out_rows
from s2s.translation.loading import built_in_translator

# The English voice is heard almost perfectly unless noise is added. The Arabic voices are hard enough as they are.
NOISE = {"acm": 0.0, "en": 1.0}  # as a share of the speech's level


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--sentences", type=int, default=150)
    args = parser.parse_args()
    rows = held_out_rows("field-dev" if args.dev else "field-test")
    rows = rows[:: max(len(rows) // args.sentences, 1)][: args.sentences]
    translator, chance = built_in_translator(), np.random.default_rng(0)
    print("| Direction | Voice | Sentences | Typed | One-best | Confusion network |\n|---|---|---|---|---|---|")
    for source, to in (("acm", "en"), ("en", "acm")):
        voice, heard = load_voice(source), []
        for row in rows:
            clip = voice.speak(row.text[source])
            noise = chance.normal(0, NOISE[source] * clip.samples.std(), len(clip.samples)).astype(np.float32)
            heard.append(load_recognizer(source).recognize(Clip((clip.samples + noise) / 2, clip.rate), source))
        typed = [Hypothesis.typed(row.text[source], source) for row in rows]
        one_best = [replace(each, words=tuple(replace(word, alternatives=()) for word in each.words)) for each in heard]
        cells = []
        for inputs in (typed, one_best, heard):
            found = [
                translator.translate(each, to, (), row.listener or "man").text
                for each, row in zip(inputs, rows, strict=True)
            ]
            cells.append(chrf_score(found, [row.text[to] for row in rows]))
        print(f"| {source} to {to} | {voice.name} | {len(rows)} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
