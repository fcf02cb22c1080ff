"""Reading safetensors by the names that Hugging Face gives a transformer's parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Weights:
    """The tensors whose names start alike."""

    def __init__(self, file: Any, stem: str) -> None:
        self._file, self._stem = file, stem

    def under(self, name: str) -> "Weights":
        return Weights(self._file, f"{self._stem}.{name}")

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"{self._stem}.{name}"), np.float32)

    def layers(self) -> list["Weights"]:
        """Of an encoder or a decoder."""
        stem, names = f"{self._stem}.layers.", self._file.keys()
        count = sum(name.startswith(stem) and name.endswith(".fc1.weight") for name in names)
        return [self.under(f"layers.{number}") for number in range(count)]
