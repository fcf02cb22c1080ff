"""The one translator that the rest of the program sees."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from s2s.errors import InputError
from s2s.languages import LANGUAGES, side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.lexicon import VARIETIES
from s2s.text.tokens import END_MARKS
from s2s.translation.constraints import Constraint, MustContain
from s2s.translation.decoder import Candidate, decode
from s2s.translation.demands import Demands
from s2s.translation.editor import Editor
from s2s.translation.keeping import adds_to_a_term, admitted, keeps_up_with, post_edited, with_glossary
from s2s.translation.language_model import sentence_log_probability
from s2s.translation.opus import Opus
from s2s.translation.opus_choice import by_opus
from s2s.translation.reranking import RERANKER_FEATURES, Contest
from s2s.translation.result import Translation
from s2s.translation.source import Source, prepared
from s2s.translation.tables import Tables
from s2s.translation.verb_context import addressed_forms
from s2s.translation.whole_entries import stretched, with_whole_entries
from s2s.translation.wording import worded

Engine = Literal["default", "phrase", "neural"]
Weights = dict[str, dict[str, dict[str, float]]]
"""By target language, then `decoder`, `reranker` or `confidence`, then feature."""

_PHRASE_CANDIDATES, _NEURAL_CANDIDATES = 8, 6


class Translator:
    """The phrase decoder drafts, the editor proposes and scores, and the best candidate that loses no fact wins.

    `engine` keeps to the choice of one of the two, for measuring. `opus` holds any OPUS-MT models, by target language.
    """

    def __init__(
        self,
        tables: Tables,
        weights: Weights,
        editor: Editor | None,
        engine: Engine = "default",
        opus: Mapping[str, Opus] | None = None,
    ) -> None:
        self.tables, self.weights, self.engine, self._opus = tables, weights, engine, opus or {}
        self.editor = None if engine == "phrase" else editor

    def translate(
        self, hypothesis: Hypothesis, to: str, constraints: Sequence[Constraint] = (), listener: str = "man"
    ) -> Translation:
        return self.best(1, hypothesis, to, constraints, listener)[0]

    def best(
        self, count: int, hypothesis: Hypothesis, to: str, constraints: Sequence[Constraint] = (), listener: str = "man"
    ) -> list[Translation]:
        """Up to `count` translations, best first. Each keeps to every constraint."""
        check_direction(hypothesis.language, to)
        sources = prepared(hypothesis, to, constraints, self.tables)
        return joined(self.decoded(sources, count, hypothesis, to, constraints, listener), to, count)

    def decoded(
        self,
        sources: Sequence[Source],
        count: int,
        hypothesis: Hypothesis,
        to: str,
        constraints: Sequence[Constraint],
        listener: str,
    ) -> Iterator[list[Translation]]:
        """The best translations of each sentence."""
        opens_sentence = True
        for source, own in zip(sources, self._shared_out(constraints, sources, to, listener), strict=True):
            contest = self.contest(source, to, listener, own, count)
            if opus := self._opus.get(to):
                contest = by_opus(opus, contest, hypothesis, listener, own) or contest
            weights = self.weights[to]["confidence"]
            yield [worded(contest, at, score, weights, opens_sentence) for at, score in self.ranked(contest, count)]
            opens_sentence = bool(source.mark) and source.mark in END_MARKS

    def drafts(
        self, source: Source, to: str, listener: str, constraints: Sequence[Constraint], count: int
    ) -> list[Candidate]:
        demands = Demands.on(source, to, constraints, self.tables.vocabulary)
        drafts = decode(source, to, listener, demands, self.tables, self.weights[to]["decoder"], count)
        drafts = [post_edited(draft, source, demands) for draft in drafts]
        drafts = [found for draft in drafts if (found := with_glossary(draft, source, demands))] or drafts
        if not drafts:
            raise InputError("No translation can keep to all of these constraints.")
        return drafts

    def contest(
        self, source: Source, to: str, listener: str, constraints: Sequence[Constraint] = (), count: int = 1
    ) -> Contest:
        drafts = self.drafts(source, to, listener, constraints, max(count, _PHRASE_CANDIDATES))
        if readings := {option.reading for option in drafts[0].derivation if option.reading}:
            # The decoder has chosen a path through the confusion network, and both engines now translate that.
            return self.contest(source.read_as(readings), to, listener, constraints, count)
        drafts = [draft for draft in drafts if not any(option.reading for option in draft.derivation)]
        reading = self.editor.reading(source.texts, drafts[0], to, listener) if self.editor else None
        if not reading:
            return Contest(source, to, self.tables, drafts, drafts[0], ())
        demands = Demands.on(source, to, constraints, self.tables.vocabulary)
        fitting = {} if to == "en" else addressed_forms(to, listener)
        as_proposed: dict[tuple[str, ...], Candidate] = {}
        proposals = []
        for each in reading.proposals(_NEURAL_CANDIDATES):
            each = replace(each, tokens=tuple(fitting.get(token, token) for token in each.tokens))
            whole = with_whole_entries(each, drafts[0], source, self.tables.vocabulary)
            if (found := admitted(whole, drafts[0], source, demands)) and not adds_to_a_term(found, drafts[0], source):
                proposals.append(found)
                as_proposed.setdefault(found.tokens, each if found.tokens == whole.tokens else found)
        drafts = [each for each in drafts if keeps_up_with(each, drafts[0], source, demands)]
        # Where both engines write the same, the one with a derivation is kept.
        both = (*proposals, *drafts) if self.engine == "default" or not proposals else proposals
        candidates = list({candidate.tokens: candidate for candidate in both}.values())
        # The editor is not asked about the words that it left out of an entry, since it is sure to dislike them.
        asked = [as_proposed.get(candidate.tokens, candidate) for candidate in candidates]
        opinions = list(map(stretched, reading.opinions(asked, self._variety(source)), asked, candidates))
        return Contest(source, to, self.tables, candidates, drafts[0], opinions)

    def _variety(self, source: Source) -> str:
        """Arabic may be either variety under either code, so the language models say which."""
        if source.language == "en":
            return "en"
        words = self.tables.numbered(source.texts)
        return max(
            VARIETIES, key=lambda each: sentence_log_probability(self.tables.directions[each].language_model, words)
        )

    def ranked(self, contest: Contest, count: int) -> list[tuple[int, float]]:
        """The places and scores of the best candidates. One that loses or adds a fact ranks below all that do not."""
        if not contest.opinions:
            scores = np.array([candidate.score for candidate in contest.candidates])
        elif self.engine == "neural":
            scores = np.array([np.mean(opinion.tokens) for opinion in contest.opinions])
        else:
            scores = contest.features @ [self.weights[contest.to]["reranker"][name] for name in RERANKER_FEATURES]
        faults: dict[int, int] = {}
        for at in np.argsort(-scores, kind="stable").tolist():
            faults[at] = len(list(contest.faults(contest.candidates[at]))) + (not contest.candidates[at].tokens)
            if list(faults.values()).count(0) == count:
                break
        return [(at, float(scores[at])) for at in sorted(faults, key=faults.__getitem__)[:count]]

    def _shared_out(
        self, constraints: Sequence[Constraint], sources: Sequence[Source], to: str, listener: str
    ) -> list[list[Constraint]]:
        """Each sentence's constraints. A required word goes to the sentence that loses least by having it."""
        own: list[list[Constraint]] = [
            [constraint for constraint in constraints if not isinstance(constraint, MustContain)] for _ in sources
        ]

        def loss(at: int, required: Constraint) -> float:
            without, having = (
                self.drafts(sources[at], to, listener, [*own[at], *more], 1)[0] for more in ([], [required])
            )
            return without.score - having.score

        reached = 0
        for required in (constraint for constraint in constraints if isinstance(constraint, MustContain) and sources):
            places = range(reached if required.in_order else 0, len(sources))
            at = min(places, key=lambda at: loss(at, required)) if len(places) > 1 else places[0]
            own[at].append(required)
            reached = at if required.in_order else reached
        return own


def joined(sentences: Iterable[Sequence[Translation]], to: str, count: int) -> list[Translation]:
    """The best ways to take one translation of each sentence."""
    found = [Translation(to, ())]
    for choices in sentences:
        longer = (before + choice for before in found for choice in choices)
        found = sorted(longer, key=lambda both: (len(both.faults), -both.score))[:count]
    return found


def check_direction(source: str, to: str) -> None:
    if side_of(source) == side_of(to):
        raise InputError(
            f"Cannot translate {LANGUAGES[source]} into {LANGUAGES[to]}: one side must be English and the other Arabic."
        )
