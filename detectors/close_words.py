"""What a doubtful word may have been: one of the recognizer's alternatives, or a known word that sounds close."""

import math
from collections.abc import Iterator
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from s2s.dialogue.bridge import Bridge
from s2s.text.encoder import load_encoder
from s2s.text.knowledge import knowledge
from s2s.text.scanning import unmarked
from s2s.text.vocabulary import Vocabulary, loose

from .clues import bare, clues, is_mark, listed, misfit, surprisals
from .logistic import Features

_NEAREST = 16
_MOST_READ = 3  # by the encoder, of the candidates for one word
_LEAST_LIKENESS = 0.66
_LONGEST_WORD = 24  # letters
_CONTEXT = 4  # words on each side


def candidates(bridge: Bridge, at: int, doubt: float) -> Iterator[tuple[str, Features]]:
    """Each with the features by which it is judged. `doubt` is the chance that the word is wrong."""
    language, vocabulary = bridge.language, bridge.translator.tables.vocabulary
    clue, word = bridge.once(clues)[at], bridge.words[at]
    heard = {unmarked(other.text): other.probability for other in word.alternatives if other.text}
    offered = {loose(bare(text)) for text in heard}
    near = [text for text in _sounding_like(clue.bare, language, vocabulary) if loose(text) not in offered]
    costs = {}
    for text in (*heard, *near):
        tokens = [token.text for token in vocabulary.tokens(text.split(), language) if not is_mark(token)]
        if tokens and tuple(tokens) != clue.tokens and all(vocabulary.knows(token, language) for token in tokens):
            costs[text] = _cost(bridge, at, tokens)
    own = _cost(bridge, at, list(clue.tokens))
    edits = {text: _edits(clue.bare, bare(text), language) for text in costs}
    # A noisy channel: the language model, less a price for each sound that differs.
    fits = {text: -cost - 2 * sum(edits[text]) + 3 * (text in heard) for text, cost in costs.items()}
    best = sorted(fits, key=fits.__getitem__, reverse=True)[:_MOST_READ] if language == "en" else []
    for text, cost in costs.items():
        found = {
            "gain": min(max(own - cost, -10), 12) / 4,
            "lead": min(
                max(fits[text] - max((fit for other, fit in fits.items() if other != text), default=-99), -8), 6
            )
            / 3,
            "letters changed": edits[text][0],
            "sounds changed": edits[text][1],
            "consonants changed": edits[text][2],
            "share changed": 2 * sum(edits[text]) / max(len(clue.bare), 1),
            "alternative": text in heard,
            "heard": 3 * math.sqrt(heard.get(text, 0.0)),
            "unknown": not clue.is_known,
            "capital": clue.capital,
            "doubt": 2 * doubt,
        }
        found |= _in_place(bridge, at, text) if text in best else {}
        yield text, {name: float(value) for name, value in found.items()}


def _in_place(bridge: Bridge, at: int, text: str) -> Features:
    """How much better the encoder likes the sentence with this text."""
    theirs = max(load_encoder().tried([word.text for word in bridge.words], at, text)["misfit"], -8.0) / 3
    return {"read": 1.0, "misfit": theirs, "misfit of heard": misfit(bridge, at)}


def _edits(one: str, other: str, language: str) -> list[int]:
    """The distance in letters, in sounds, and in sounds without the vowels."""
    sounds = _sound(one, language), _sound(other, language)
    consonants = ([letter for letter in each if letter not in listed(language, "vowels")] for each in sounds)
    return [Levenshtein.distance(*pair) for pair in ((loose(one), loose(other)), sounds, tuple(consonants))]


def _cost(bridge: Bridge, at: int, tokens: list[str]) -> float:
    """The surprisal of the nearby words, with these tokens in the place of one."""
    all_clues = bridge.once(clues)
    before = [token for clue in all_clues[max(at - _CONTEXT, 0) : at] for token in clue.tokens]
    after = [token for clue in all_clues[at + 1 : at + 1 + _CONTEXT] for token in clue.tokens]
    return sum(surprisals([*before, *tokens, *after], bridge.language, bridge.translator.tables))


def _sounding_like(word: str, language: str, vocabulary: Vocabulary) -> list[str]:
    if not 3 <= len(word) <= _LONGEST_WORD:
        return []
    words, sounds = _known_words(language, vocabulary)
    found = process.extract(
        _sound(word, language),
        sounds,
        scorer=Levenshtein.normalized_similarity,
        limit=_NEAREST,
        score_cutoff=_LEAST_LIKENESS,
    )
    return [words[place] for _, _, place in found]


@cache
def _known_words(language: str, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """The commonest first, so that they win ties."""
    counts = vocabulary.english_counts if language == "en" else vocabulary.arabic_counts
    rare = sorted(vocabulary.english.keys() - counts.keys()) if language == "en" else []
    words = [word for word in (*sorted(counts, key=lambda word: -counts[word]), *rare) if word.isalpha()]
    return words, _sound(" ".join(words), language).split()


def _sound(text: str, language: str) -> str:
    return text.translate(_alike(language))


@cache
def _alike(language: str) -> dict[int, str]:
    groups = knowledge(language, "speech-detectors")["sound_alike"].split()
    return {ord(letter): group[0] for group in groups for letter in group}
