"""Whisper's two graphs on ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from s2s.audio.clip import Clip
from s2s.catalogue.onnx_session import open_session
from s2s.recognition.features import FRAMES_PER_SECOND, log_mel

Floats = NDArray[np.float32]
ROWS_PER_SECOND = FRAMES_PER_SECOND // 2  # the encoder halves the frame rate
WINDOW = 30 * ROWS_PER_SECOND  # what the model was trained on
SILENT_ROWS = 64
_EDGE = 3  # rows past the sound that its last samples still reach


@dataclass(frozen=True)
class Encoding:
    inputs: dict[str, Floats]
    """What the decoder needs of the sound."""
    duration: float


class Network:
    def __init__(self, folder: Path) -> None:
        self._encoder, self.decoder = open_session(folder / "encoder.onnx"), open_session(folder / "decoder.onnx")
        self._bands = self._encoder.get_inputs()[0].shape[1]
        self._outputs = [output.name for output in self._encoder.get_outputs()]

    def encode(self, clip: Clip, silent_rows: int = SILENT_ROWS) -> Encoding:
        """Whisper expects silence up to 30 s, and loops without it. A sample of the silent rows does as well, when
        attention to each counts for all the rows that it stands for."""
        sounding = round(clip.duration * ROWS_PER_SECOND) + _EDGE
        features = log_mel(clip.samples, self._bands, (sounding + _EDGE) / ROWS_PER_SECOND)
        # Densest at both ends of the silence, where its rows differ most.
        shares = (1 - np.cos(np.linspace(0, np.pi, silent_rows + 1))) / 2
        bounds = np.unique(sounding + np.rint(shares * (WINDOW - sounding)).astype(np.int64))
        positions = np.concatenate([np.arange(sounding), (bounds[:-1] + bounds[1:]) // 2])
        bias = np.log(np.concatenate([np.ones(sounding), np.diff(bounds)]), dtype=np.float32)
        given = {"features": features[None], "frames": np.minimum(positions, sounding), "positions": positions}
        memory = self._encoder.run(None, given | {"bias": bias})
        return Encoding(dict(zip(self._outputs, memory, strict=True), bias=bias), clip.duration)


class Tree:
    """Readings of one sound that share their openings. A node is a token, and is numbered in the order of adding."""

    def __init__(self, network: Network, encoding: Encoding) -> None:
        self._decoder, self._sound = network.decoder, encoding.inputs
        text = [given for given in self._decoder.get_inputs() if given.name.startswith("text")]
        self._text: dict[str, Any] = {
            each.name: np.empty((each.shape[0], 0, each.shape[2]), np.float32) for each in text
        }
        self._paths: list[list[int]] = []
        self.attention: Floats = np.empty(0, np.float32)
        """Of the nodes added last: by alignment head, node and row of sound."""

    def __len__(self) -> int:
        return len(self._paths)

    def grow(self, tokens: Sequence[int], parents: Sequence[int], wanted: Sequence[int] | None = None) -> Floats:
        """Add nodes, and give the log probability of each token after each wanted one. A root's parent is -1."""
        mask = np.full((len(tokens), len(self) + len(tokens)), -np.inf, np.float32)
        for row, parent in zip(mask, parents, strict=True):
            self._paths.append([*(self._paths[parent] if parent >= 0 else ()), len(self)])
            row[self._paths[-1]] = 0
        numbers = {
            "tokens": tokens,
            "positions": [len(path) - 1 for path in self._paths[-len(tokens) :]],
            "wanted": range(len(tokens)) if wanted is None else wanted,
        }
        given = {name: np.array(values, np.int64) for name, values in numbers.items()}
        scores: Floats
        scores, self.attention, *text = self._decoder.run(None, {**given, "mask": mask, **self._sound, **self._text})
        self._text = dict(zip(self._text, text, strict=True))
        return scores

    def start(self, tokens: Sequence[int], wanted: Sequence[int]) -> Floats:
        """Add one run of tokens from the root."""
        return self.grow(tokens, [-1, *range(len(self), len(self) + len(tokens) - 1)], wanted)
