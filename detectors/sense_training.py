"""Trains the sense classifiers on the inventory's examples and on the corpus, whose translations show the sense."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from s2s.text.encoder import Vectors, load_encoder
from s2s.text.word_pieces import WIDTH
from s2s.translation.bitext import aligned_bitext
from s2s.translation.corpus import corpus_rows
from s2s.translation.loading import built_in_translator

from .logistic import Features
from .sense_classifier import (
    VECTOR_SCALE,
    Classifier,
    Profile,
    Reading,
    classifier,
    classifier_path,
    in_english,
    reading_of,
    unit,
)
from .sense_inventory import Sense, inventory, token_texts
from .sense_labels import CALIBRATING, FOLDS, Labelled, corpus_uses, example_uses, neutral_uses
from .sense_partition import learned_renderings

_MOST_ROWS = 20  # of the corpus that are read for one sense; the rest are only counted
_PENALTY = 1.0
_CORPUS_WEIGHT = 0.3  # its labels are noisier than the examples'


class Case(NamedTuple):
    reading: Reading
    senses: tuple[Sense, ...]
    """The right one, or all that a neutral sentence allows."""
    origin: str
    """example, corpus or neutral."""
    fold: int


def train(data: Path) -> None:
    """It needs nothing from `data`, which is kept for measuring."""
    vocabulary = built_in_translator().tables.vocabulary
    bitext = aligned_bitext(corpus_rows(), vocabulary)
    for language in ("en", "ar"):
        cases, counts = cases_and_counts(language)
        model = fitted(cases, counts, language)
        for sense, renderings in learned_renderings(bitext, language, vocabulary).items():
            model.profiles[sense.name].renderings = renderings
        store(model, language)


def cases_and_counts(language: str) -> tuple[list[Case], dict[Sense, int]]:
    """What is learned from, and how often the corpus has each sense."""
    by_sense = defaultdict(list)
    for each in corpus_uses(corpus_rows(), language):
        by_sense[each.senses[0]].append(each)
    read = (each for found in by_sense.values() for each in found[:: math.ceil(len(found) / _MOST_ROWS)])
    origins: dict[str, Iterator[Labelled]] = {
        "example": example_uses(language),
        "corpus": read,
        "neutral": neutral_uses(language),
    }
    cases = [
        Case(reading_of(each.use, each.bridge), each.senses, origin, each.fold)
        for origin, found in origins.items()
        for each in found
    ]
    return cases, {sense: len(found) for sense, found in by_sense.items()}


@cache
def _text_vector(text: str) -> Vectors:
    return load_encoder().sentence_vector(text)


def profiled(cases: Sequence[Case], counts: Mapping[Sense, int], language: str) -> Classifier:
    """A classifier that knows the senses from these cases, and has no weights yet."""
    by_sense = defaultdict(list)
    for case in cases:
        if case.origin != "neutral":
            by_sense[case.senses[0]].append(case)
    profiles: dict[str, Profile] = {}
    vectors: list[Vectors] = []
    for sense in (sense for senses in inventory(language).values() for sense in senses):
        own, start = by_sense[sense], len(vectors)
        vectors += _prototypes(sense, own)
        # The encoder has learned the English neighbours.
        neighbours = Counter(each for case in own if language != "en" for each in case.reading.neighbours)
        profiles[sense.name] = Profile(counts.get(sense, 0), len(own), dict(neighbours), {}, (start, len(vectors)))
    scaled = np.array(vectors, np.float32).reshape(-1, WIDTH) * VECTOR_SCALE
    return Classifier(profiles, scaled.round().clip(-127, 127).astype(np.int8))


def _prototypes(sense: Sense, cases: Sequence[Case]) -> list[Vectors]:
    if sense.language == "en":
        reading = load_encoder().read(sense.description.split())
        description, gloss, cues = unit(reading.senses[0]), unit(reading.topics.sum(0)), []
    else:
        vocabulary, description = built_in_translator().tables.vocabulary, np.zeros(WIDTH, np.float32)
        gloss = _text_vector(", ".join(sense.renderings["en"]))
        cues = [*sense.renderings["en"], *in_english(token_texts(" ".join(sense.cues), "ar", vocabulary), vocabulary)]
    word = unit(sum((case.reading.vectors[0] for case in cases), description))
    context = unit(sum((case.reading.vectors[1] for case in cases), gloss))
    return [description, word, context, gloss, *map(_text_vector, cues)]


def fitted(cases: Sequence[Case], counts: Mapping[Sense, int], language: str) -> Classifier:
    """No sentence is compared with itself, or was the encoder's, so that the probabilities suit new sentences."""
    folds = [CALIBRATING] if language == "en" else range(FOLDS)
    models = {fold: profiled([case for case in cases if case.fold != fold], counts, language) for fold in folds}
    unseen, vectorizer = [case for case in cases if case.fold in folds], DictVectorizer()
    rows = vectorizer.fit_transform(row for case in unseen for row in models[case.fold].features(case.reading))
    weights: Features = dict(
        zip(vectorizer.feature_names_, _maximum_entropy(rows, unseen).round(3).tolist(), strict=True)
    )
    return replace(profiled(cases, counts, language), weights=weights)


def _maximum_entropy(rows: sparse.csr_matrix, cases: Sequence[Case]) -> NDArray[np.float64]:
    """Each case has its own few senses to choose from, which scikit-learn's fixed classes cannot express."""
    sizes = [len(case.reading.use.senses) for case in cases]
    starts = np.cumsum([0, *sizes[:-1]])
    truth = np.array([(sense in case.senses) / len(case.senses) for case in cases for sense in case.reading.use.senses])
    trust = np.repeat([_CORPUS_WEIGHT if case.origin == "corpus" else 1 for case in cases], sizes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = rows @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        gradient = rows.T @ (trust * (np.exp(logs) - truth)) + _PENALTY * weights
        return -(trust * truth) @ logs + _PENALTY * weights @ weights / 2, gradient

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 250})
    return np.asarray(found.x)


def store(model: Classifier, language: str) -> None:
    path = classifier_path(language)
    stored = {
        "weights": model.weights,
        "profiles": {name: asdict(profile) for name, profile in model.profiles.items()},
    }
    np.save(path.with_suffix(".npy"), model.vectors)
    path.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    classifier.cache_clear()
