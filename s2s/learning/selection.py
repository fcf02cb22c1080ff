"""Which translations a reviewer should check first."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence

from s2s.learning.taught import current_lessons
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.result import Translation
from s2s.translation.tables import Tables

_LONGEST_NGRAM = 3
_FAULT = 5.0  # wrong words that a lost number, unit, negation or side counts as


def doubt(translation: Translation) -> float:
    """The number of wrong words to be expected in it. A sentence that was taught has none."""
    wrong = sum(1 - word.confidence for word in translation.words)
    return wrong + len(translation.unknown) + len(translation.dropped) + _FAULT * len(translation.faults)


def least_confident(translations: Sequence[Translation]) -> list[int]:
    """Their places, the most doubtful first."""
    return sorted(range(len(translations)), key=lambda at: -doubt(translations[at]))


def most_infrequent(sentences: Sequence[Hypothesis], to: str, tables: Tables) -> Iterator[int]:
    """Their places. Each has the most n-grams that the corpus, the lessons and those before it lack (Gascó et al.).

    An n-gram counts once for each of the sentences that has it, since its correction will help them all.
    """
    grams = [_unseen(sentence, to, tables) for sentence in sentences]
    worth = Counter(gram for own in grams for gram in own)
    queue = sorted((-sum(worth[gram] for gram in own), at) for at, own in enumerate(grams))
    while queue:
        # A score only falls, so one that is still first when brought up to date is the best.
        at = heapq.heappop(queue)[1]
        now = -sum(worth[gram] for gram in grams[at]), at
        if queue and now > queue[0]:
            heapq.heappush(queue, now)
            continue
        for gram in grams[at]:
            del worth[gram]
        yield at


def _unseen(sentence: Hypothesis, to: str, tables: Tables) -> set[tuple[str, ...]]:
    words = [word.text for word in sentence.words]
    texts = [token.text for token in tables.vocabulary.tokens(words, "ar" if to == "en" else "en")]
    grams = {tuple(texts[at : at + size]) for size in range(1, _LONGEST_NGRAM + 1) for at in range(len(texts))}
    phrases, taught = tables.directions[to].phrases, current_lessons(tables, to)()
    return {
        gram
        for gram in grams
        if not phrases.rows(tables.numbered(gram).tolist()) and not (taught and taught.examples.has(gram))
    }
