"""Vectors for English words in their context, from a small sentence encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from s2s.catalogue.loaded import Loaded
from s2s.catalogue.onnx_session import open_session
from s2s.errors import ModelError

Vectors = NDArray[np.float32]
WIDTH = 384
_WORDS_AT_ONCE = 64
_LONGEST_WORD = 24  # letters; with _WORDS_AT_ONCE it keeps all but nonsense within the model's 512 pieces


class Encoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._session = open_session(folder / "model_quantized.onnx")
            self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # neither library raises a narrower class
            raise ModelError(f"Cannot load the encoder in {folder}: remove it with `s2s models remove`.") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(512)

    def word_vectors(self, words: Sequence[str]) -> Vectors:
        """A row for each written word: the mean of its pieces, without its punctuation."""
        vectors = np.zeros((len(words), WIDTH), np.float32)
        for first in range(0, len(words), _WORDS_AT_ONCE):
            part = [word[:_LONGEST_WORD] for word in words[first : first + _WORDS_AT_ONCE]]
            encoding = self._tokenizer.encode(part, is_pretokenized=True)
            ids = np.array([encoding.ids])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            shares = np.zeros((len(part), len(encoding.ids)), np.float32)
            for at, (word, piece) in enumerate(zip(encoding.word_ids, encoding.tokens, strict=True)):
                if word is not None and piece[-1].isalnum():
                    shares[word, at] = 1
            states = self._session.run(None, inputs)[0][0]
            vectors[first : first + len(part)] = shares @ states / np.maximum(shares.sum(1, keepdims=True), 1)
        return vectors

    def sentence_vector(self, text: str) -> Vectors:
        """Of length 1, or 0 for a text without words."""
        total: Vectors = self.word_vectors(text.split()).sum(0)
        total /= max(float(np.linalg.norm(total)), 1e-9)
        return total


_encoders = Loaded(lambda _, folder: Encoder(folder))


def load_encoder() -> Encoder:
    return _encoders.for_role("context-en")
