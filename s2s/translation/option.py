"""One way to translate a span of tokens."""

import math
from typing import NamedTuple

from s2s.text.knowledge import word_set
from s2s.text.tokens import PLACEHOLDERS, QUESTION

OPTION_FEATURES = (
    *("forward", "backward", "lexical_forward", "lexical_backward", "rarity", "dropped", "inserted"),
    *("phrases", "words", "from_lexicon", "from_grammar", "disagreement", "posterior"),
)
_USUAL_TURNS = (math.log(0.7), math.log(0.15), math.log(0.15)) * 2


class Option(NamedTuple):
    start: int
    end: int
    tokens: tuple[str, ...]
    links: tuple[int, ...]
    """For each token, the source token behind it counted from `start`, or -1."""
    features: tuple[float, ...]
    """In the order of OPTION_FEATURES."""
    turns: tuple[float, ...] = _USUAL_TURNS
    reading: tuple[int, str] | None = None
    """A source word's number, and the recognizer's alternative that was translated in its place."""
    taught: bool = False
    """Whether its links are a user's word, whatever the corpus says."""
    bonus: float = 0.0
    """What lessons and marks add to its score."""

    @classmethod
    def made(
        cls,
        start: int,
        end: int,
        tokens: tuple[str, ...],
        links: tuple[int, ...],
        chances: tuple[float, float],
        **more: float,
    ) -> "Option":
        """An option that is not from the phrase table. `chances` are its forward and backward probabilities."""
        forward, backward = map(math.log, chances)
        values = {"forward": forward, "lexical_forward": forward, "backward": backward, "lexical_backward": backward}
        values |= {"phrases": 1, "words": len(tokens)} | more
        return cls(start, end, tokens, links, tuple(values.get(name, 0.0) for name in OPTION_FEATURES))

    def feature(self, name: str) -> float:
        return self.features[OPTION_FEATURES.index(name)]

    def having(self, feature: str, value: float) -> "Option":
        at = OPTION_FEATURES.index(feature)
        return self._replace(features=(*self.features[:at], value, *self.features[at + 1 :]))

    def moved(self, by: int) -> "Option":
        return Option(self.start + by, self.end + by, *self[2:])


def is_content(token: str, language: str) -> bool:
    return token not in word_set(language, "function_words") and token not in PLACEHOLDERS and token != QUESTION
