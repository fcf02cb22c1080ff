"""What a small fine-tuned encoder makes of English words in their context."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from s2s.catalogue.onnx_session import open_session
from s2s.folders import data_path
from s2s.text.word_pieces import TASKS, WIDTH, word_pieces

Vectors = NDArray[np.float32]
_WORDS_AT_ONCE = 48
_MOST_PIECES = 512  # that the model can read; only nonsense reaches it
_AROUND = 12  # words on each side of one that is tried in another's place


@dataclass(frozen=True)
class Encoded:
    """A row for each written word: the mean of its pieces, without its punctuation."""

    senses: Vectors
    """Near for uses of a word in one sense, and for the word at the head of that sense's gloss."""
    topics: Vectors
    """Near for words about the same things."""
    scores: Vectors

    def log_odds(self, task: str, at: int) -> float:
        """Of one of TASKS. It is not calibrated."""
        return float(self.scores[at, TASKS.index(task)])


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._session = open_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MOST_PIECES)

    def read(self, words: Sequence[str]) -> Encoded:
        rows = np.zeros((len(words), 2 * WIDTH + len(TASKS)), np.float32)
        # Parts of equal length, so that the last word always has its context.
        size = math.ceil(len(words) / math.ceil(len(words) / _WORDS_AT_ONCE)) if words else 1
        for first in range(0, len(words), size):
            part = words[first : first + size]
            pieces, owners = word_pieces(self._tokenizer, part)
            shares = (np.arange(len(part))[:, None] == owners).astype(np.float32)
            outputs = self._session.run(None, {"pieces": np.array([pieces])})[0][0]
            rows[first : first + size] = shares @ outputs / np.maximum(shares.sum(1, keepdims=True), 1)
        return Encoded(*np.split(rows, [WIDTH, 2 * WIDTH], axis=1))

    def tried(self, words: Sequence[str], at: int, text: str) -> dict[str, float]:
        """The log odds of each task for `text`, in the place of one word and with its closing marks."""
        before, ending = words[max(at - _AROUND, 0) : at], words[at][len(words[at].rstrip(".,?!")) :]
        scores = self.read([*before, text + ending, *words[at + 1 : at + 1 + _AROUND]]).scores[len(before)]
        return dict(zip(TASKS, scores.tolist(), strict=True))

    def sentence_vector(self, text: str) -> Vectors:
        """Of length 1, or 0 for a text without words."""
        total: Vectors = self.read(text.split()).topics.sum(0)
        total /= max(float(np.linalg.norm(total)), 1e-9)
        return total


def encoder_folder() -> Path:
    return data_path("detectors", "encoder")


@cache
def load_encoder() -> Encoder:
    return Encoder(encoder_folder())
