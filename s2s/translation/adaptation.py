"""How the taught examples bear on one sentence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from s2s.languages import side_of
from s2s.translation.examples import Examples
from s2s.translation.option import Option, is_content
from s2s.translation.tables import Tables

LESSONS = "lessons"  # the decoder's weight for `Option.bonus`
_USUAL_SHARE, _USUAL_TOKENS = 0.2, 2  # a prior, so that a short sentence does not give the lessons all or nothing
_LEAST_PULL_OFF_SUBJECT, _LEAST_PULL, _KEPT_PULL, _MOST_PULL = 0.7, 0.15, 0.5, 0.95
_KEPT_SHARE = 0.3  # of a word's uses in the lessons, from which its translation there binds every engine
_DEPARTURE = 12.0  # the cost of translating a word otherwise than every lesson does, at the greatest pull
_OFF_SUBJECT, _ON_SUBJECT = 0.18, 0.4  # shares
_USUAL = 0.1  # the least chance of a translation that the corpus would give
_MARK = 0.5  # the cost of a word pair for each bad mark that it was in, up to three


@dataclass(frozen=True, eq=False)
class Adaptation:
    examples: Examples
    texts: Sequence[str]
    tuned: Mapping[str, float] = field(default_factory=dict)
    """The decoder's weights for the lessons' subject."""
    edits: Mapping[str, str] = field(default_factory=dict)
    """The post-editor's."""

    @cached_property
    def _odds(self) -> list[float]:
        """How much commoner each token is in the lessons than in the corpus."""
        examples, size = self.examples, self.examples.size + 1
        return [examples.counts[text] / size / _frequency(examples.tables, examples.to, text) for text in self.texts]

    @cached_property
    def share(self) -> float:
        """The lessons' weight in the mixture of the two corpora that best explains this sentence."""
        share = 0.5
        for _ in range(5):
            share = (sum(_pull(share, odds) for odds in self._odds) + _USUAL_SHARE * _USUAL_TOKENS) / (
                len(self._odds) + _USUAL_TOKENS
            )
        return share

    @cached_property
    def pulls(self) -> list[float]:
        """For each token, the chance that it is used as in the lessons; 0 where that is slight."""
        pulls = (min(_pull(self.share, odds), _MOST_PULL) for odds in self._odds)
        least = _LEAST_PULL_OFF_SUBJECT + self.on_subject * (_LEAST_PULL - _LEAST_PULL_OFF_SUBJECT)
        return [pull * (pull > least) for pull in pulls]

    @property
    def on_subject(self) -> float:
        """From 0 to 1, how far the sentence is like the lessons, and so how far what was tuned on them applies."""
        return min(max((self.share - _OFF_SUBJECT) / (_ON_SUBJECT - _OFF_SUBJECT), 0.0), 1.0)

    @property
    def fluency_share(self) -> float:
        """The lessons' weight in the language model."""
        return 0.9 * math.pow(self.share, 1.5) if any(self.pulls) else 0.0

    def weights(self, usual: Mapping[str, float]) -> dict[str, float]:
        usual = {LESSONS: 1.0, **usual}
        return {name: value + self.on_subject * (self.tuned.get(name, value) - value) for name, value in usual.items()}

    def options(self) -> list[Option]:
        found = self.examples.options(self.texts, self.pulls)
        return [
            option._replace(bonus=math.log(pull))
            for option in found
            if (pull := max(self.pulls[option.start : option.end]))
        ]

    def weighed(self, options: Sequence[Option]) -> list[Option]:
        """An option pays for each taught word that it translates in another way, and for words marked bad."""
        examples, language = self.examples, side_of(self.examples.to)
        root, disliked = examples.tables.vocabulary.root, examples.disliked
        taught = self._taught
        if not taught and not disliked:
            return list(options)
        result = []
        for option in options:
            cost = 0.0
            for at in range(option.start, option.end):
                if at in taught:
                    agrees = max((taught[at].get(root(token, language), 0) for token in option.tokens), default=0)
                    cost += _DEPARTURE * self.pulls[at] ** 2 * (max(taught[at].values()) - agrees)
                if disliked:
                    cost += _MARK * min(sum(disliked[self.texts[at], token] for token in option.tokens), 3)
            result.append(option._replace(bonus=option.bonus - cost) if cost else option)
        return result

    @cached_property
    def _taught(self) -> dict[int, dict[str, float]]:
        """By the place of each content word that the lessons pull on, its roots there."""
        found = {}
        for at, text in enumerate(self.texts):
            if self.pulls[at] and is_content(text, self.examples.language):
                roots = self.examples.renderings(text)
                roots = {root: share for root, share in roots.items() if is_content(root, side_of(self.examples.to))}
                if roots:
                    found[at] = roots
        return found

    def taught_roots(self, tokens: Sequence[str]) -> set[str]:
        """Those of a translation's roots that the lessons ask for, and that no other engine may undo."""
        pulled = (roots for at, roots in self._taught.items() if self.pulls[at] > _KEPT_PULL)
        wanted = {root for roots in pulled for root, share in roots.items() if share >= _KEPT_SHARE}
        root, language = self.examples.tables.vocabulary.root, side_of(self.examples.to)
        edited = (word for new in self.edits.values() for word in new.split() if self.on_subject == 1)
        wanted |= {root(word, language) for word in edited if is_content(word, language)}
        return wanted & {root(token, language) for token in tokens}

    def displaced_roots(self, tokens: Sequence[str]) -> set[str]:
        """Those of a translation's roots that the corpus gives for a word which the lessons translate otherwise."""
        root, language = self.examples.tables.vocabulary.root, side_of(self.examples.to)
        return self._displaced & {root(token, language) for token in tokens}

    @cached_property
    def _displaced(self) -> set[str]:
        tables, found = self.examples.tables, set()
        for at, taught in self._taught.items():
            if self.pulls[at] > _KEPT_PULL:
                rows = _usual_rows(tables, self.examples.to, self.texts[at])
                found |= {tables.words[number] for number, chance, _, _ in rows if chance > _USUAL} - set(taught)
        return {root for root in found if is_content(root, side_of(self.examples.to))}


def _usual_rows(tables: Tables, to: str, text: str) -> Sequence[tuple[int, float, float, int]]:
    return tables.directions[to].words.translations(tables.root_number(text, "ar" if to == "en" else "en"))


def _pull(share: float, odds: float) -> float:
    return share * odds / (share * odds + 1 - share)


@lru_cache(maxsize=100_000)
def _frequency(tables: Tables, to: str, text: str) -> float:
    """Of the source token's root, in the corpus."""
    return (sum(row[3] for row in _usual_rows(tables, to, text)) + 1) / _size(tables, to)


@cache
def _size(tables: Tables, to: str) -> int:
    return int(tables.directions[to].words.seen.sum())
