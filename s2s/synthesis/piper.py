"""Piper's neural voices."""

import json
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice

from s2s.audio.clip import Samples
from s2s.catalogue.onnx_session import open_session
from s2s.errors import ModelError


class Piper:
    reads_any_letter = False

    def __init__(self, name: str, folder: Path) -> None:
        try:
            config = PiperConfig.from_dict(json.loads((folder / "voice.onnx.json").read_bytes()))
            # The script is vowelled already, and Piper's own vowelling would overwrite the vowels that were given.
            self._voice = PiperVoice(session=open_session(folder / "voice.onnx"), config=config, use_tashkeel=False)
        except Exception as error:  # onnxruntime's errors have no narrower class in common
            raise ModelError(f"Cannot load {name} ({error}): run `s2s models remove {name}`, then fetch it.") from error
        self.rate: int = config.sample_rate

    def synthesize(self, sentence: str) -> Samples:
        # Without a word gap to start from, a voice swallows its first sound: "Yes" comes out as "Best".
        parts = [self._voice.phonemes_to_ids([" ", *part]) for part in self._voice.phonemize(sentence) if part]
        sounds = [np.asarray(self._voice.phoneme_ids_to_audio(part), np.float32) for part in parts]
        return np.concatenate([np.zeros(0, np.float32), *sounds])
