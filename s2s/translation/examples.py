"""Aligned sentences that users have taught, for one target language. Phrases are taken from them when they are needed.

They count as a second corpus beside the built-in one. Its weight is set for each sentence, by how much of the sentence
it explains, so that lessons about one subject leave the others alone.
"""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from s2s.languages import side_of
from s2s.text.clitics import ARTICLE
from s2s.translation.ngrams import Ngrams
from s2s.translation.option import Option, is_content
from s2s.translation.phrase_table import LONGEST_PHRASE
from s2s.translation.table_options import checked
from s2s.translation.tables import Tables

_SAMPLED, _KEPT = 24, 4  # occurrences of a phrase that are read, and translations of it that are offered
_DISCOUNT = 0.3


class Example(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    source_places: Sequence[int]
    target_places: Sequence[int]
    weight: int = 1
    """How many times it counts."""

    @property
    def links(self) -> list[tuple[int, int]]:
        return list(zip(self.source_places, self.target_places, strict=True))


class Examples:
    def __init__(self, tables: Tables, to: str) -> None:
        self.tables, self.to, self.language = tables, to, "ar" if to == "en" else "en"
        self.sources, self.targets = Ngrams(), Ngrams()
        self.numbers = dict(tables.numbers)
        """With the words that only the lessons have."""
        self.counts: Counter[str] = Counter()
        """Of source tokens."""
        self.size = 0
        self.disliked: Counter[tuple[str, str]] = Counter()
        """Linked source and target tokens, in translations that were marked bad."""
        self._examples: list[Example] = []
        self._starts = [1]
        # Plain dictionaries: a cached method would refer to this object, and keep it alive after an undo.
        self._known_phrases: dict[tuple[str, ...], list[Option] | None] = {}
        self._known_renderings: dict[str, dict[str, float]] = {}

    def add(self, examples: Sequence[Example]) -> None:
        def numbered(tokens: Sequence[str]) -> list[int]:
            return [self.numbers.setdefault(token, len(self.numbers)) for token in tokens]

        self.sources.add([numbered(each.source) for each in examples])
        self.targets.add([numbered(each.target) for each in examples])
        for example in examples:
            self.counts.update([*example.source] * example.weight)
            self.size += (len(example.source) + 1) * example.weight
            self._starts.append(self._starts[-1] + len(example.source) + 2)
        self._examples += examples
        self._known_phrases, self._known_renderings = {}, {}

    def dislike(self, examples: Sequence[Example]) -> None:
        pairs = {(each.source[one], each.target[other]) for each in examples for one, other in each.links}
        self.disliked.update(pair for pair in pairs if is_content(pair[1], side_of(self.to)))

    def has(self, phrase: Sequence[str]) -> bool:
        return all(token in self.counts for token in phrase) and any(self._occurrences(phrase))

    def is_new(self, token: str) -> bool:
        """Whether the lessons alone know this source word."""
        return token in self.counts and token.isalpha() and not self.tables.vocabulary.knows(token, self.language)

    def options(self, texts: Sequence[str], wanted: Sequence[float]) -> Iterator[Option]:
        """Those that cover a token which is wanted."""
        for start in range(len(texts)):
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(texts)) + 1):
                if not any(wanted[start:end]):
                    continue
                phrase = tuple(texts[start:end])
                found = self._phrases(phrase) if all(map(self.counts.__contains__, phrase)) else None
                if found is None:
                    break
                yield from (option.moved(start) for option in found)
        # Two nouns that make one term take and lose the article between them.
        for start, first in enumerate(texts[:-1] if self.to == "en" else ()):
            end = start + 2 + (texts[start + 1] == ARTICLE)
            last = "".join(texts[end - 1 : end])
            if any(wanted[start:end]) and all(word in self.counts and is_content(word, "ar") for word in (first, last)):
                other = (first, last) if end > start + 2 else (first, ARTICLE, last)
                for option in (self._phrases(other) if other[1] in self.counts else None) or ():
                    links = tuple(end - start - 1 if link > 0 else link for link in option.links)
                    yield option._replace(start=start, end=end, links=links)

    def _occurrences(self, phrase: Sequence[str]) -> Iterator[tuple[Example, int, float]]:
        """The newest, each with the phrase's place in it and a weight that falls with age."""
        for age, start in enumerate(self.sources.found([self.numbers[token] for token in phrase], _SAMPLED)[1]):
            number = bisect_right(self._starts, start) - 1
            yield self._examples[number], start - self._starts[number], self._examples[number].weight * 0.98**age

    def renderings(self, token: str) -> dict[str, float]:
        """The share of the token's uses in which it is linked to each target root."""
        if token in self._known_renderings:
            return self._known_renderings[token]
        uses = list(self._occurrences([token])) if token in self.counts else []
        found: dict[str, float] = defaultdict(float)
        total = sum(weight for _, _, weight in uses)
        for example, at, weight in uses:
            for word in {example.target[other] for one, other in example.links if one == at}:
                found[self.tables.vocabulary.root(word, side_of(self.to))] += weight / total
        return self._known_renderings.setdefault(token, dict(found))

    def _phrases(self, phrase: tuple[str, ...]) -> list[Option] | None:
        if phrase not in self._known_phrases:
            self._known_phrases[phrase] = self._extracted(phrase)
        return self._known_phrases[phrase]

    def _extracted(self, phrase: tuple[str, ...]) -> list[Option] | None:
        """None if no lesson has the phrase."""
        counts: dict[tuple[str, ...], float] = defaultdict(float)
        alignments: dict[tuple[str, ...], tuple[list[int], int]] = {}
        total = 0.0
        for example, start, weight in self._occurrences(phrase):
            total += weight
            for tokens, links, dropped in self._counterparts(example, start, start + len(phrase)):
                counts[tokens] += weight
                alignments.setdefault(tokens, (links, dropped))
        if not total:
            return None
        options = []
        for tokens in sorted(counts, key=lambda tokens: -counts[tokens])[:_KEPT]:
            count, (links, dropped) = counts[tokens], alignments[tokens]
            if checked(phrase, tokens, links, self.to, self.tables):
                uses = self._count(self.targets, tokens) * min(1, total / self._count(self.sources, phrase))
                chances = (count - _DISCOUNT) / total, (count - _DISCOUNT) / max(uses, count)
                # An unaligned content word is a doubt on either side.
                dropped += sum(
                    link < 0 and is_content(word, side_of(self.to)) for word, link in zip(tokens, links, strict=True)
                )
                lexical = dict.fromkeys(("lexical_forward", "lexical_backward"), -len(phrase))
                option = Option.made(
                    0,
                    len(phrase),
                    tokens,
                    tuple(links),
                    chances,
                    rarity=1 / math.ceil(count),
                    dropped=dropped,
                    **lexical,
                )
                options.append(option._replace(taught=True))
        return options

    def _count(self, text: Ngrams, tokens: Sequence[str]) -> int:
        return text.found([self.numbers[token] for token in tokens], 0)[0]

    def _counterparts(self, example: Example, start: int, end: int) -> Iterator[tuple[tuple[str, ...], list[int], int]]:
        """The target phrases that the alignment allows, with their links and how many content words they drop."""
        links = example.links
        inside = {other: one - start for one, other in links if start <= one < end}
        low, high = min(inside, default=0), max(inside, default=-1) + 1
        outside = {other for one, other in links if not start <= one < end}
        if not 0 < high - low <= LONGEST_PHRASE + 2 or not outside.isdisjoint(range(low, high)):
            return
        has_content = any(is_content(word, self.language) for word in example.source[start:end])
        stray = (example.target[at] for at in range(low, high) if at not in inside)
        if not has_content and any(is_content(word, side_of(self.to)) for word in stray):
            return  # "where is the" must not bring a noun with it
        linked = example.source_places
        dropped = sum(at not in linked and is_content(example.source[at], self.language) for at in range(start, end))
        # An article or a preposition with no counterpart goes with the word after it.
        loose = low and low - 1 not in outside and not is_content(example.target[low - 1], side_of(self.to))
        for first in (low, low - 1) if loose else (low,):
            yield tuple(example.target[first:high]), [inside.get(at, -1) for at in range(first, high)], dropped
