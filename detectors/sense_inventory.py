"""The ambiguous words of each language: their senses, and where a sentence or its translation shows one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from s2s.dialogue.bridge import Bridge
from s2s.folders import data_path
from s2s.languages import LANGUAGES
from s2s.text.english import english_forms
from s2s.text.knowledge import knowledge, table_rows, word_set
from s2s.text.tokens import END_MARKS, WordSpan
from s2s.text.vocabulary import Vocabulary
from s2s.translation.names import known_names_in

KEY_WITH_CONTENT = 2


@dataclass(frozen=True, eq=False)
class Sense:
    word: str
    language: str
    harm: float
    """1 as a rule, 2 for a word whose wrong sense is dangerous, and 0.5 for one that carries little."""
    parts_of_speech: tuple[str, ...]
    gloss: str
    key_phrases: tuple[str, ...]
    cues: tuple[str, ...]
    renderings: Mapping[str, tuple[str, ...]]
    """By target language. Iraqi lists only what Standard Arabic lacks."""
    examples: tuple[str, ...]
    held_out: str

    @property
    def name(self) -> str:
        return f"{self.word}: {self.gloss}"

    @property
    def description(self) -> str:
        """What the encoder reads in place of a dictionary's definition."""
        return f"{self.name}; {' '.join(self.cues[:10])}"


@dataclass(frozen=True)
class Use:
    """An ambiguous word in a sentence."""

    at: int
    """Its place among the tokens."""
    span: WordSpan
    senses: tuple[Sense, ...]
    """Those that this form can have: "mines" is never "belonging to me"."""

    @property
    def word(self) -> str:
        return self.senses[0].word


def matching(language: str) -> dict[str, Any]:
    return knowledge(language, "senses/matching")


@cache
def inventory(language: str) -> dict[str, list[Sense]]:
    senses = defaultdict(list)
    for path in sorted(data_path(language, "senses").glob("*.tsv")):
        for row in table_rows(path):
            senses[row["word"]].append(_sense(row, language))
    return dict(senses)


def _sense(row: dict[str, str], language: str) -> Sense:
    return Sense(
        row["word"],
        language,
        float(row["harm"]),
        tuple(row["pos"].split()),
        row["gloss"],
        tuple(row["key_phrases"].split(", ")),
        tuple(row["cues"].split()),
        {to: () if row[to] == "-" else tuple(row[to].split(", ")) for to in LANGUAGES if to in row},
        tuple(row["examples"].split(" | ")),
        row["held_out"],
    )


@cache
def senses_by_form(language: str) -> dict[str, tuple[Sense, ...]]:
    words, found = inventory(language), defaultdict(list)
    for word, senses in words.items():
        for sense in senses:
            # A form with its own entry, such as "left", belongs to that entry alone.
            for form in {word} | (_forms(sense) - words.keys() - set(matching(language)["not_forms"].split())):
                found[form].append(sense)
    return {form: tuple(senses) for form, senses in found.items() if len(senses) > 1}


def _forms(sense: Sense) -> set[str]:
    if sense.language == "en":
        return {form for kind in sense.parts_of_speech for form in english_forms(sense.word, kind).values()}
    # Arabic inflections are spelt apart, and so are not ambiguous. The article stays on a word that is also a name.
    return {sense.word, f"ال{sense.word}", matching("ar")["spellings"].get(sense.word, sense.word)}


def uses(bridge: Bridge) -> list[Use]:
    forms, tokens = senses_by_form(bridge.language), bridge.tokens
    found = [Use(at, token.span, forms[token.text]) for at, token in enumerate(tokens) if token.text in forms]
    return [use for use in found if _stands_alone(use, bridge) and not _is_name(use, bridge)]


def _stands_alone(use: Use, bridge: Bridge) -> bool:
    """A constraint holds a whole written word, so it cannot be put on half of "left-handed"."""
    return sum(token.span == use.span and token.text.isalnum() for token in bridge.tokens) == 1


def _is_name(use: Use, bridge: Bridge) -> bool:
    texts, vocabulary = [token.text for token in bridge.tokens], bridge.translator.tables.vocabulary
    opens = not use.at or texts[use.at - 1] in END_MARKS
    if not opens and bridge.text_of(use.span).istitle() and use.word not in vocabulary.capitals:
        return True
    return any(start <= use.at < end and end - start > 1 for start, end, _ in known_names_in(texts, vocabulary))


def token_texts(text: str, language: str, vocabulary: Vocabulary) -> list[str]:
    return [token.text for token in vocabulary.tokens(text.split(), language)]


def is_content(token: str, language: str) -> bool:
    return token.isalpha() and token not in word_set(language, "function_words")


@lru_cache(maxsize=50_000)
def lemmas(token: str, language: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The token and every dictionary form that it may be an inflection of."""
    readings = vocabulary.readings(token, language) if is_content(token, language) else ()
    if language == "en":
        return frozenset((token, *(reading.entry.english for reading in readings)))
    return frozenset((token, *(reading.lemma.citation for reading in readings)))


def _opens_with(tokens: Sequence[str], phrase: Sequence[str], language: str, vocabulary: Vocabulary) -> bool:
    return len(tokens) >= len(phrase) and all(
        lemmas(token, language, vocabulary) & lemmas(word, language, vocabulary)
        for token, word in zip(tokens, phrase, strict=False)
    )


@lru_cache(maxsize=5_000)
def _key_phrase_sides(sense: Sense, vocabulary: Vocabulary) -> list[tuple[list[str], list[str]]]:
    """The tokens before and after the word in each key phrase, nearest first."""
    phrases = (token_texts(phrase, sense.language, vocabulary) for phrase in sense.key_phrases)
    places = ((tokens, at) for tokens in phrases for at, token in enumerate(tokens) if token in _forms(sense))
    return [(tokens[:at][::-1], tokens[at + 1 :]) for tokens, at in places]


def key_phrase_strength(sense: Sense, tokens: Sequence[str], at: int, vocabulary: Vocabulary) -> int:
    """2 for a key phrase with another content word ("water tank"), 1 for one without ("is mine"), or else 0."""
    language, skipped = sense.language, matching(sense.language)["skipped"].split()

    def fits(side: Sequence[str], phrase: list[str]) -> bool:
        # "In charge" is not "in the charge", so only a clitic may part the word from a function word.
        has_content = any(is_content(token, language) for token in phrase)
        versions = side, [token for token in side if token not in skipped or not (has_content or "+" in token)]
        return any(_opens_with(version, phrase, language, vocabulary) for version in versions)

    return max(
        (
            KEY_WITH_CONTENT if any(is_content(token, language) for token in (*before, *after)) else 1
            for before, after in _key_phrase_sides(sense, vocabulary)
            if fits(tokens[:at][::-1], before) and fits(tokens[at + 1 :], after)
        ),
        default=0,
    )


@lru_cache(maxsize=5_000)
def _cue_lemmas(sense: Sense, vocabulary: Vocabulary) -> frozenset[str]:
    tokens = token_texts(" ".join(sense.cues), sense.language, vocabulary)
    return frozenset(vocabulary.root(token, sense.language) for token in tokens if token.isalpha()) - {sense.word}


def cue_count(sense: Sense, tokens: Iterable[str], vocabulary: Vocabulary) -> int:
    said = {lemma for token in tokens for lemma in lemmas(token, sense.language, vocabulary)}
    return len(said & _cue_lemmas(sense, vocabulary))


@lru_cache(maxsize=20_000)
def _rendering_tokens(rendering: str, language: str, vocabulary: Vocabulary) -> list[str]:
    tokens = vocabulary.tokens(rendering.split(), language, respell=False)
    return [token.text for token in tokens if token.text != "ال+"]


def rendered(
    renderings: Mapping[Sense, Iterable[str]], tokens: Sequence[str], language: str, vocabulary: Vocabulary
) -> Iterator[tuple[Sense, list[int]]]:
    """Each sense that these target tokens show, and where. A longer rendering hides one inside it."""
    places = [at for at, token in enumerate(tokens) if token != "ال+"]
    bare = [tokens[at] for at in places]
    found = [
        (sense, places[start : start + len(phrase)])
        for sense, texts in renderings.items()
        for phrase in (_rendering_tokens(text, language, vocabulary) for text in texts)
        for start in range(len(bare))
        if phrase and _opens_with(bare[start : start + len(phrase)], phrase, language, vocabulary)
    ]
    return ((sense, where) for sense, where in found if not any(set(where) < set(other) for _, other in found))
