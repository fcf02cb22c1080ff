"""The built-in neural model. It reads the source beside the phrase decoder's draft, and writes a better draft.

A model this small, on its own, drops and invents rare words. The draft hands them to it.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sentencepiece

from s2s.errors import ModelError
from s2s.network.beam import Beam
from s2s.network.tree import Network, Tree
from s2s.text.tokens import PLACEHOLDERS, QUESTION
from s2s.translation.decoder import Candidate

MOST_PLACEHOLDERS = 5
LONGEST_INPUT = 200  # pieces
_LONGEST_SOURCE = 30  # tokens; it has seen hardly any longer sentence, and cuts them short
PADDING, START, END = 0, 1, 2  # SentencePiece's <unk>, <s> and </s>
_SIDE_BY_SIDE = 6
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
    """Tokens as numbered pieces."""

    def __init__(self, path: Path) -> None:
        model = sentencepiece.SentencePieceProcessor(model_proto=path.read_bytes())
        self.vocabulary: list[str] = model.id_to_piece(list(range(len(model)))) + list(CONTROLS)
        controls = {token: [len(model) + at] for at, token in enumerate(CONTROLS)}
        self.of = lru_cache(50_000)(lambda token: controls.get(token) or model.encode(token))

    def pieces(self, tokens: Sequence[str]) -> list[int]:
        return [piece for token in tokens for piece in self.of(token)]

    def tokens(self, pieces: Sequence[int]) -> list[str]:
        texts = (self.vocabulary[piece] for piece in pieces)
        return "".join(f" {text} " if text in CONTROLS else text for text in texts).replace(_WORD_START, " ").split()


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
        try:
            self.network, self.subwords = Network(folder), Subwords(folder / "subwords.model")
        except Exception as error:  # ONNX Runtime raises no narrower class
            raise ModelError(f"The editor in {folder} cannot be loaded, so install s2s again: {error}") from error

    def reading(self, source: Sequence[str], draft: Candidate, to: str, listener: str) -> "Reading | None":
        """None for a sentence that is beyond the model."""
        if len(source) > _LONGEST_SOURCE or len(numbered(source)) > MOST_PLACEHOLDERS:
            return None
        reading = Reading(self, source, draft, to, listener)
        return reading if len(reading.pieces) <= LONGEST_INPUT else None

    def tree(self, inputs: Sequence[Sequence[int]]) -> Tree:
        """The inputs are encoded side by side, each blind to the others."""
        owners = np.repeat(np.arange(len(inputs)), [len(pieces) for pieces in inputs])
        views = np.where(owners == np.arange(len(inputs))[:, None], 0, -np.inf).astype(np.float32)
        positions = np.concatenate([np.arange(len(pieces), dtype=np.int64) for pieces in inputs])
        given = {"tokens": np.concatenate(inputs, dtype=np.int64), "positions": positions, "bias": views[owners]}
        return Tree(self.network, self.network.encode(given, views))


class Reading:
    """The model, given one sentence."""

    def __init__(self, editor: Editor, source: Sequence[str], draft: Candidate, to: str, listener: str) -> None:
        self._editor, self._subwords, self._to, self._listener = editor, editor.subwords, to, listener
        self._labels = numbered(source)
        self._source = [self._labels.get(at, token) for at, token in enumerate(source)]
        self.pieces = self._input(self._source, labelled(draft, self._labels), to)

    def _input(self, source: Sequence[str], draft: Sequence[str], to: str) -> list[int]:
        return self._subwords.pieces(editor_input(source, draft, to, self._listener))

    def _output(self, tokens: Sequence[str]) -> list[int]:
        return [START, *self._subwords.pieces(tokens)[:LONGEST_INPUT], END]

    def proposals(self, count: int) -> list[Candidate]:
        """Those that carry each placeholder once. Only the placeholders have links."""
        places = {label: at for at, label in self._labels.items()}
        allowed = np.zeros(len(self._subwords.vocabulary), np.float32)
        allowed[[PADDING, START]] = -np.inf
        tree, found = self._editor.tree([self.pieces]), []
        longest = min(len(self.pieces) + 8, LONGEST_INPUT)
        for path in Beam(count, allowed, END).best_paths(tree, tree.start([START], [0])[0], longest)[:count]:
            tokens = self._subwords.tokens(path.tokens if path.finished else ())
            if tokens and sorted(token for token in tokens if token in CONTROLS) == sorted(places):
                plain = tuple(token[:-1] if token in places else token for token in tokens)
                found.append(Candidate(plain, tuple(places.get(token, -1) for token in tokens)))
        return found

    def opinions(self, candidates: Sequence[Candidate], variety: str) -> list[Opinion]:
        """`variety` is the source's language."""
        outputs = [labelled(candidate, self._labels) for candidate in candidates]
        forward = self._editor.tree([self.pieces, self._input(self._source, (), self._to)]).scored(
            [(source, self._output(tokens)) for source in (0, 1) for tokens in outputs]
        )
        opening = [QUESTION] * (self._source[0] == QUESTION)
        inputs = [self._input([*opening, *tokens], (), variety)[:LONGEST_INPUT] for tokens in outputs]
        original = self._output(self._source[len(opening) :])
        # A few at a time, since attention costs the square of what is encoded together.
        groups = (inputs[at : at + _SIDE_BY_SIDE] for at in range(0, len(inputs), _SIDE_BY_SIDE))
        reverse = [
            logs
            for group in groups
            for logs in self._editor.tree(group).scored([(at, original) for at in range(len(group))])
        ]
        found = []
        for tokens, aided, alone, back in zip(outputs, forward, forward[len(outputs) :], reverse, strict=False):
            logs = iter(aided.tolist())
            by_token = [sum(islice(logs, len(self._subwords.of(token)))) for token in tokens]
            found.append(Opinion([*by_token, sum(logs)], float(alone.sum()), float(back.sum())))
        return found
