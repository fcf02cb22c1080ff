"""How the encoder reads written words, and what it says of each. Its training and its use share this."""

from collections.abc import Sequence
from typing import Any

WIDTH = 384
TASKS = ("name", "misfit", "homophone", "figurative", "cut end", "cut start")
"""It gives each word the log odds that it is a name, stands for a word that sounds close or the same, is part of a
figure of speech, or is where the utterance was cut."""
_LONGEST_WORD = 24  # letters


def word_pieces(tokenizer: Any, words: Sequence[str]) -> tuple[list[int], list[int]]:
    """The number of each piece, and the word that it belongs to. Punctuation belongs to none, which is -1."""
    encoding = tokenizer.encode([word[:_LONGEST_WORD] for word in words], is_pretokenized=True)
    pieces = zip(encoding.word_ids, encoding.tokens, strict=True)
    return encoding.ids, [word if word is not None and piece[-1].isalnum() else -1 for word, piece in pieces]
