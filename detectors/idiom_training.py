"""Fitting the model that tells figurative from literal use, and listing the idioms that the translator has learned."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log
from pathlib import Path

import numpy as np

from s2s.folders import data_path
from s2s.text.encoder import Vectors, load_encoder
from s2s.text.english import english_forms
from s2s.text.knowledge import table_rows
from s2s.text.lexicon import entries
from s2s.text.tokens import WordSpan
from s2s.translation.corpus import corpus_rows

from .idiom import described, familiar_path, familiar_wordings, window
from .idiom_patterns import Match, matches
from .logistic_training import fitted, store
from .sentences import is_held_out

_FIGURATIVE_STEP = 3  # one figurative use in so many is enough, and saves most of the encoding
_SEVERAL = 3  # times in the corpus
_FIELD_WEIGHT = 4  # of a field sentence, against one of MAGPIE
_VECTOR_SCALE = 0.2  # holds the many weights of the vectors closer to nothing than the named ones


@dataclass(frozen=True)
class Use:
    words: list[str]
    span: WordSpan
    figurative: bool
    part: str = "train"
    """`train`, `new sentence` (of an idiom that was trained on) or `new idiom`."""

    def match(self) -> Match | None:
        return next((match for match in matches(self.words) if match.span.overlaps(self.span)), None)


def magpie_uses(data: Path) -> Iterator[Use]:
    """Cut to the words that the model reads. One idiom in eleven is held out whole, and of the rest, 30% of uses."""
    for row in table_rows(data / "idioms" / "magpie.tsv"):
        words, places = row["sentence"].split(), [int(place) for place in row["keyword_indexes"].split()]
        part = "new sentence" if is_held_out(row["sentence"]) else "train"
        if is_held_out(row["idiom"]) and is_held_out(row["idiom"][::-1]):
            part = "new idiom"
        start, end = window(WordSpan(min(places), max(places) + 1), len(words))
        span = WordSpan(min(places) - start, max(places) + 1 - start)
        yield Use(words[start:end], span, row["usage"] == "figurative", part)


def field_uses() -> Iterator[Use]:
    """Model-written and model-labelled, mostly of the idioms whose literal sense is common in the field."""
    for row in table_rows(data_path("en", "idioms", "uses.tsv")):
        words = row["sentence"].split()
        yield Use(words, WordSpan(0, len(words)), row["usage"] == "figurative")


def vectors_of(use: Use) -> Vectors:
    return load_encoder().word_vectors(use.words)


def train(data: Path) -> None:
    uses = [use for use in magpie_uses(data) if use.part == "train"]
    sample = [use for at, use in enumerate(uses) if not use.figurative or at % _FIGURATIVE_STEP == 0]
    examples, vectors = [], []
    for use, weight in [*((use, 1) for use in sample), *((use, _FIELD_WEIGHT) for use in field_uses())]:
        if match := use.match():
            features, vector = described(match, use.words, vectors_of(use))
            examples += [(features, use.figurative)] * weight
            vectors += [vector * _VECTOR_SCALE] * weight
    model = fitted(examples, strength=3.0, vectors=np.array(vectors))
    vector_weights = tuple(round(weight * _VECTOR_SCALE, 4) for weight in model.vector)
    store("idiom", "en", {"figurative": replace(model, bias=model.bias + log(_FIGURATIVE_STEP), vector=vector_weights)})
    familiar_path().write_text(json.dumps(_familiar(), indent=0) + "\n", encoding="utf-8")
    familiar_wordings.cache_clear()


def _familiar() -> list[str]:
    """An idiom that can be literal does not count, since the corpus may have taught only that sense."""
    found = Counter(
        match.wording
        for row in corpus_rows()
        for match in matches(row.text["en"].split())
        if match.idiom.kind == "opaque"
    )
    forms = {form for entry in entries() for form in english_forms(entry.english, entry.part_of_speech).values()}
    listed = {form for form in forms if " " in form and any(match.wording == form for match in matches(form.split()))}
    return sorted(listed | {wording for wording, count in found.items() if count >= _SEVERAL})
