"""Whisper's prompts and tokens: search and align on one encoding of a piece of sound."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from s2s.audio.clip import TimeSpan
from s2s.errors import ModelError
from s2s.network.beam import Beam, Branch
from s2s.network.tree import Network, Tree
from s2s.recognition.confusion import bare
from s2s.recognition.hypothesis import Word
from s2s.recognition.token_times import first_rows, likeness
from s2s.recognition.whisper_encoder import ROWS_PER_SECOND, Encoding

BEAM = 5
LONGEST_TEXT = 224  # tokens; half of the model's context
HINT_TOKENS = 96
TOKENS_PER_SECOND = 14  # more than the fastest speech needs, so a search that uses them all is looping
SPARE_TOKENS = 12


@dataclass(frozen=True)
class Candidate:
    tokens: tuple[int, ...]
    text: str
    score: float
    """Its log probability."""
    finished: bool
    """False if the search stopped it for length."""


@dataclass(frozen=True)
class Search:
    candidates: tuple[Candidate, ...]
    """Best first."""
    no_speech: float
    """The model's probability that nobody spoke."""
    other_language: float
    """And that the speech is the other one of English and Arabic."""


class WhisperModel:
    def __init__(self, name: str, folder: Path) -> None:
        try:
            self.network = Network(folder)
            self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
            settings = json.loads((folder / "generation_config.json").read_bytes())
        except Exception as error:  # tokenizers and ONNX Runtime raise no narrower class
            raise ModelError(f"Cannot load {name} ({error}): run `s2s models remove {name}`, then fetch it.") from error
        self._end = self._special("endoftext")
        self._no_speech = self._special("notimestamps") - 1  # tokenizer files differ on its name
        self._blank = settings["begin_suppress_tokens"]
        self._beam = Beam(BEAM, np.zeros(self._end + 1, np.float32), self._end)
        self._beam.allowed[[token for token in settings["suppress_tokens"] if token < self._end]] = -np.inf
        self._stops = [self._end, *(self._tokenizer.encode(mark, add_special_tokens=False).ids[0] for mark in ".?!؟")]
        self._sound_of = cache(self._spelling)

    def search(
        self, encoding: Encoding, language: str, hints: Sequence[str] = (), prefix: str = "", refused: str = ""
    ) -> Search:
        """Every candidate starts with the prefix, and does not go on as the refused word starts."""
        forced, before = self.tokens(prefix), self._hint_prompt(hints)
        tree, prompt = Tree(self.network, encoding.rows), [*before, *self._task(language), *forced]
        opening, first = tree.start(prompt, [len(before), len(prompt) - 1])
        if not forced:
            first[self._blank] = -np.inf
        if refused:
            first[[self.tokens(text)[0] for text in (refused, refused.lower(), refused.title())]] = -np.inf
        longest = min(LONGEST_TEXT - len(forced), SPARE_TOKENS + round(TOKENS_PER_SECOND * encoding.duration))
        candidates = tuple(
            Candidate(tokens := (*forced, *path.tokens), self._text(tokens), path.score, path.finished)
            for path in self._beam.best_paths(tree, first, longest, partial(self._is_best_spelling, {}))
        )
        own, other = (opening[self._special(side)] for side in (language, "ar" if language == "en" else "en"))
        return Search(
            candidates, float(np.exp(opening[self._no_speech])), float(np.exp(other - np.logaddexp(own, other)))
        )

    def _is_best_spelling(self, best_for: dict[tuple[str, ...], float], path: Branch) -> bool:
        """Readings that differ only in case or punctuation would fill the beam, and hide those that differ in words."""
        if not self._sound_of(path.tokens[-1]):
            return True
        sounds = tuple(filter(None, map(self._sound_of, path.tokens)))
        best_for[sounds] = max(path.score, best_for.get(sounds, -np.inf))
        return best_for[sounds] == path.score

    def align(self, encoding: Encoding, language: str, tokens: Sequence[int]) -> list[Word]:
        """The words that the tokens spell, with times and confidences. Hints play no part, so they inflate nothing."""
        if not tokens:
            return []
        tree, task = Tree(self.network, encoding.rows), self._task(language)
        # A row for each token, and one for the end of the text.
        rows = range(len(task) - 1, len(task) + len(tokens))
        scores = tree.start([*task, *tokens, self._end], rows)[:, : self._end + 1]
        heard = tree.attention[0][:, :, : max(1, int(encoding.duration * ROWS_PER_SECOND))]
        starts = [row / ROWS_PER_SECOND for row in first_rows(likeness(heard)[rows])]
        words = []
        for group in self._words(tokens):
            # Punctuation has no sound: its time is the pause, and doubt about it is not doubt about the word.
            spoken = [place for place in group if self._sound_of(tokens[place])]
            if spoken and bare(text := self._text([tokens[place] for place in group])):
                confidence = float(np.exp(min(scores[place, tokens[place]] for place in spoken)))
                stop = float(np.exp(scores[spoken[-1] + 1, self._stops]).sum())
                time = TimeSpan(starts[spoken[0]], starts[spoken[-1] + 1])
                words.append(Word(text, time, confidence, stop=stop, first_confidence=confidence))
        return words

    def scores(self, encoding: Encoding, language: str, texts: Sequence[str]) -> list[float]:
        """The log probability of each."""
        task = self._task(language)
        outputs = [(0, [*task, *self.tokens(text), self._end]) for text in texts]
        return [float(each[len(task) - 1 :].sum()) for each in Tree(self.network, encoding.rows).scored(outputs)]

    def has_room_for(self, words: Sequence[str]) -> bool:
        return len(self.tokens(" ".join(words))) + SPARE_TOKENS <= LONGEST_TEXT

    def likeliest_side(self, encoding: Encoding) -> str:
        (scores,) = Tree(self.network, encoding.rows).start([self._special("startoftranscript")], [0])
        return max(("en", "ar"), key=lambda side: scores[self._special(side)])

    def tokens(self, text: str) -> list[int]:
        # Without the bars, "<|endoftext|>" in a hint is only text.
        plain = " ".join(text.encode(errors="ignore").decode().replace("|", " ").split())
        return list(self._tokenizer.encode(f" {plain}", add_special_tokens=False).ids) if plain else []

    def _words(self, tokens: Sequence[int]) -> list[list[int]]:
        """The places of the tokens, grouped at spaces."""
        groups: list[list[int]] = []
        for place, token in enumerate(tokens):
            if not groups or self._tokenizer.decode([token])[:1].isspace():
                groups.append([])
            groups[-1].append(place)
        return groups

    def _spelling(self, token: int) -> str:
        """Without case or punctuation."""
        text = self._tokenizer.decode([token])
        return str(token) if "\ufffd" in text else bare(text)  # half of a letter's bytes

    def _text(self, tokens: Sequence[int]) -> str:
        return " ".join(self._tokenizer.decode(list(tokens)).replace("\ufffd", "").split())

    def _hint_prompt(self, hints: Sequence[str]) -> list[int]:
        tokens: list[int] = []
        for hint in dict.fromkeys(hint for hint in hints if bare(hint)):
            if len(tokens) + len(more := self.tokens(f"{hint},")) <= HINT_TOKENS:
                tokens += more
        if not tokens:
            return []
        # It reads as a finished sentence, so that the speech starts a new one.
        return [self._special("startofprev"), *tokens[:-1], self._tokenizer.token_to_id(".")]

    def _task(self, language: str) -> list[int]:
        return [self._special(name) for name in ("startoftranscript", language, "transcribe", "notimestamps")]

    def _special(self, name: str) -> int:
        return int(self._tokenizer.token_to_id(f"<|{name}|>"))
