"""Which of the meanings that a question offers is the speaker's."""

from collections.abc import Sequence

from s2s.evaluation.wording import spoken_words
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.encoder import Vectors, load_encoder
from s2s.text.knowledge import word_set
from s2s.translation.loading import built_in_translator
from s2s.translation.tables import load_tables

_SHARED = 0.4  # added to the cosine when every word of the shorter is in the other
_ALIKE = 0.3  # the least likeness of two glosses of one meaning


def meant_option(options: Sequence[str], means: str, doubted: str, side: str) -> int | None:
    scores = [likeness(option, means, doubted, side) for option in options]
    return scores.index(max(scores)) if max(scores) >= _ALIKE else None


def likeness(gloss: str, means: str, doubted: str, side: str) -> float:
    """The doubted word itself may be in the gloss of any of its senses, so it is no evidence."""
    one, other = (_roots(text, side) - _roots(doubted, side) for text in (gloss, means))
    shared = _SHARED * len(one & other) / max(min(len(one), len(other)), 1)
    return shared + float(_vector(gloss, side) @ _vector(means, side))


def _vector(text: str, side: str) -> Vectors:
    """The encoder reads only English."""
    english = text if side == "en" else built_in_translator().translate(Hypothesis.typed(text, side), "en").text
    return load_encoder().sentence_vector(english)


def _roots(text: str, side: str) -> set[str]:
    words = set(spoken_words(text, side)) - word_set(side, "function_words")
    return {load_tables().vocabulary.root(word, side) for word in words}
