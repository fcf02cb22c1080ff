"""Piper's neural voices."""

import json
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from s2s.audio.clip import Samples
from s2s.catalogue.onnx_session import open_session
from s2s.errors import ModelError
from s2s.synthesis.script import respelled


class Piper:
    def __init__(self, name: str, language: str, folder: Path) -> None:
        self._language = language
        try:
            config = PiperConfig.from_dict(json.loads((folder / "voice.onnx.json").read_bytes()))
            # The script is vowelled already, and Piper's own vowelling would overwrite the vowels that were given.
            self._voice = PiperVoice(session=open_session(folder / "voice.onnx"), config=config, use_tashkeel=False)
        except Exception as error:  # onnxruntime's errors have no narrower class in common
            raise ModelError(f"Cannot load {name} ({error}): run `s2s models remove {name}`, then fetch it.") from error
        self.rate: int = config.sample_rate

    def synthesize(self, clause: str, pace: float) -> Samples:
        # Without a word gap to start from, a voice swallows its first sound: "Yes" comes out as "Best".
        sentences = self._voice.phonemize(respelled(clause, self._language))
        parts = [self._voice.phonemes_to_ids([" ", *part]) for part in sentences if part]
        timing = SynthesisConfig(length_scale=self._voice.config.length_scale / pace)
        sounds = [np.asarray(self._voice.phoneme_ids_to_audio(part, timing), np.float32) for part in parts]
        return np.concatenate([np.zeros(0, np.float32), *sounds])
