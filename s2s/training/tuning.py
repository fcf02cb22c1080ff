"""Setting the translator's weights on the development sets."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from s2s.folders import data_path
from s2s.languages import side_of
from s2s.notices import notice
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.writing import written
from s2s.training.mert import chrf, chrf_statistics, tuned
from s2s.translation.alignment import Doubles
from s2s.translation.corpus import Row
from s2s.translation.decoder import DECODER_FEATURES, Candidate
from s2s.translation.reranking import CONFIDENCE_FEATURES, RERANKER_FEATURES, Contest
from s2s.translation.source import Source, prepared
from s2s.translation.tables import TARGETS
from s2s.translation.translator import Translator

_ROUNDS, _LIST_LENGTH = 4, 40
# Typed text has no posteriors, and chrF++ barely sees a verb of the wrong person, so these two are not tuned.
# The language model's weight sets the scale.
_FIXED = ("posterior", "disagreement", "language_model")
# The editor's weight sets the scale. A dropped word costs little chrF++ and much meaning, so its weight is set higher
# than tuning would put it.
_FIXED_IN_RERANKER = ("editor", "dropped")


class _Item(NamedTuple):
    source: Source
    listener: str
    reference: str


def _items(rows: Sequence[Row], to: str, translator: Translator) -> list[_Item]:
    items = []
    for row in rows:
        for language in ("ar", "acm") if to == "en" else ("en",):
            if language in row.text and to in row.text:
                sources = prepared(Hypothesis.typed(row.text[language], language), to, (), translator.tables)
                items += [_Item(sources[0], row.listener or "man", row.text[to])] * (len(sources) == 1)
    return items


def _statistics(contest: Contest, candidates: Sequence[Candidate], reference: str) -> Doubles:
    words = (
        written(contest.valued(candidate), "", side_of(contest.to), contest.tables.vocabulary)
        for candidate in candidates
    )
    return chrf_statistics([" ".join(text for text, _ in output) for output in words], reference)


def tune_decoder(translator: Translator, rows: Sequence[Row]) -> None:
    free = [at for at, name in enumerate(DECODER_FEATURES) if name not in _FIXED]
    for to in TARGETS:
        items, weights = _items(rows, to, translator), translator.weights[to]["decoder"]
        # Lists from earlier rounds are kept, or the weights would swing between what each round failed to show.
        features: list[list[Doubles]] = [[] for _ in items]
        statistics: list[list[Doubles]] = [[] for _ in items]
        for _ in range(_ROUNDS):
            for at, item in enumerate(items):
                drafts = translator.drafts(item.source, to, item.listener, (), _LIST_LENGTH)
                features[at].append(np.array([draft.features for draft in drafts]))
                statistics[at].append(
                    _statistics(
                        Contest(item.source, to, translator.tables, drafts, drafts[0], ()), drafts, item.reference
                    )
                )
            notice(f"Decoder into {to}: chrF++ {chrf(np.sum([lists[-1][0] for lists in statistics], axis=0)):.1f}")
            start = np.array([weights[name] for name in DECODER_FEATURES])
            found = tuned(
                start, [np.vstack(lists) for lists in features], [np.vstack(lists) for lists in statistics], free
            )
            weights.update(zip(DECODER_FEATURES, found.round(3).tolist(), strict=True))


def tune_reranker(translator: Translator, rows: Sequence[Row]) -> None:
    """Also fits the confidence of target words, to whether the reference has the same root."""
    vocabulary = translator.tables.vocabulary
    free = [at for at, name in enumerate(RERANKER_FEATURES) if name not in _FIXED_IN_RERANKER]
    for to in TARGETS:
        items, weights = _items(rows, to, translator), translator.weights[to]
        contests = [translator.contest(item.source, to, item.listener) for item in items]
        # A sentence that is too long for the editor is not reranked.
        items = [item for item, contest in zip(items, contests, strict=True) if contest.opinions]
        contests = [contest for contest in contests if contest.opinions]
        statistics = [
            _statistics(contest, contest.candidates, item.reference)
            for contest, item in zip(contests, items, strict=True)
        ]
        start = np.array([weights["reranker"][name] for name in RERANKER_FEATURES])
        found = tuned(start, [contest.features for contest in contests], statistics, free)
        weights["reranker"] = dict(zip(RERANKER_FEATURES, found.round(3).tolist(), strict=True))

        chosen = [translator.ranked(contest, 1)[0][0] for contest in contests]
        score = chrf(np.sum([found[at] for found, at in zip(statistics, chosen, strict=True)], axis=0))
        notice(f"Reranker into {to}: chrF++ {score:.1f}")
        right = []
        for contest, item, at in zip(contests, items, chosen, strict=True):
            roots = {
                vocabulary.root(token.text, side_of(to))
                for token in vocabulary.tokens(item.reference.split(), side_of(to))
            }
            right += [vocabulary.root(token, side_of(to)) in roots for token in contest.candidates[at].tokens]
        table = np.vstack([contest.confidence_features(at) for contest, at in zip(contests, chosen, strict=True)])
        fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(table, right).coef_[0]
        weights["confidence"] = dict(zip(CONFIDENCE_FEATURES, fitted.round(3).tolist(), strict=True))


def save_weights(translator: Translator) -> None:
    data_path("translation", "weights.json").write_text(
        json.dumps(translator.weights, indent=1) + "\n", encoding="utf-8"
    )
