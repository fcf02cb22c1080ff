"""Judging the candidates for one sentence side by side, whichever engine proposed them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from s2s.languages import side_of
from s2s.text.facts import Fact, facts_in, unmatched
from s2s.text.tokens import PLACEHOLDERS, QUESTION, Token, WordSpan
from s2s.translation.alignment import Doubles
from s2s.translation.decoder import Candidate
from s2s.translation.editor import Opinion
from s2s.translation.language_model import sentence_log_probability
from s2s.translation.option import is_content
from s2s.translation.result import Fault
from s2s.translation.source import Source
from s2s.translation.tables import Tables

RERANKER_FEATURES = (
    *("editor", "unaided", "reverse", "language_model", "words", "lexical_forward", "lexical_backward"),
    *("dropped", "invented", "decoder", "consensus", "changed"),
)
CONFIDENCE_FEATURES = (
    "constant",
    "editor",
    "log_editor",
    "agreement",
    "lexical",
    "in_draft",
    "function_word",
    "sentence",
)
_RELATED = 0.04  # the least lexical weight by which one word stands for another
_FURTHEST_BEHIND = 6.0  # the decoder feature of a candidate that it did not propose


@dataclass(frozen=True, eq=False)
class Contest:
    source: Source
    to: str
    tables: Tables
    candidates: Sequence[Candidate]
    draft: Candidate
    """The phrase decoder's best."""
    opinions: Sequence[Opinion]
    """The editor's, of each candidate; or none."""

    @cached_property
    def _columns(self) -> dict[str, int]:
        tokens = dict.fromkeys(token for candidate in (self.draft, *self.candidates) for token in candidate.tokens)
        return {token: column for column, token in enumerate(tokens)}

    @cached_property
    def _lexical(self) -> tuple[Doubles, Doubles]:
        """Both lexical weights between each source token and each target token."""
        sources = np.array([self.tables.root_number(text, self.source.language) for text in self.source.texts])
        targets = np.array([self.tables.root_number(token, side_of(self.to)) for token in self._columns], np.int32)
        forward, backward = (
            weights.astype(float)
            for weights in self.tables.directions[self.to].words.between(sources[:, None], targets)
        )
        for option in self.draft.derivation:
            # A dictionary entry stands for its source as a whole, whatever the corpus says.
            if option.feature("from_lexicon") or option.taught:
                stems = (token for token in option.tokens if is_content(token, side_of(self.to)))
                words = [self._columns[token] for token in stems if token in self._columns]
                cells = np.ix_(np.arange(option.start, option.end), np.flatnonzero(np.isin(targets, targets[words])))
                backward[cells] = np.maximum(backward[cells], _RELATED)
        return forward, backward

    def _related(self, candidate: Candidate) -> Doubles:
        columns = [self._columns[token] for token in candidate.tokens]
        result: Doubles = np.maximum(*self._lexical)[:, columns]
        return result

    @cached_property
    def _content(self) -> list[int]:
        """Without the sure facts, which have a check of their own: "two" may be no word at all in Arabic."""
        facts = {fact.start for fact in self._source_facts if fact.sure}
        return [
            at
            for at, text in enumerate(self.source.texts)
            if is_content(text, self.source.language) and at not in facts and text not in self.source.terms
        ]

    def dropped(self, candidate: Candidate) -> list[int]:
        """The source content tokens that nothing in the candidate stands for."""
        best = self._related(candidate).max(1, initial=0)
        return [at for at in self._content if best[at] < _RELATED]

    def links(self, candidate: Candidate) -> list[int]:
        """The source token behind each target token, or -1."""
        if candidate.derivation:
            return list(candidate.links)
        strength = np.multiply(*self._lexical)[:, [self._columns[token] for token in candidate.tokens]]
        return [
            link if link >= 0 else int(column.argmax()) if column.max() > 0 else -1
            for link, column in zip(candidate.links, strength.T, strict=True)
        ]

    def valued(self, candidate: Candidate) -> list[Token]:
        """Its tokens, with the source words behind them and the values of the placeholders."""
        behind = [
            self.source.tokens[link] if link >= 0 else Token("", WordSpan(0, 0)) for link in self.links(candidate)
        ]
        return [
            Token(text, source.span, source.value if text in PLACEHOLDERS else self.source.capitalised(text, source))
            for text, source in zip(candidate.tokens, behind, strict=True)
        ]

    @cached_property
    def _source_facts(self) -> list[Fact]:
        facts = facts_in(self.source.tokens, self.source.language, self.tables.vocabulary)
        return self._excusing_terms(facts, range(len(self.source.tokens)))

    def _excusing_terms(self, facts: list[Fact], links: Sequence[int]) -> list[Fact]:
        """A term's translation is the user's own, so no fact in it needs a counterpart."""
        if not self.source.terms:
            return facts
        places = {at for at, text in enumerate(self.source.texts) if text in self.source.terms}
        return [
            fact._replace(sure=False) if places.issuperset(links[fact.start : fact.end]) else fact for fact in facts
        ]

    def faults(self, candidate: Candidate) -> Iterator[Fault]:
        tokens = self.source.tokens
        facts = facts_in(self.valued(candidate), side_of(self.to), self.tables.vocabulary)
        facts = self._excusing_terms(facts, candidate.links)
        for fact in unmatched(self._source_facts, facts):
            yield Fault(fact.kind, WordSpan(tokens[fact.start].span.start, tokens[fact.end - 1].span.end), added=False)
        for fact in unmatched(facts, self._source_facts):
            yield Fault(fact.kind, WordSpan(tokens[0].span.start, tokens[-1].span.end), added=True)

    @cached_property
    def _belief(self) -> Doubles:
        """A share for each candidate: half by the editor and half by the decoder, where there are both."""
        if len(self.candidates) == 1:
            # With nothing to compare it to, a lone proposal of another engine is only half believed.
            return np.array([1.0 if self.candidates[0].derivation or self.opinions else 0.5])
        views = [np.array([candidate.score if candidate.derivation else -np.inf for candidate in self.candidates])]
        if self.opinions:
            views.append(np.array([sum(opinion.tokens) for opinion in self.opinions]))
        shares = [np.exp((view - view.max()) / 2) for view in views if np.isfinite(view.max())]
        result: Doubles = np.mean([share / share.sum() for share in shares], axis=0)
        return result

    @cached_property
    def features(self) -> Doubles:
        """A row of RERANKER_FEATURES for each candidate."""
        forward, backward = self._lexical
        model = self.tables.directions[self.to].language_model
        opening = [QUESTION] * (self.source.texts[0] == QUESTION)
        grams = [_grams(candidate.tokens) for candidate in self.candidates]
        expected: Counter[tuple[str, ...]] = Counter()
        for share, found in zip(self._belief, grams, strict=True):
            expected.update(dict.fromkeys(found, share))
        rows = []
        for at, candidate in enumerate(self.candidates):
            columns = [self._columns[token] for token in candidate.tokens]
            content = np.array([is_content(token, side_of(self.to)) for token in candidate.tokens], bool)
            behind = self.draft.score - candidate.score if candidate.derivation else _FURTHEST_BEHIND
            rows.append(
                (
                    sum(self.opinions[at].tokens),
                    self.opinions[at].unaided,
                    self.opinions[at].reverse,
                    sentence_log_probability(model, self.tables.numbered([*opening, *candidate.tokens])),
                    len(columns),
                    np.log(forward[:, columns].max(0) + 0.01).sum(),
                    np.log(backward[:, columns].max(1, initial=0) + 0.01).sum(),
                    len(self.dropped(candidate)),
                    (content & (self._related(candidate).max(0) < _RELATED)).sum(),
                    -min(behind, _FURTHEST_BEHIND),
                    sum(expected[gram] - 0.5 for gram in grams[at]),
                    len(set(candidate.tokens) ^ set(self.draft.tokens)),
                )
            )
        return np.array(rows)

    def confidence_features(self, at: int) -> Doubles:
        """A row of CONFIDENCE_FEATURES for each token of one candidate."""
        candidate = self.candidates[at]
        logs = np.array(self.opinions[at].tokens[:-1]) if self.opinions else np.full(len(candidate.tokens), -0.7)
        return np.column_stack(
            [
                np.ones(len(logs)),
                np.exp(logs),
                np.maximum(logs, -8),
                [
                    sum(
                        share
                        for share, other in zip(self._belief, self.candidates, strict=True)
                        if token in other.tokens
                    )
                    for token in candidate.tokens
                ],
                np.sqrt(self._lexical[0][:, [self._columns[token] for token in candidate.tokens]].max(0)),
                [token in self.draft.tokens for token in candidate.tokens],
                [not is_content(token, side_of(self.to)) for token in candidate.tokens],
                np.full(len(logs), np.exp(logs.sum() / max(len(logs), 1))),
            ]
        )


def _grams(tokens: Sequence[str]) -> set[tuple[str, ...]]:
    return {*zip(tokens), *pairwise(tokens)}
