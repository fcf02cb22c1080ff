"""Fitting and storing the models of logistic.py."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from s2s.dialogue.bridge import Bridge, Memory
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.loading import built_in_translator

from .logistic import ANY_ENGINE, Features, Model, logit, models, models_path
from .recordings import Recording, Take

Example = tuple[Features, bool]
_SMALLEST_WEIGHT = 0.06  # of a sparse feature that is worth storing
_MANY_FEATURES = 1000


def fitted(examples: Sequence[Example], *, strength: float = 1.0, prior: float | None = None) -> Model:
    """`prior` is the share of positive cases expected in use, where the examples have another."""
    vectorizer = DictVectorizer(dtype=np.float32)
    rows, labels = vectorizer.fit_transform(features for features, _ in examples), [label for _, label in examples]
    names = vectorizer.feature_names_
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    fit = LogisticRegression(C=strength, solver="liblinear", intercept_scaling=10, tol=1e-3, random_state=0)
    weights = [round(float(weight), 3) for weight in fit.fit(rows, labels).coef_[0]]
    least = _SMALLEST_WEIGHT if len(names) > _MANY_FEATURES else 0.0
    shift = 0.0 if prior is None else logit(prior) - logit(float(np.mean(labels)))
    return Model(
        {name: weight for name, weight in zip(names, weights, strict=True) if abs(weight) > least},
        round(float(fit.intercept_[0]) + shift, 3),
    )


def fitted_by_engine(
    recordings: Sequence[Recording],
    examples_of: Callable[[Take, Bridge], Iterable[Example]],
    *,
    strength: float = 0.5,
    prior: float | None = None,
    shared: Sequence[Example] = (),
) -> dict[str, Model]:
    """A model for the recognizer in use, and one for any other. Held-out recordings are left out."""
    heard = [(take, hypothesis) for take, hypothesis in recordings if hypothesis.words and not take.held_out]
    versions = {heard[0][1].engine: heard, ANY_ENGINE: [(take, _plain(hypothesis)) for take, hypothesis in heard]}
    return {
        engine: fitted(
            [*shared, *(each for take, words in version for each in examples_of(take, bridge_for(words)))],
            strength=strength,
            prior=prior,
        )
        for engine, version in versions.items()
    }


def _plain(hypothesis: Hypothesis) -> Hypothesis:
    words = (
        replace(word, text=word.text.lower().rstrip(".,?!،؟…-") or word.text, alternatives=(), stop=0.5)
        for word in hypothesis.words
    )
    return replace(hypothesis, words=tuple(words), engine=ANY_ENGINE)


def bridge_for(hypothesis: Hypothesis) -> Bridge:
    return Bridge(hypothesis, "ar" if hypothesis.language == "en" else "en", "man", built_in_translator(), Memory())


def store(task: str, language: str, trained: Mapping[str, Model]) -> None:
    """The calibrations of other engines are kept, so that each can be added by training with it in use."""
    path = models_path(task, language)
    kept = models(task, language) if path.exists() else {}
    stored = {key: asdict(model) for key, model in {**kept, **trained}.items()}
    part = path.with_suffix(".part")
    part.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    part.replace(path)
    models.cache_clear()
