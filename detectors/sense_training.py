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

from s2s.dialogue.bridge import Bridge, Memory
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.encoder import WIDTH, Vectors, load_encoder
from s2s.translation.bitext import aligned_bitext
from s2s.translation.corpus import Row, corpus_rows
from s2s.translation.loading import built_in_translator

from .sense_classifier import (
    KINDS,
    VECTOR_SCALE,
    Classifier,
    Features,
    Profile,
    Reading,
    classifier,
    classifier_path,
    in_english,
    kind_shares,
    reading_of,
    unit,
)
from .sense_inventory import Sense, Use, inventory, matching, rendered, token_texts, uses
from .sense_partition import learned_renderings

FOLDS = 5  # as many as a sense has examples
_MOST_ROWS = 48  # of the corpus that are read for one sense; the rest are only counted
_PENALTY = 1.0
_KIND_PENALTY = 0.1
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
    rows, vocabulary = corpus_rows(), built_in_translator().tables.vocabulary
    bitext = aligned_bitext(rows, vocabulary)
    for language in ("en", "ar"):
        labelled = corpus_uses(rows, language)
        cases = [*example_cases(language), *corpus_cases(labelled), *neutral_cases(language)]
        counts = {sense: len(found) for sense, found in labelled.items()}
        model = fitted(cases, counts, language)
        for sense, renderings in learned_renderings(bitext, language, vocabulary).items():
            model.profiles[sense.name].renderings = renderings
        store(model, language)


def typed(text: str, language: str, to: str | None = None) -> Bridge:
    to = to or ("ar" if language == "en" else "en")
    return Bridge(Hypothesis.typed(text, language), to, "man", built_in_translator(), Memory())


def use_of(sense: Sense, bridge: Bridge) -> Use | None:
    """None where the word's form leaves it only this sense."""
    return next((use for use in uses(bridge) if sense in use.senses), None)


def example_cases(language: str) -> Iterator[Case]:
    for senses in inventory(language).values():
        for sense in senses:
            for number, text in enumerate(sense.examples):
                if use := use_of(sense, bridge := typed(text, language)):
                    yield Case(reading_of(use, bridge), (sense,), "example", number % FOLDS)


def neutral_cases(language: str) -> Iterator[Case]:
    for word, senses in inventory(language).items():
        nouns = tuple(sense for sense in senses if "noun" in sense.parts_of_speech)
        for number, frame in enumerate(matching(language)["neutral"] if len(nouns) > 1 and nouns[0].harm > 1 else ()):
            if use := use_of(nouns[0], bridge := typed(frame.format(word), language)):
                yield Case(reading_of(use, bridge), nouns, "neutral", number % FOLDS)


def corpus_uses(rows: Sequence[Row], language: str) -> dict[Sense, list[tuple[Use, Bridge]]]:
    """Every use whose translation has the renderings of exactly one sense."""
    labelled = defaultdict(list)
    sources, targets = (("en",), ("ar", "acm")) if language == "en" else (("ar", "acm"), ("en",))
    for row in rows:
        for text in dict.fromkeys(row.text[source] for source in sources):
            found = uses(bridge := typed(text, language))
            for use in found:
                shown = {sense for to in targets for sense in _shown(use, row, to)}
                if len(shown) == 1 and sum(other.word == use.word for other in found) == 1:
                    labelled[shown.pop()].append((use, bridge))
    return labelled


def _shown(use: Use, row: Row, to: str) -> set[Sense]:
    vocabulary, side = built_in_translator().tables.vocabulary, side_of(to)
    renderings = {sense: {*sense.renderings[to], *sense.renderings[side]} for sense in use.senses}
    return {sense for sense, _ in rendered(renderings, token_texts(row.text[to], side, vocabulary), side, vocabulary)}


def corpus_cases(labelled: Mapping[Sense, list[tuple[Use, Bridge]]]) -> Iterator[Case]:
    for sense, found in labelled.items():
        step = math.ceil(len(found) / _MOST_ROWS)
        for number, (use, bridge) in enumerate(found[::step]):
            yield Case(reading_of(use, bridge), (sense,), "corpus", number % FOLDS)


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
        neighbours = Counter(neighbour for case in own for neighbour in case.reading.neighbours)
        profiles[sense.name] = Profile(counts.get(sense, 0), len(own), dict(neighbours), {}, (start, len(vectors)))
    scaled = np.array(vectors, np.float32).reshape(-1, WIDTH) * VECTOR_SCALE
    return Classifier(profiles, scaled.round().clip(-127, 127).astype(np.int8))


def _prototypes(sense: Sense, cases: Sequence[Case]) -> list[Vectors]:
    if sense.language == "en":
        gloss, cues = _text_vector(f"{sense.word}: {sense.gloss}"), list(sense.cues)
    else:
        vocabulary = built_in_translator().tables.vocabulary
        gloss = _text_vector(", ".join(sense.renderings["en"]))
        cues = [*sense.renderings["en"], *in_english(token_texts(" ".join(sense.cues), "ar", vocabulary), vocabulary)]
    read = [(case.origin, case.reading.vectors) for case in cases]
    word, context = (unit(sum((vectors[row] for _, vectors in read), gloss)) for row in (0, 1))
    examples = [vectors[0] for origin, vectors in read if origin == "example"]
    examples += [word] * (len(sense.examples) - len(examples))
    return [word, context, gloss, *examples, *map(_text_vector, cues)]


def out_of_fold_features(cases: Sequence[Case], counts: Mapping[Sense, int], language: str) -> list[list[Features]]:
    """No sentence is compared with itself, so that the weights and probabilities suit new sentences."""
    models = [profiled([case for case in cases if case.fold != fold], counts, language) for fold in range(FOLDS)]
    return [models[case.fold].features(case.reading) for case in cases]


def fitted(cases: Sequence[Case], counts: Mapping[Sense, int], language: str) -> Classifier:
    weights, kind_weights = fitted_weights(cases, out_of_fold_features(cases, counts, language))
    return replace(profiled(cases, counts, language), weights=weights, kind_weights=kind_weights)


def fitted_weights(cases: Sequence[Case], features: Sequence[list[Features]]) -> tuple[Features, list[list[float]]]:
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(row for rows in features for row in rows)
    names = vectorizer.feature_names_
    own = [sparse.csr_matrix(np.kron(kind_shares(case.reading.use), case.reading.vectors[0])) for case in cases]
    rows = sparse.hstack([rows, sparse.vstack(own)], "csr")
    penalties = np.where(np.arange(rows.shape[1]) < len(names), _PENALTY, _KIND_PENALTY)
    found = _maximum_entropy(rows, cases, penalties).round(3)
    return dict(zip(names, found.tolist(), strict=False)), found[len(names) :].reshape(len(KINDS), -1).tolist()


def _maximum_entropy(
    rows: sparse.csr_matrix, cases: Sequence[Case], penalties: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Each case has its own few senses to choose from, which scikit-learn's fixed classes cannot express."""
    sizes = [len(case.reading.use.senses) for case in cases]
    starts = np.cumsum([0, *sizes[:-1]])
    truth = np.array([(sense in case.senses) / len(case.senses) for case in cases for sense in case.reading.use.senses])
    trust = np.repeat([_CORPUS_WEIGHT if case.origin == "corpus" else 1 for case in cases], sizes)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = rows @ weights
        logs = scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        gradient = rows.T @ (trust * (np.exp(logs) - truth)) + penalties * weights
        return -(trust * truth) @ logs + penalties @ weights**2 / 2, gradient

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 250})
    return np.asarray(found.x)


def store(model: Classifier, language: str) -> None:
    path = classifier_path(language)
    stored = {
        "weights": model.weights,
        "kind_weights": model.kind_weights,
        "profiles": {name: asdict(profile) for name, profile in model.profiles.items()},
    }
    np.save(path.with_suffix(".npy"), model.vectors)
    path.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    classifier.cache_clear()
