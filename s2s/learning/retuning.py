"""Tuning the decoder on corrections, and training a post-editor. Each is kept only if it wins on held-back ones."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from s2s.languages import LANGUAGES, side_of
from s2s.learning.glossary import current_glossary
from s2s.learning.lessons import Correction, Lessons, Stored, Tuning
from s2s.learning.post_editor import learned_edits
from s2s.learning.taught import Taught, applies
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import END_MARKS
from s2s.training.mert import chrf, tuned
from s2s.translation.adaptation import LESSONS, Adaptation
from s2s.translation.alignment import Doubles
from s2s.translation.decoder import DECODER_FEATURES, Candidate
from s2s.translation.loading import read_weights
from s2s.translation.source import Source
from s2s.translation.tables import load_tables
from s2s.translation.translator import Translator

_GROWTH = 1.25  # it is tried again when there are this many times as many
_MOST_HELD, _FEWEST_JUDGES, _LIST_LENGTH = 200, 25, 30
_SECONDS = 4.0  # for the first pass over the held-back sentences into one language; the rest takes about as long again
_FEATURES = (*DECODER_FEATURES, LESSONS)
_FIXED = ("posterior", "disagreement", "language_model", "dropped")


class _Item(NamedTuple):
    source: Source
    adaptation: Adaptation
    listener: str
    reference: list[str]


def retune(batch: int, fewest: int) -> list[str]:
    """For each language with `fewest` corrections. What wins joins the batch, and is undone with it. Returns that."""
    won = []
    with closing(Lessons()) as store:
        stored = store.listed(Correction, Tuning)
        for to, language in LANGUAGES.items():
            own = [each for each in stored if isinstance(each.lesson, Correction) and applies(each.lesson, to)]
            tried = [
                each.lesson.corrections for each in stored if isinstance(each.lesson, Tuning) and each.lesson.key == to
            ]
            if len(own) >= max(fewest, _GROWTH * sum(tried)):
                tuning = _Trial(to, own).winners()
                store.add([replace(tuning, corrections=len(own))], batch)
                won += [f"new weights into {language}"] * bool(tuning.weights)
                won += [f"a post-editor into {language}"] * bool(tuning.edits)
    return won


class _Trial:
    """The newest corrections are held back from the phrases. Half of them set the weights and edits, and half judge."""

    def __init__(self, to: str, corrections: Sequence[Stored]) -> None:
        self._to, self._translator = to, Translator(load_tables(), read_weights(), None)
        held = min(_MOST_HELD, len(corrections) // 2)
        self._taught = Taught(self._translator.tables, to)
        self._taught.learn(corrections[:-held])
        self._glossary = current_glossary(self._translator.tables.vocabulary, to)()
        self._held = [each.lesson for each in corrections[-held:] if isinstance(each.lesson, Correction)]

    def winners(self) -> Tuning:
        listed, deadline = [], time.process_time() + _SECONDS
        for item in filter(None, map(self._item, self._held)):
            listed.append((item, self._drafts(item, {}, {}, _LIST_LENGTH)))
            if time.process_time() > deadline:
                break
        tuning, judges = listed[::2], [item for item, _ in listed[1::2]]
        if len(judges) < _FEWEST_JUDGES:
            return Tuning(self._to, {}, {})
        best = np.vstack([_statistics(item, drafts[:1]) for item, drafts in listed[1::2]])
        weights = self._weights(tuning)
        if _wins(found := self._judged(judges, weights, {}), best):
            best = found
        else:
            weights = {}
        pairs = [(drafts[0].tokens, item.reference) for item, drafts in tuning]
        edits = learned_edits(pairs, side_of(self._to), self._translator.tables.vocabulary)
        return Tuning(self._to, weights, edits if edits and _wins(self._judged(judges, weights, edits), best) else {})

    def _item(self, lesson: Correction) -> _Item | None:
        said, reference = (lesson.arabic, lesson.en) if self._to == "en" else (lesson.en, lesson.arabic)
        typed = Hypothesis.typed(said, lesson.variety if self._to == "en" else "en")
        sources = self._taught.sources(typed, self._glossary)
        adaptation = sources[0].adaptation if len(sources) == 1 else None
        tokens = self._translator.tables.vocabulary.tokens(reference.split(), side_of(self._to), respell=False)
        texts = [token.text for token in tokens if token.text not in END_MARKS]
        return _Item(sources[0], adaptation, lesson.listener or "man", texts) if adaptation else None

    def _drafts(
        self, item: _Item, weights: Mapping[str, float], edits: Mapping[str, str], count: int
    ) -> list[Candidate]:
        source = replace(item.source, adaptation=replace(item.adaptation, tuned=weights, edits=edits))
        return self._translator.drafts(source, self._to, item.listener, (), count)

    def _judged(self, items: Sequence[_Item], weights: Mapping[str, float], edits: Mapping[str, str]) -> Doubles:
        return np.vstack([_statistics(item, self._drafts(item, weights, edits, 1)) for item in items])

    def _weights(self, listed: Sequence[tuple[_Item, list[Candidate]]]) -> dict[str, float]:
        usual = {LESSONS: 1.0, **self._translator.weights[self._to]["decoder"]}
        features = [
            np.array([[*draft.features, sum(option.bonus for option in draft.derivation)] for draft in drafts])
            for _, drafts in listed
        ]
        free = [at for at, name in enumerate(_FEATURES) if name not in _FIXED]
        statistics = [_statistics(item, drafts) for item, drafts in listed]
        found = tuned(np.array([usual[name] for name in _FEATURES]), features, statistics, free)
        return dict(zip(_FEATURES, found.round(3).tolist(), strict=True))


def _statistics(item: _Item, drafts: Sequence[Candidate]) -> Doubles:
    """For each draft and each length of n-gram: its count, the reference's, and the matches.

    The tuner's F-score weighs recall four times, which rewards padding. Counting the draft four times evens that out.
    """
    wanted = [_grams(item.reference, size) for size in range(1, 5)]
    own = ([(_grams(draft.tokens, size), other) for size, other in enumerate(wanted, 1)] for draft in drafts)
    return np.array(
        [[n for one, other in row for n in (4 * one.total(), other.total(), (one & other).total())] for row in own],
        float,
    )


def _grams(tokens: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[at:] for at in range(size)), strict=False))


def _wins(new: Doubles, old: Doubles) -> bool:
    """In nine resamplings of ten."""
    counts = np.random.default_rng(0).multinomial(len(new), np.full(len(new), 1 / len(new)), 200)
    return bool(
        np.mean([chrf(one) > chrf(other) for one, other in zip(counts @ new, counts @ old, strict=True)]) >= 0.9
    )
