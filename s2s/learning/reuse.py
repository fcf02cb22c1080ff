"""Corrected sentences, found again whatever their case, punctuation or vowel marks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from s2s.learning.analysis import Analysis, Reusable
from s2s.learning.keys import asks, plain_tokens, text_key
from s2s.learning.lessons import Correction, Mark
from s2s.text.tokens import WordSpan
from s2s.translation.source import Source

_LONGEST_RUN = 8  # sentences that are looked up together, besides the whole utterance


class _Entry(NamedTuple):
    lesson: Correction
    part: Reusable

    def text(self, side: int) -> str:
        """0 is English and 1 Arabic."""
        start, end = self.part["words"][side]
        return " ".join((self.lesson.en, self.lesson.arabic)[side].split()[start:end])


class Sentences:
    """For one target language."""

    def __init__(self, to: str) -> None:
        self._to, self._source = to, int(to == "en")
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        self._rejected: dict[str, set[str]] = defaultdict(set)

    def add(self, lesson: Correction, analysis: Analysis) -> None:
        is_bad = isinstance(lesson, Mark) and not lesson.good
        for part in analysis["reusable"][: 1 if is_bad else None]:
            source, target = part["keys"][self._source], part["keys"][1 - self._source]
            if is_bad:
                self._rejected[source].add(target)
                self._entries[source] = [each for each in self._entries[source] if each.part["keys"] != part["keys"]]
            else:
                self._rejected.get(source, set()).discard(target)
                self._entries[source].append(_Entry(lesson, part))

    def rejected(self, text: str) -> set[str]:
        """The keys of the translations of this utterance that were marked bad."""
        return self._rejected.get(text_key(text, "ar" if self._source else "en"), set()) if self._rejected else set()

    def found(self, words: Sequence[str], sources: Sequence[Source], listener: str) -> dict[range, str]:
        """The taught translation of each run of sentences that has one. The longest run wins."""
        if not self._entries or not sources:
            return {}
        tokens, found, start = plain_tokens(words, sources[0].language), {}, 0
        while start < len(sources):
            ends = [*[len(sources)] * (not start), *range(min(start + _LONGEST_RUN, len(sources)), start, -1)]
            for end in dict.fromkeys(ends):
                span = span_of(sources[start:end])
                entries = self._entries.get(" ".join(token.text for token in tokens if token.span.overlaps(span)))
                if entries and (entry := self._fitting(entries, words, sources[start:end], listener)):
                    found[range(start, end)] = entry.text(1 - self._source)
                    start = end - 1
                    break
            start += 1
        return found

    def _fitting(
        self, entries: list[_Entry], words: Sequence[str], run: Sequence[Source], listener: str
    ) -> _Entry | None:
        """The newest for this listener. A question is not a statement, but words with no end mark may be either."""
        span = span_of(run)
        # The mark may stand apart from the last word.
        after = [word for word in words[span.end : span.end + 1] if not any(map(str.isalnum, word))]
        said = " ".join([*words[span.start : span.end], *after])
        is_question = asks(said) or any(source.mark == "?" for source in run)
        is_marked = asks(said) or said.rstrip("\"'”»)").endswith((".", "!"))
        fitting = [entry for entry in entries[::-1] if self._to == "en" or listener in entry.part["listeners"]]
        same = (entry for entry in fitting if entry.part["asks"] == is_question)
        unsure = (entry for entry in fitting if not is_marked or entry.text(self._source)[-1] == said[-1])
        return next(same, None) or next(unsure, None)


def span_of(run: Sequence[Source]) -> WordSpan:
    return WordSpan(run[0].tokens[0].span.start, run[-1].tokens[-1].span.end)
