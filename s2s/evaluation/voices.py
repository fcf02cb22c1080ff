"""How the simulated speaker's words reach the conversation: typed, in a synthetic voice, or from a recording."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from s2s.audio.clip import RECOGNITION_RATE, Clip
from s2s.audio.files import SUFFIXES, read_clip
from s2s.catalogue.store import Store
from s2s.dialogue.conversation import LONGEST_TURN
from s2s.errors import InputError
from s2s.evaluation.items import Item
from s2s.evaluation.noise import babble, pink
from s2s.evaluation.said import Said
from s2s.languages import side_of
from s2s.synthesis.voice import Voice, open_voice
from s2s.text.knowledge import knowledge


class Keyboard:
    def opening(self, item: Item) -> Said:
        return Said(item.opening(aloud=False))

    def answer(self, item: Item, text: str, attempt: int) -> Said:
        return Said(text)


class Voices(Keyboard):
    """One voice a scenario. The same words in the same voice are made once, so that they are recognized once.

    `noise` and `babble` are how many dB the speech is above each. Arabic is typed unless its voice is a natural one.
    """

    def __init__(
        self, seed: int = 0, noise: float | None = None, recordings: Path | None = None, babble: float | None = None
    ) -> None:
        self._seed, self._noise, self._babble = seed, noise, babble
        self._files = _sound_files(recordings) if recordings else {}
        self._voices: dict[str, Voice] = {}
        self._made: dict[tuple[str, str, int], Said] = {}
        self._cast: dict[str, list[dict[str, Any]]] = {"en": knowledge("en", "speaker")["voices"]}

    def recorded(self, items: Sequence[Item]) -> list[Item]:
        return [item for item in items if item.key in self._files]

    def opening(self, item: Item) -> Said:
        return self._said(item, item.opening(aloud=True), 0, item.key) or super().opening(item)

    def answer(self, item: Item, text: str, attempt: int) -> Said:
        ending = {item.utterance: "whole", item.rephrasing: "rephrasing"}.get(text)
        return self._said(item, text, attempt, f"{item.key}-{ending}") or super().answer(item, text, attempt)

    def _said(self, item: Item, text: str, attempt: int, file_name: str) -> Said | None:
        cast, file = self._cast_for(side_of(item.language)), self._files.get(file_name)
        role = cast[zlib.crc32(f"{self._seed} {item.scenario}".encode()) % len(cast)] if cast else None
        if file:
            key = file_name, text, 0
            if key not in self._made:
                clip = self._in_noise(read_clip(file, LONGEST_TURN), key)
                self._made[key] = Said(text, clip, "recording", self._voice(cast[0]["name"]) if cast else None)
        elif role:
            key = f"{role['name']} ×{role['speed']:g}", text, attempt
            if key not in self._made:
                voice = self._voice(role["name"])
                # Played faster it is also higher, like another person.
                clip = Clip(voice.speak(text).samples, round(voice.rate * role["speed"])).at_rate(RECOGNITION_RATE)
                self._made[key] = Said(text, self._in_noise(clip, key), key[0], voice)
        else:
            return None
        return self._made[key]

    def _cast_for(self, side: str) -> list[dict[str, Any]]:
        if side not in self._cast:
            entry = Store().in_use(f"voice-{side}")
            self._cast[side] = [role for role in knowledge(side, "speaker")["voices"] if role["name"] == entry.name]
        return self._cast[side]

    def _voice(self, name: str) -> Voice:
        if name not in self._voices:
            store = Store()
            entry = store.fetch(name)
            # Piper takes its seed as it loads, so the voice that the system speaks with cannot be shared.
            onnxruntime.set_seed(self._seed)
            self._voices[name] = open_voice(entry, store.folder(entry))
        return self._voices[name]

    def _in_noise(self, clip: Clip, key: object) -> Clip:
        random = np.random.default_rng(zlib.crc32(f"{self._seed} {key}".encode()))
        mixed = clip.samples.astype(np.float64)
        for decibels, make in ((self._noise, pink), (self._babble, babble)):
            if decibels is not None:
                noise = make(clip, random)
                mixed += noise * clip.samples.std() / max(noise.std(), 1e-9) / 10 ** (decibels / 20)
        return Clip((mixed / max(1.0, np.abs(mixed).max())).astype(np.float32), clip.rate)


def _sound_files(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")
    return {file.stem.lower(): file for file in sorted(folder.iterdir()) if file.suffix.lower() in SUFFIXES}
