"""Piper's neural voices."""

import json
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from s2s.audio.clip import Samples
from s2s.catalogue.entries import Entry
from s2s.catalogue.onnx_session import open_session
from s2s.errors import ModelError
from s2s.folders import cache_folder
from s2s.synthesis.script import respelled

LONG_CLAUSE = 80  # phonemes; the memory that more than this takes is handed back afterwards


class Piper:
    def __init__(self, entry: Entry, folder: Path) -> None:
        self._language = entry.language
        try:
            config = PiperConfig.from_dict(json.loads((folder / "voice.onnx.json").read_bytes()))
            session = _session(entry.name, folder / "voice.onnx")
        except Exception as error:  # onnxruntime's errors have no narrower class in common
            raise ModelError(f"Cannot load {entry.name}, whose files are damaged: {entry.remedy}") from error
        # The script is vowelled already, and Piper's own vowelling would overwrite the vowels that were given.
        self._voice = PiperVoice(session=session, config=config, use_tashkeel=False)
        self.rate: int = config.sample_rate

    def synthesize(self, clause: str, pace: float) -> Samples:
        sentences = self._voice.phonemize(respelled(clause, self._language))
        return np.concatenate([np.zeros(0, np.float32), *(self._sound(part, pace) for part in sentences if part)])

    def _sound(self, phonemes: Sequence[str], pace: float) -> Samples:
        config = self._voice.config
        # Without a word gap to start from, a voice swallows its first sound: "Yes" comes out as "Best".
        ids = self._voice.phonemes_to_ids([" ", *phonemes])
        scales = config.noise_scale, config.length_scale / pace, config.noise_w_scale
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(scales, np.float32),
        }
        if config.num_speakers > 1:
            inputs["sid"] = np.array([config.default_speaker_id], np.int64)
        options = onnxruntime.RunOptions()
        if len(phonemes) > LONG_CLAUSE:
            options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        return np.asarray(self._voice.session.run(None, inputs, options)[0], np.float32).ravel()


def _session(name: str, network: Path) -> Any:
    """From a quicker copy, which is made once. Where none can be made or kept, the network runs as it is."""
    state = network.stat()
    version = zlib.crc32(f"{state.st_size} {state.st_mtime_ns} {onnxruntime.__version__}".encode())
    copy = cache_folder() / "voices" / name / f"{version:08x}.onnx"
    try:
        if not copy.exists():
            _make_copy(network, copy)
        return open_session(copy)
    except MemoryError:
        raise
    except Exception:
        with suppress(OSError):
            copy.unlink()
        return open_session(network)


def _make_copy(network: Path, copy: Path) -> None:
    from s2s.synthesis.piper_graph import write_quicker

    copy.parent.mkdir(parents=True, exist_ok=True)
    for older in copy.parent.iterdir():
        older.unlink()
    draft = copy.with_suffix(f".{os.getpid()}.onnx")
    draft.touch()  # a cache that is read-only fails here, before the work
    write_quicker(network, draft)
    draft.replace(copy)
