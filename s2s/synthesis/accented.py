"""Another language's Piper voice, given our own phonemes. It has that language's accent."""

import re
from collections.abc import Iterator, Sequence

from s2s.audio.clip import Samples
from s2s.synthesis.phonemes import Phoneme, Pronouncer, stressed
from s2s.synthesis.piper import Piper
from s2s.text.knowledge import knowledge

STRESS = "ˈ"


class Accented:
    def __init__(self, piper: Piper, language: str) -> None:
        self._piper = piper
        self._pronouncer = Pronouncer.of(language)
        self._accent = knowledge(language, "accent")
        self.rate = piper.rate

    def synthesize(self, clause: str, pace: float) -> Samples:
        script = " ".join(
            " ".join("".join(self._symbols(word)) for word in words) + self._accent["endings"].get(ending, ",")
            for words, ending in self._pronouncer.phrases(clause)
        )
        for pattern, replacement in self._accent["rewrites"]:
            script = re.sub(pattern, replacement, script)
        return self._piper.sound(script, pace * self._accent["pace"], self._accent["noise"])

    def _symbols(self, word: Sequence[Phoneme]) -> Iterator[str]:
        sounds, stress = self._accent["sounds"], stressed(word)
        for place, phoneme in enumerate(word):
            short = sounds.get(phoneme.symbol, phoneme.symbol)
            yield STRESS * (place == stress) + (sounds.get(f"{phoneme.symbol}:", 2 * short) if phoneme.long else short)
