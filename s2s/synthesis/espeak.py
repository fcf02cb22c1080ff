"""eSpeak NG, through the library in espeakng-loader.

Piper holds a second copy of eSpeak with the same symbols and its own global state. Loading this one by path, with
local symbols, keeps the two apart.
"""

import ctypes
import os
from functools import cache
from threading import Lock
from typing import Any

import espeakng_loader
import numpy as np

from s2s.audio.clip import Samples
from s2s.errors import ModelError
from s2s.synthesis.script import respelled

WORDS_PER_MINUTE = 150

# From speak_lib.h.
_SYNCHRONOUS_OUTPUT = 2
_DO_NOT_EXIT = 0x8000
_RATE_PARAMETER = 1
_CHARACTER_POSITION = 1
_UTF8_TEXT = 1  # and no other flag: phoneme and SSML input stay off
_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)

_lock = Lock()


class Espeak:
    def __init__(self, voice: str, language: str) -> None:
        self._voice, self._language = voice, language
        with _lock:
            self._library = _library()
        self.rate = self._library.rate

    def synthesize(self, clause: str, pace: float) -> Samples:
        with _lock:
            pcm = self._library.say(self._voice, respelled(clause, self._language), round(WORDS_PER_MINUTE * pace))
        return np.frombuffer(pcm, np.int16).astype(np.float32) / np.float32(32768)


class _Library:
    def __init__(self) -> None:
        try:
            self._calls = ctypes.CDLL(espeakng_loader.get_library_path(), mode=ctypes.RTLD_LOCAL)
            data = os.fsencode(espeakng_loader.get_data_path())
        except (OSError, RuntimeError) as error:
            raise ModelError(f"Cannot load eSpeak NG: {error}") from error
        self.rate: int = self._calls.espeak_Initialize(_SYNCHRONOUS_OUTPUT, 0, data, _DO_NOT_EXIT)
        if self.rate <= 0:
            raise ModelError(f"eSpeak NG cannot read its data in {os.fsdecode(data)}.")
        self._blocks: list[bytes] = []
        self._callback = _Callback(self._collect)  # kept, since C holds a pointer to it
        self._calls.espeak_SetSynthCallback(self._callback)

    def say(self, voice: str, sentence: str, words_per_minute: int) -> bytes:
        if self._calls.espeak_SetVoiceByName(voice.encode()):
            raise ModelError(f"eSpeak NG has no voice {voice!r}.")
        self._calls.espeak_SetParameter(_RATE_PARAMETER, words_per_minute, 0)
        self._calls.espeak_ng_SetRandSeed(ctypes.c_long(1))  # it is seeded from the clock otherwise
        self._blocks.clear()
        text = sentence.encode()
        size = ctypes.c_size_t(len(text) + 1)
        if code := self._calls.espeak_Synth(text, size, 0, _CHARACTER_POSITION, 0, _UTF8_TEXT, None, None):
            raise ModelError(f"eSpeak NG failed with code {code}.")
        return b"".join(self._blocks)

    def _collect(self, samples: Any, count: int, events: Any) -> int:
        if count > 0:
            self._blocks.append(ctypes.string_at(samples, count * ctypes.sizeof(ctypes.c_short)))
        return 0


@cache
def _library() -> _Library:
    return _Library()
