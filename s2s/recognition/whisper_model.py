"""Whisper on CTranslate2: encode a piece of sound once, then search and align on that encoding."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from s2s.audio.clip import Clip, TimeSpan
from s2s.catalogue.cores import usable_cores
from s2s.errors import InputError, ModelError
from s2s.recognition.confusion import bare
from s2s.recognition.features import FRAMES_PER_SECOND, log_mel
from s2s.recognition.hypothesis import Word

BEAM = 5  # costs a tenth more than 3, since reading the weights takes most of a step
CONTEXT = 448  # tokens of prompt and text together; the text may have half
HINT_TOKENS = 96
TOKENS_PER_SECOND = 14  # more than the fastest speech needs, so a search that uses them all is looping
SPARE_TOKENS = 12
SECONDS_PER_POSITION = 2 / FRAMES_PER_SECOND  # the encoder halves the frame rate


@dataclass(frozen=True)
class Encoding:
    states: Any
    language: str
    duration: float
    """Seconds of real sound, before padding."""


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


class WhisperModel:
    def __init__(self, name: str, folder: Path) -> None:
        try:
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=usable_cores())
            self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises no narrower class
            raise ModelError(f"Cannot load {name} ({error}): run `s2s models remove {name}`, then fetch it.") from error
        self._end = self._special("endoftext")

    def encode(self, clip: Clip, language: str, window: float) -> Encoding:
        """The clip is at the recognition rate, and no longer than the window."""
        features = log_mel(clip.samples, self._model.n_mels, window)
        states = self._model.encode(ctranslate2.StorageView.from_array(features[np.newaxis]))
        return Encoding(states, language, clip.duration)

    def search(self, encoding: Encoding, hints: Sequence[str] = (), prefix: str = "") -> Search:
        forced = self.tokens(prefix)
        prompt = [*self._hint_prompt(hints), *self._task(encoding), self._special("notimestamps")]
        if len(forced) + SPARE_TOKENS > CONTEXT // 2:
            raise InputError("The known start of the sentence is too long for the recognizer.")
        budget = min(CONTEXT // 2, len(forced) + SPARE_TOKENS + round(TOKENS_PER_SECOND * encoding.duration))
        (result,) = self._model.generate(
            encoding.states,
            [prompt + forced],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            max_length=budget + max(budget, len(prompt)),  # CTranslate2 allows half of this, or what the prompt leaves
            suppress_blank=not forced,
            return_scores=True,
            return_no_speech_prob=True,
        )
        candidates = []
        for sequence, score_per_token in zip(result.sequences_ids, result.scores, strict=True):
            tokens = tuple(token for token in sequence if token < self._end)
            score = score_per_token * len(sequence)
            candidates.append(Candidate(tokens, self._text(tokens), score, finished=len(sequence) < budget - 1))
        return Search(tuple(candidates), result.no_speech_prob)

    def align(self, encoding: Encoding, tokens: Sequence[int]) -> list[Word]:
        """The words that the tokens spell, with times and confidences. Hints play no part, so they inflate nothing."""
        if not tokens:
            return []
        frames = max(FRAMES_PER_SECOND // 5, int(encoding.duration * FRAMES_PER_SECOND))
        (result,) = self._model.align(encoding.states, self._task(encoding), [list(tokens)], frames)
        # The path has a row for each token and one for the end of the text, and each starts where it is first met.
        rows, positions = np.array(result.alignments).T
        firsts = np.minimum(np.searchsorted(rows, np.arange(len(tokens) + 1)), len(rows) - 1)
        starts = np.minimum(positions[firsts] * SECONDS_PER_POSITION, encoding.duration)
        words = []
        for group in self._words(tokens):
            # Punctuation has no sound: its time is the pause, and doubt about it is not doubt about the word.
            spoken = [place for place in group if self._is_spoken(tokens[place])]
            if spoken and bare(text := self._text([tokens[place] for place in group])):
                time = TimeSpan(float(starts[spoken[0]]), float(starts[spoken[-1] + 1]))
                words.append(Word(text, time, min(result.text_token_probs[place] for place in spoken)))
        return words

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

    def _is_spoken(self, token: int) -> bool:
        text = self._tokenizer.decode([token])
        return bool(bare(text)) or "\ufffd" in text  # half of a letter's bytes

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

    def _task(self, encoding: Encoding) -> list[int]:
        return [self._special(name) for name in ("startoftranscript", encoding.language, "transcribe")]

    def _special(self, name: str) -> int:
        return int(self._tokenizer.token_to_id(f"<|{name}|>"))
