"""The built-in neural model. It reads the source beside the phrase decoder's draft, and writes a better draft.

A model this small, on its own, drops and invents rare words. The draft hands them to it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import sentencepiece

from s2s.text.tokens import PLACEHOLDERS, QUESTION
from s2s.translation.decoder import Candidate
from s2s.translation.neural import NeuralModel, Pieces

MOST_PLACEHOLDERS = 5
LONGEST_INPUT = 200  # pieces
_LONGEST_SOURCE = 30  # tokens; it has seen hardly any longer sentence, and cuts them short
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


class Opinion(NamedTuple):
    """What the editor makes of one candidate, as log probabilities."""

    tokens: list[float]
    """Of each token, and last of the end."""
    unaided: float
    """Of the whole, without the draft, which it tends to believe."""
    reverse: float
    """Of the source, given the candidate. It falls when a word is dropped."""


class Editor:
    def __init__(self, folder: Path) -> None:
        self._model = NeuralModel(folder)
        self._subwords = Subwords(folder / "subwords.model")

    def reading(self, source: Sequence[str], draft: Candidate, to: str, listener: str) -> "Reading | None":
        """None for a sentence that is beyond the model."""
        if len(source) > _LONGEST_SOURCE or len(numbered(source)) > MOST_PLACEHOLDERS:
            return None
        reading = Reading(self._model, self._subwords, source, draft, to, listener)
        return reading if len(reading.pieces) <= LONGEST_INPUT else None


class Reading:
    """The model, given one sentence."""

    def __init__(
        self, model: NeuralModel, subwords: Subwords, source: Sequence[str], draft: Candidate, to: str, listener: str
    ) -> None:
        self._model, self._subwords, self._to, self._listener = model, subwords, to, listener
        self._labels = numbered(source)
        self._source = [self._labels.get(at, token) for at, token in enumerate(source)]
        self.pieces = self._input(self._source, labelled(draft, self._labels), to)

    def _input(self, source: Sequence[str], draft: Sequence[str], to: str) -> Pieces:
        return self._subwords.pieces(editor_input(source, draft, to, self._listener))

    def proposals(self, count: int) -> list[Candidate]:
        """Those that carry each placeholder once. Only the placeholders have links."""
        places = {label: at for at, label in self._labels.items()}
        found = []
        for pieces, _ in self._model.propose(self.pieces, count, min(len(self.pieces) + 8, LONGEST_INPUT)):
            tokens = self._subwords.tokens(pieces)
            if tokens and sorted(token for token in tokens if token in CONTROLS) == sorted(places):
                plain = tuple(token[:-1] if token in places else token for token in tokens)
                found.append(Candidate(plain, tuple(places.get(token, -1) for token in tokens)))
        return found

    def opinions(self, candidates: Sequence[Candidate], variety: str) -> list[Opinion]:
        """`variety` is the source's language."""
        outputs = [labelled(candidate, self._labels) for candidate in candidates]
        targets = [self._subwords.pieces(tokens)[: LONGEST_INPUT - 1] for tokens in outputs]
        opening = [QUESTION] * (self._source[0] == QUESTION)
        aided = self._model.score([self.pieces] * len(targets), targets)
        unaided = self._model.score([self._input(self._source, (), self._to)] * len(targets), targets)
        reversed_inputs = [self._input([*opening, *tokens], (), variety)[:LONGEST_INPUT] for tokens in outputs]
        reverse = self._model.score(
            reversed_inputs, [self._subwords.pieces(self._source[len(opening) :])] * len(targets)
        )
        found = []
        for tokens, logs, alone, back in zip(outputs, map(iter, aided), unaided, reverse, strict=True):
            by_token = [sum(islice(logs, len(self._subwords.of(token)))) for token in tokens]
            found.append(Opinion([*by_token, sum(logs)], sum(alone), sum(back)))
        return found
