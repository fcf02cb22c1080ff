"""What the lexicon, the language model and the recognizer say of each word. Detectors share it by `Bridge.once`."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.recognition.hypothesis import Word
from s2s.text.knowledge import knowledge, word_set
from s2s.text.numbers import number_words
from s2s.text.scanning import unmarked
from s2s.text.tokens import END_MARKS, QUESTION, Token
from s2s.text.vocabulary import loose
from s2s.translation.language_model import END, START, LanguageModel, advance
from s2s.translation.names import is_common_word, known_names_in
from s2s.translation.tables import Tables

from .logistic import Features, logit

_LANGUAGE_MODELS = {"en": ("en",), "ar": ("ar", "acm")}


@dataclass(frozen=True)
class Clue:
    bare: str
    """In lower case, without punctuation, vowel marks or a possessive."""
    tokens: tuple[str, ...]
    is_number: bool
    is_function: bool
    is_known: bool
    is_common: bool
    """Known as something other than a name."""
    is_frequent: bool
    """Whether the corpus has it, as it is written, more than twice."""
    is_listed: bool
    """All or part of a name that the lexicon has."""
    opens: bool
    """Whether it starts a sentence."""
    closes: bool
    """Whether punctuation follows it."""
    capital: bool
    """Whether it has a capital that says something, unlike that of a first word or of shouted text."""


@cache
def listed(language: str, key: str) -> frozenset[str]:
    """One of the lists in the language's `speech-detectors.toml`."""
    return frozenset(knowledge(language, "speech-detectors")[key].split())


def bare(word: str) -> str:
    return re.sub(r"^\W+|('s)?\W*$", "", unmarked(word).lower())


def is_mark(token: Token) -> bool:
    return token.text == "," or token.text in END_MARKS


def clues(bridge: Bridge) -> list[Clue]:
    language, vocabulary = bridge.language, bridge.translator.tables.vocabulary
    by_word: list[list[Token]] = [[] for _ in bridge.words]
    for token in bridge.tokens:
        for at in token.span.indexes:
            by_word[at].append(token)
    in_names = {
        at
        for start, end, _ in known_names_in([token.text for token in bridge.tokens], vocabulary)
        for token in bridge.tokens[start:end]
        for at in token.span.indexes
    }
    mixed = len(bridge.words) <= 3 or any(word.text[:1].islower() for word in bridge.words)
    counts = vocabulary.english_counts if language == "en" else vocabulary.arabic_counts
    found, opens = [], True
    for at, (word, own) in enumerate(zip(bridge.words, by_word, strict=True)):
        texts = tuple(token.text for token in own if not is_mark(token))
        content = [text for text in texts if text not in word_set(language, "function_words") and text[0] != "#"]
        is_number, letters = any(token.value for token in own), word.text.lstrip("\"'“‘(")
        found.append(
            Clue(
                bare(word.text),
                texts,
                is_number,
                is_function=not content and not is_number,
                is_known=all(vocabulary.knows(text, language) for text in content),
                is_common=all(is_common_word(text, language, vocabulary) for text in content),
                is_frequent=counts.get(bare(word.text), 0) > 2,
                is_listed=at in in_names,
                opens=opens,
                closes=any(map(is_mark, own)),
                capital=mixed and not opens and letters[:1].isupper() and not letters.isupper() and bool(content),
            )
        )
        opens = any(token.text in END_MARKS for token in own)
    return found


def follows_title(all_clues: Sequence[Clue], at: int, language: str) -> bool:
    return at > 0 and all_clues[at - 1].bare in listed(language, "titles") and not all_clues[at - 1].closes


def misfit(bridge: Bridge, at: int) -> float:
    """How much an English word looks like a mishearing of another, by its sentence alone."""
    return max(bridge.once(encoded).log_odds("misfit", at), -8.0) / 3


def comparable(words: list[str], bridge: Bridge) -> list[Token]:
    """Tokens that are equal however a number, a contraction or a hamza is written."""
    tokens = bridge.translator.tables.vocabulary.tokens(words, bridge.language)
    values = number_words(bridge.language).values
    return [
        token._replace(text=loose(token.value or str(values.get(token.text, token.text))))
        for token in tokens
        if not is_mark(token)
    ]


def _with_spellings_merged(word: Word, bridge: Bridge) -> Word:
    """Doubt between "8" and "eight" is no doubt about what was said."""

    def sound(text: str) -> list[str]:
        return [token.text for token in comparable(text.split(), bridge)]

    others = tuple(each for each in word.alternatives if sound(each.text) != sound(word.text))
    same = sum(each.probability for each in word.alternatives if each not in others)
    return replace(word, confidence=min(word.confidence + same, 0.99), alternatives=others) if same else word


def hearing(bridge: Bridge, at: int) -> Features:
    """How sure the recognizer was of a word, its neighbours and the utterance."""
    words, word = bridge.words, _with_spellings_merged(bridge.words[at], bridge)
    around = [other.confidence for other in words[max(at - 6, 0) : at + 7] if other is not word] or [0.8]
    rivals = sum(other.probability for other in word.alternatives)
    features = {
        "confidence": logit(word.confidence) / 2,
        "doubt": 1 - word.confidence,
        "doubt of first": (1 - word.confidence) * (at == 0),
        "doubt before": 1 - words[at - 1].confidence if at else 0.0,
        "doubt after": 1 - words[at + 1].confidence if at + 1 < len(words) else 0.0,
        "doubt around": 2 * (1 - sum(around) / len(around)),
        "rivals": 2 * rivals,
        "has rivals": float(rivals > 0.02),
        "number of rivals": len(word.alternatives) / 2,
    }
    if word.time and (letters := sum(map(str.isalpha, word.text))):
        features["slow"] = math.log(max(word.time.duration, 0.02) / (letters + 2) / 0.05)
    return features


def surprisals(tokens: Sequence[str], language: str, tables: Tables) -> list[float]:
    """Of each token of one sentence and then of its end, read as the variety and mood that suit it best."""
    numbers, question = [*tables.numbered(tokens).tolist(), END], tables.numbers[QUESTION]
    readings = (
        _surprisals(tables.directions[variety].language_model, [*opening, *numbers])[len(opening) :]
        for variety in _LANGUAGE_MODELS[language]
        for opening in ([START], [START, question])
    )
    return min(readings, key=sum)


def _surprisals(model: LanguageModel, numbers: list[int]) -> list[float]:
    found, state = [], 0
    for number in numbers:
        log_probability, state = advance(model, state, number)
        found.append(-float(log_probability))
    return found


def sentence_places(all_clues: Sequence[Clue]) -> list[range]:
    """The words of each sentence."""
    starts = [at for at, clue in enumerate(all_clues) if clue.opens]
    return [range(start, end) for start, end in zip(starts, [*starts[1:], len(all_clues)], strict=True)]
