"""eSpeak NG, through the library in espeakng-loader.

Piper holds a second copy of eSpeak with the same symbols and its own global state. Loading this one by path, with
local symbols, keeps the two apart.
"""

import ctypes
import os
from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any

import espeakng_loader
import numpy as np

from s2s.audio.clip import Clip, Samples
from s2s.audio.energy import STEP, levels
from s2s.synthesis.conventions import conventions
from s2s.synthesis.failures import VoiceError
from s2s.synthesis.phonemes import Phoneme, Pronouncer, stressed

WORDS_PER_MINUTE = 150
# Our own phonemes are clearest when they are slower, with a short gap between words.
PHONEME_PACE, PHONEME_GAP = 0.83, 3
DEEPENING, BRIGHTENING, EVENING = 0.92, 0.5, 0.3  # and when they are treated so; see `_clearer`

# From speak_lib.h.
_SYNCHRONOUS_OUTPUT = 2
_DO_NOT_EXIT = 0x8000
_RATE_PARAMETER, _GAP_PARAMETER = 1, 7
_CHARACTER_POSITION = 1
_UTF8_TEXT = 1  # and no other flag for anyone's text: phoneme and SSML input stay off
_PHONEMES = 0x100
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)

_lock = Lock()


class Espeak:
    def __init__(self, voice: str, language: str) -> None:
        self._voice = voice
        # Its own reading of a script without vowels drops some that are given, and skips rare letters.
        self._pronouncer = Pronouncer.of(language) if conventions(language).words else None
        with _lock:
            self._library = _library()
        self.rate = self._library.rate

    def synthesize(self, clause: str, pace: float) -> Samples:
        script = _as_phonemes(clause, self._pronouncer) if self._pronouncer else clause
        with _lock:
            pcm = self._library.say(self._voice, script, pace, phonemes=bool(self._pronouncer))
        samples = np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32768)
        return _clearer(samples, self.rate) if self._pronouncer and samples.any() else samples


def _clearer(samples: Samples, rate: int) -> Samples:
    """With more treble, its weak consonants raised toward its vowels, and a slightly deeper voice."""
    bright = samples - BRIGHTENING * np.pad(samples[:-1], (1, 0))
    loudness = 10 ** (levels(Clip(bright, rate)) / 20)
    envelope = np.interp(np.arange(len(bright)) / rate, STEP * np.arange(len(loudness)), loudness)
    even = bright / (envelope + bright.std() / 10) ** EVENING
    return Clip(even.astype(np.float32), round(rate * DEEPENING)).at_rate(rate).samples


def _as_phonemes(clause: str, pronouncer: Pronouncer) -> str:
    def spelt(word: list[Phoneme]) -> Iterator[str]:
        stress = stressed(word)
        for place, phoneme in enumerate(word):
            symbol = pronouncer.espeak.get(phoneme.symbol, phoneme.symbol)
            lengthening = (":" if phoneme.vowel else f"|{symbol}") * phoneme.long
            yield "'" * (place == stress) + symbol + lengthening

    return " ".join(
        f"[[{' '.join('|'.join(spelt(word)) for word in words)}]]{ending}"
        for words, ending in pronouncer.phrases(clause)
    )


class _Library:
    def __init__(self) -> None:
        try:
            self._calls = ctypes.CDLL(espeakng_loader.get_library_path(), mode=ctypes.RTLD_LOCAL)
            data = os.fsencode(espeakng_loader.get_data_path())
        except (OSError, RuntimeError) as error:
            raise VoiceError(f"Cannot load eSpeak NG: {error}") from error
        self.rate: int = self._calls.espeak_Initialize(_SYNCHRONOUS_OUTPUT, 0, data, _DO_NOT_EXIT)
        if self.rate <= 0:
            raise VoiceError(f"eSpeak NG cannot read its data in {os.fsdecode(data)}.")
        self._blocks: list[bytes] = []
        self._callback = _Callback(self._collect)  # kept, since C holds a pointer to it
        self._calls.espeak_SetSynthCallback(self._callback)

    def say(self, voice: str, script: str, pace: float, *, phonemes: bool) -> bytes:
        if self._calls.espeak_SetVoiceByName(voice.encode()):
            raise VoiceError(f"eSpeak NG has no voice {voice!r}.")
        speed = round(WORDS_PER_MINUTE * pace * (PHONEME_PACE if phonemes else 1))
        self._calls.espeak_SetParameter(_RATE_PARAMETER, speed, 0)
        self._calls.espeak_SetParameter(_GAP_PARAMETER, PHONEME_GAP * phonemes, 0)
        self._calls.espeak_ng_SetRandSeed(ctypes.c_long(1))  # it is seeded from the clock otherwise
        self._blocks.clear()
        text, flags = script.encode(), _UTF8_TEXT | _PHONEMES * phonemes
        size = ctypes.c_size_t(len(text) + 1)
        if code := self._calls.espeak_Synth(text, size, 0, _CHARACTER_POSITION, 0, flags, None, None):
            raise VoiceError(f"eSpeak NG failed with code {code}.")
        return b"".join(self._blocks)

    def _collect(self, samples: Any, count: int, events: Any) -> int:
        if count > 0:
            self._blocks.append(ctypes.string_at(samples, count * ctypes.sizeof(ctypes.c_short)))
        return 0


@cache
def _library() -> _Library:
    return _Library()
