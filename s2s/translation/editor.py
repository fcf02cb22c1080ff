"""The built-in neural model. It reads the source beside the phrase decoder's draft, and writes a better draft.

A model this small, on its own, drops and invents rare words. The draft hands them to it.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import sentencepiece

from s2s.text.tokens import PLACEHOLDERS, QUESTION
from s2s.translation.decoder import Candidate
from s2s.translation.neural import NeuralModel, Pieces

MOST_PLACEHOLDERS = 5
LONGEST_INPUT = 200  # pieces
_SEPARATOR = "<sep>"
_WORD_START = "▁"
CONTROLS = (
    *(_SEPARATOR, QUESTION, "<en>", "<ar>", "<acm>", "<man>", "<woman>", "<group>"),
    *(f"{kind}{number}" for kind in sorted(PLACEHOLDERS) for number in range(MOST_PLACEHOLDERS)),
)


def numbered(source: Sequence[str]) -> dict[int, str]:
    """By place in the source, a label of its own for each placeholder, so that two numbers cannot change places."""
    places = [at for at, token in enumerate(source) if token in PLACEHOLDERS]
    return {at: f"{source[at]}{number}" for number, at in enumerate(places)}


def labelled(candidate: Candidate, labels: dict[int, str]) -> list[str]:
    pairs = zip(candidate.tokens, candidate.links, strict=True)
    return [labels[link] if token in PLACEHOLDERS else token for token, link in pairs]


def editor_input(source: Sequence[str], draft: Sequence[str], to: str, listener: str) -> list[str]:
    """The draft comes first, so that each of its words is near the position where it will be written."""
    return [f"<{to}>", "<en>" if to == "en" else f"<{listener}>", *draft, _SEPARATOR, *source]


class Subwords:
    def __init__(self, path: Path) -> None:
        model = sentencepiece.SentencePieceProcessor(model_proto=path.read_bytes())
        self.vocabulary: list[str] = [model.id_to_piece(number) for number in range(len(model))] + list(CONTROLS)
        self.of = lru_cache(200_000)(lambda token: [token] if token in CONTROLS else model.encode(token, out_type=str))

    def pieces(self, tokens: Sequence[str]) -> Pieces:
        return [piece for token in tokens for piece in self.of(token)]

    @staticmethod
    def tokens(pieces: Pieces) -> list[str]:
        return (
            "".join(f" {piece} " if piece in CONTROLS else piece for piece in pieces).replace(_WORD_START, " ").split()
        )


class Editor:
    def __init__(self, folder: Path) -> None:
        self._model = NeuralModel(folder)
        self._subwords = Subwords(folder / "subwords.model")

    def reading(self, source: Sequence[str], draft: Candidate | None, to: str, listener: str) -> "Reading | None":
        """None for a sentence that is beyond the model."""
        labels = numbered(source)
        if len(labels) > MOST_PLACEHOLDERS:
            return None
        tokens = [labels.get(at, token) for at, token in enumerate(source)]
        pieces = self._subwords.pieces(editor_input(tokens, labelled(draft, labels) if draft else (), to, listener))
        return Reading(self._model, self._subwords, pieces, labels) if len(pieces) <= LONGEST_INPUT else None


class Reading:
    """The model, given one sentence."""

    def __init__(self, model: NeuralModel, subwords: Subwords, pieces: Pieces, labels: dict[int, str]) -> None:
        self._model, self._subwords, self._pieces, self._labels = model, subwords, pieces, labels

    def proposals(self, count: int) -> list[Candidate]:
        """Those that carry each placeholder once. Only the placeholders have links."""
        places = {label: at for at, label in self._labels.items()}
        found = []
        for pieces, _ in self._model.propose(self._pieces, count, min(len(self._pieces) + 8, LONGEST_INPUT)):
            tokens = self._subwords.tokens(pieces)
            if tokens and sorted(token for token in tokens if token in CONTROLS) == sorted(places):
                plain = tuple(token[:-1] if token in places else token for token in tokens)
                found.append(Candidate(plain, tuple(places.get(token, -1) for token in tokens)))
        return found

    def scores(self, candidates: Sequence[Candidate]) -> list[list[float]]:
        """The log probability of each token of each candidate, and last of its end."""
        split = [[self._subwords.of(token) for token in labelled(candidate, self._labels)] for candidate in candidates]
        targets = [[piece for word in words for piece in word][: LONGEST_INPUT - 1] for words in split]
        results = []
        for words, logs in zip(split, self._model.score([self._pieces] * len(targets), targets), strict=True):
            remaining = iter(logs)
            results.append([*(sum(next(remaining, 0.0) for _ in word) for word in words), sum(remaining)])
        return results
