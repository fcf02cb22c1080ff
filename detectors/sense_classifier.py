"""One MaxEnt model for all the ambiguous words of a language. It scores how well a sentence fits each sense."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.folders import data_path
from s2s.languages import side_of
from s2s.text.encoder import Vectors, load_encoder
from s2s.text.vocabulary import Vocabulary
from s2s.text.word_pieces import WIDTH

from .logistic import Features
from .sense_inventory import Sense, Use, cue_count, is_content, key_phrase_strength, rendered

VECTOR_SCALE = 400  # a unit vector is stored as whole numbers of this many parts
_WINDOW = 8  # tokens on either side
_FEW_WORDS = 2  # other content words; so few seldom settle a sense
_SMOOTHING = 3.0  # sentences' worth of trust in what all the senses of a word share


@dataclass
class Profile:
    """What training has seen of one sense."""

    count: int = 0
    """Corpus rows."""
    read: int = 0
    """The rows and examples that were read."""
    neighbours: dict[str, int] = field(default_factory=dict)
    """How many of those had each neighbour."""
    renderings: dict[str, list[str]] = field(default_factory=dict)
    """By target language: the further target words of its partition of the phrase pairs."""
    rows: tuple[int, int] = (0, 0)
    """Its vectors: its description, the mean of its uses, the mean of their contexts, its gloss, and any cues."""


@dataclass(frozen=True)
class Reading:
    """What one sentence says of one use, whatever has been learned."""

    use: Use
    keys: list[int]
    cues: list[int]
    neighbours: list[str]
    frame: tuple[str, str]
    """The function word or the part of speech on either side."""
    vectors: Vectors
    """Of the word, of the rest of the sentence, and of each other content word."""

    @property
    def is_bare(self) -> bool:
        """Whether a dangerous word has no key phrase or cue beside it to point to a sense."""
        return self.use.senses[0].harm > 1 and not any(self.keys) and not any(self.cues)

    @property
    def is_short(self) -> bool:
        return self.is_bare and self.content_words <= _FEW_WORDS

    @property
    def content_words(self) -> int:
        return sum(neighbour.startswith("near ") for neighbour in self.neighbours)


def unit(vectors: Vectors) -> Vectors:
    result: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return result


def in_english(stems: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """The dictionary's first word for each Arabic stem that it has."""
    entries = (
        (reading.entry for reading in vocabulary.readings(stem, "ar") if len(reading.lemma.words) == 1)
        for stem in stems
    )
    return [entry.english for found in entries if (entry := next(found, None))]


def reading_of(use: Use, bridge: Bridge) -> Reading:
    language, vocabulary = bridge.language, bridge.translator.tables.vocabulary
    first = max(use.at - _WINDOW, 0)
    tokens, at = bridge.tokens[first : use.at + _WINDOW + 1], use.at - first
    texts = [token.text for token in tokens]
    content = [token for token in tokens if token.span != use.span and is_content(token.text, language)]
    far, before, form, after, beyond = [".", ".", *texts, ".", "."][at : at + 5]
    neighbours = [f"form {form}", f"before {before}", f"after {after}", f"pair {far} {before} _"]
    neighbours += [f"pair _ {after} {beyond}", *{f"near {vocabulary.root(each.text, language)}" for each in content}]

    def kind(text: str) -> str:
        readings = vocabulary.readings(text, language)
        return text if not is_content(text, language) else readings[0].entry.part_of_speech if readings else "unknown"

    if language == "en":
        words = bridge.once(encoded)
        own, others = words.senses[use.span.start], words.topics[[token.span.start for token in content]]
    else:
        # There is no encoder for Arabic, but the dictionary's English for the other words still shows the topic.
        others = load_encoder().read(in_english([token.text for token in content], vocabulary)).topics
        own = np.zeros(WIDTH, np.float32)
    return Reading(
        use,
        [key_phrase_strength(sense, texts, at, vocabulary) for sense in use.senses],
        [cue_count(sense, (*texts[:at], *texts[at + 1 :]), vocabulary) for sense in use.senses],
        sorted(neighbours),
        (kind(before), kind(after)),
        unit(np.vstack([own, others.sum(0), others])),
    )


@dataclass(frozen=True)
class Classifier:
    profiles: Mapping[str, Profile]
    vectors: NDArray[np.int8]
    weights: Mapping[str, float] = field(default_factory=dict)

    def profile(self, sense: Sense) -> Profile:
        """A sense added since training has only its key phrases and cues to go on."""
        return self.profiles.get(sense.name) or Profile()

    def renderings(self, sense: Sense, to: str) -> tuple[str, ...]:
        """Iraqi speakers use the Standard words too."""
        learned = self.profile(sense).renderings
        varieties = (to, side_of(to))
        listed = (text for variety in varieties for text in sense.renderings[variety])
        return tuple(dict.fromkeys((*listed, *learned.get(to, ()))))

    def translated_as(self, use: Use, bridge: Bridge) -> set[Sense]:
        """The senses that the translation shows for this word. Two senses may share a rendering."""
        vocabulary, words, side = bridge.translator.tables.vocabulary, bridge.translation.words, side_of(bridge.to)
        tokens = vocabulary.tokens([word.text for word in words], side, respell=False)
        renderings = {sense: self.renderings(sense, bridge.to) for sense in use.senses}
        found = list(rendered(renderings, [token.text for token in tokens], side, vocabulary))
        sources = [words[token.span.start].source for token in tokens]
        own = {at for at, source in enumerate(sources) if source and source.overlaps(use.span)}
        # The alignment is not always right, so a rendering elsewhere counts if there is none in its place.
        return {sense for sense, where in found if own & set(where)} or {sense for sense, _ in found}

    def features(self, reading: Reading) -> list[Features]:
        senses = reading.use.senses
        profiles = [self.profile(sense) for sense in senses]
        sizes = [profile.read + 1 for profile in profiles]
        rows = []
        for at, (sense, profile) in enumerate(zip(senses, profiles, strict=True)):
            row = {f"key {reading.keys[at]}": 1.0, "cues": math.sqrt(reading.cues[at])}
            row["prior"] = math.log(profile.count + 2)
            row |= _neighbour_fit(reading.neighbours, at, profiles, sizes)
            row |= self._similarities(reading, sense, profile)
            if reading.is_bare:
                # Habit is no reason to be sure of a dangerous word, so here everything has a weight of its own.
                regime = "short" if reading.is_short else "bare"
                row = {f"{regime} {name}": value for name, value in row.items()}
            rows.append(row | dict(_grammar(reading, sense)))
        return rows

    def _similarities(self, reading: Reading, sense: Sense, profile: Profile) -> Features:
        start, end = profile.rows
        if start == end:
            return {}
        # Tenths, so that the penalty on large weights treats them like the other features.
        word, context, *_ = near = reading.vectors @ self.vectors[start:end].T.astype(np.float32) * 10 / VECTOR_SCALE
        return {
            "word to description": word[0],
            "word to uses": word[1],
            "context to contexts": context[2],
            "context to gloss": context[3],
            "context to cues": context[4:].sum() / max(len(context[4:]), 1),
            "neighbour to cue": near[2:, 4:].max(initial=0),
        }

    def scores(self, reading: Reading) -> NDArray[np.float64]:
        """The log odds of each sense, from the sentence alone."""
        return np.array(
            [sum(self.weights.get(name, 0) * value for name, value in row.items()) for row in self.features(reading)]
        )


def _grammar(reading: Reading, sense: Sense) -> Iterator[tuple[str, float]]:
    for kind in sense.parts_of_speech:
        yield f"{kind} after {reading.frame[0]}", 1 / len(sense.parts_of_speech)
        yield f"{kind} before {reading.frame[1]}", 1 / len(sense.parts_of_speech)


def _neighbour_fit(neighbours: list[str], at: int, profiles: list[Profile], sizes: list[int]) -> Features:
    """For each kind of neighbour, how much likelier this sense makes those that are here than the word does."""
    fit: Features = {}
    for neighbour in neighbours:
        counts = [profile.neighbours.get(neighbour, 0) for profile in profiles]
        if usual := sum(count / size for count, size in zip(counts, sizes, strict=True)) / len(sizes):
            ratio = (counts[at] / usual + _SMOOTHING) / (sizes[at] + _SMOOTHING)
            kind = neighbour.split()[0]
            fit[kind] = fit.get(kind, 0) + math.log(ratio)
    return fit


def softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    odds = np.exp(scores - scores.max())
    chances: NDArray[np.float64] = odds / odds.sum()
    return chances


def classifier_path(language: str) -> Path:
    """Its vectors are beside it, in a `.npy` file."""
    return data_path("detectors", f"sense-{language}.json")


@cache
def classifier(language: str) -> Classifier:
    path = classifier_path(language)
    stored = json.loads(path.read_text(encoding="utf-8"))
    profiles = {name: Profile(**profile) for name, profile in stored["profiles"].items()}
    return Classifier(profiles, np.load(path.with_suffix(".npy")), stored["weights"])
