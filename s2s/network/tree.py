"""Running the two graphs: encode once, then grow a tree of outputs on that encoding."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from s2s.catalogue.onnx_session import open_session

Floats = NDArray[np.float32]


class Encoded(NamedTuple):
    memory: dict[str, Floats]
    views: Floats
    """For each source that was encoded, the bias on attention to every row."""


class Network:
    def __init__(self, folder: Path) -> None:
        self.encoder, self.decoder = open_session(folder / "encoder.onnx"), open_session(folder / "decoder.onnx")
        self._outputs = [output.name for output in self.encoder.get_outputs()]
        texts = [given for given in self.decoder.get_inputs() if given.name.startswith("text")]
        self.no_text = {each.name: np.empty((each.shape[0], 0, each.shape[2]), np.float32) for each in texts}

    def encode(self, inputs: dict[str, Any], views: Floats) -> Encoded:
        return Encoded(dict(zip(self._outputs, self.encoder.run(None, inputs), strict=True)), views)


class Tree:
    """Outputs that share their openings. A node is a token, and is numbered in the order of adding.

    The parent of a first token is `~n`, for the source number n that it is to be read against.
    """

    def __init__(self, network: Network, encoded: Encoded) -> None:
        self._decoder, self._encoded, self._text = network.decoder, encoded, network.no_text
        self._paths: list[list[int]] = []
        self._sources: list[int] = []
        self.attention: list[Floats] = []
        """Of the nodes added last, if the decoder has watched heads: one array, by head, node and row of source."""

    def __len__(self) -> int:
        return len(self._paths)

    def grow(self, tokens: Sequence[int], parents: Sequence[int], wanted: Sequence[int] | None = None) -> Floats:
        """Add nodes, and give the log probability of every token after each of them, or after the wanted ones."""
        mask = np.full((len(tokens), len(self) + len(tokens)), -np.inf, np.float32)
        for row, parent in zip(mask, parents, strict=True):
            self._sources.append(self._sources[parent] if parent >= 0 else ~parent)
            self._paths.append([*(self._paths[parent] if parent >= 0 else ()), len(self)])
            row[self._paths[-1]] = 0
        numbers = {
            "tokens": tokens,
            "positions": [len(path) - 1 for path in self._paths[-len(tokens) :]],
            "wanted": range(len(tokens)) if wanted is None else wanted,
        }
        given: dict[str, Any] = {name: np.array(values, np.int64) for name, values in numbers.items()}
        given |= {"mask": mask, "bias": self._encoded.views[self._sources[-len(tokens) :]]}
        scores, *rest = self._decoder.run(None, given | self._encoded.memory | self._text)
        self._text, self.attention = dict(zip(self._text, rest, strict=False)), rest[len(self._text) :]
        return np.asarray(scores)

    def start(self, tokens: Sequence[int], wanted: Sequence[int]) -> Floats:
        """Add one run of tokens, read against the first source."""
        return self.grow(tokens, [~0, *range(len(self), len(self) + len(tokens) - 1)], wanted)

    def scored(self, outputs: Sequence[tuple[int, Sequence[int]]]) -> list[Floats]:
        """For each source number and output, the log probability of every token after the first."""
        nodes: dict[tuple[int, int], int] = {}
        first, rows = len(self), []
        for source, tokens in outputs:
            path = [~source]
            for token in tokens[:-1]:
                path.append(nodes.setdefault((token, path[-1]), first + len(nodes)))
            rows.append(np.array(path[1:]) - first)
        scores = self.grow([token for token, _ in nodes], [parent for _, parent in nodes])
        return [scores[own, list(tokens[1:])] for own, (_, tokens) in zip(rows, outputs, strict=True)]
