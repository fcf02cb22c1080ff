"""A MaxEnt model of which of several words that sound alike fits a context. It never sees the word itself."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from s2s.folders import data_path
from s2s.text.knowledge import table_rows, word_set
from s2s.text.numbers import number_words
from s2s.text.vocabulary import Vocabulary

BITS = 21  # of a weight's index
_TOPIC_REACH = 8  # pieces on each side
Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Homophones:
    weights: NDArray[np.float16]
    classes: list[list[str]]
    counts: dict[str, int]
    """Of each word, in the training text."""

    def scores(self, words: Sequence[str], context: "Context", vocabulary: Vocabulary) -> list[float]:
        """The log of each word's chance in this place, but for a constant."""
        return [float(self.weights[indexes(word, context, vocabulary)].sum(dtype=np.float32)) for word in words]


@dataclass(frozen=True)
class Context:
    """Hashed features of the place of a word."""

    grammar: Hashes
    topic: Hashes


def weights_path() -> Path:
    return data_path("detectors", "homophone-en.npz")


@cache
def load_homophones() -> Homophones:
    with np.load(weights_path()) as stored:
        counts = dict(zip(stored["words"].tolist(), stored["counts"].tolist(), strict=True))
        return Homophones(stored["weights"], [line.split() for line in stored["classes"].tolist()], counts)


@cache
def glosses() -> dict[str, str]:
    return {row["word"]: row["gloss"] for row in table_rows(data_path("en", "homophones.tsv"))}


def rivals_in(classes: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """The other words that each can sound like. One with two pronunciations is in two classes."""
    rivals: dict[str, list[str]] = {}
    for members in classes:
        for word in members:
            rivals[word] = sorted({*rivals.get(word, ()), *members} - {word})
    return rivals


@lru_cache(maxsize=100_000)
def pieces_of(word: str) -> tuple[str, ...]:
    """A written word and its marks, in lower case. A small number is spelt out, since "2" may be "to"."""
    spelt = {str(value): name for name, value in number_words("en").values.items() if value < 10}
    found = re.findall(r"\w+(?:['.:-]\w+)*|[.,?!]", word.lower().replace("’", "'"))
    return tuple(spelt.get(piece, piece) for piece in found)


@lru_cache(maxsize=100_000)
def _forms(piece: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """What the word can be in the grammar, which lets a rare word learn from others of its kind."""
    if piece[0].isdigit() or piece in number_words("en").values:
        return ("number",)
    if not piece.isalpha() or piece in word_set("en", "function_words"):
        return (piece,)
    readings = vocabulary.readings(piece, "en")
    return tuple(sorted({f"{reading.entry.part_of_speech} {reading.form}" for reading in readings}))


@lru_cache(maxsize=100_000)
def _kind(piece: str, vocabulary: Vocabulary) -> str:
    return "/".join(_forms(piece, vocabulary))


def _hashed(names: Sequence[str]) -> Hashes:
    return np.array([crc32(name.encode(errors="replace")) for name in names], np.uint32)


def context_of(pieces: Sequence[str], at: int, vocabulary: Vocabulary) -> Context:
    far, before, after, later = (pieces[i] if 0 <= i < len(pieces) else "." for i in (at - 2, at - 1, at + 1, at + 2))
    kinds = [_kind(piece, vocabulary) for piece in (far, before, after, later)]
    grammar = ["", f"<{before}", f">{after}", f"<<{far} {before}", f">>{after} {later}", f"<>{before} {after}"]
    grammar += [f"[{kinds[1]}", f"]{kinds[2]}", f"[[{kinds[0]} {kinds[1]}", f"]]{kinds[2]} {kinds[3]}"]
    grammar += [f"[]{kinds[1]} {kinds[2]}", f"<_{far}", f">_{later}"]
    near = (*pieces[max(at - _TOPIC_REACH, 0) : at], *pieces[at + 1 : at + 1 + _TOPIC_REACH])
    topic = {vocabulary.root(piece, "en") for piece in near if piece not in word_set("en", "function_words")}
    return Context(_hashed(grammar), _hashed([f"~{root}" for root in sorted(topic) if root.isalpha()]))


@lru_cache(maxsize=10_000)
def _keys(word: str, vocabulary: Vocabulary) -> tuple[Hashes, Hashes]:
    """What is paired with the grammar around the word, and what with the topic."""
    return _hashed([f"={word}", *_forms(word, vocabulary)])[:, None], _hashed([vocabulary.root(word, "en")])


def indexes(word: str, context: Context, vocabulary: Vocabulary) -> Hashes:
    """The weights that count for this word in this context. The first is the word's own bias."""
    keys, root = _keys(word, vocabulary)
    pairs = np.concatenate([(keys * np.uint32(31) + context.grammar).ravel(), root * np.uint32(31) + context.topic])
    mixed: Hashes = (pairs * np.uint32(2654435761)) >> np.uint32(32 - BITS)  # Knuth's multiplicative hash
    return mixed
