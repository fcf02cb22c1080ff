"""Which of the meanings that a question offers is the speaker's."""

from collections.abc import Sequence

from s2s.evaluation.wording import spoken_words
from s2s.text.encoder import load_encoder
from s2s.text.knowledge import word_set
from s2s.translation.tables import load_tables

_SHARED = 0.4  # added to the cosine when every word of the shorter is in the other
_ALIKE = {"en": 0.4, "ar": 0.1}  # the least likeness; Arabic has no sentence vectors


def meant_option(options: Sequence[str], means: str, doubted: str, side: str) -> int | None:
    scores = [likeness(option, means, doubted, side) for option in options]
    return scores.index(max(scores)) if max(scores) >= _ALIKE[side] else None


def likeness(gloss: str, means: str, doubted: str, side: str) -> float:
    """The doubted word itself may be in the gloss of any of its senses, so it is no evidence."""
    one, other = (_roots(text, side) - _roots(doubted, side) for text in (gloss, means))
    shared = _SHARED * len(one & other) / max(min(len(one), len(other)), 1)
    if side != "en":
        return shared
    encoder = load_encoder()
    return shared + float(encoder.sentence_vector(gloss) @ encoder.sentence_vector(means))


def _roots(text: str, side: str) -> set[str]:
    words = set(spoken_words(text, side)) - word_set(side, "function_words")
    return {load_tables().vocabulary.root(word, side) for word in words}
