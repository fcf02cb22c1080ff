"""Which words a recognizer may need to be told of."""

from functools import lru_cache

from s2s.languages import side_of
from s2s.translation.tables import load_tables


@lru_cache(maxsize=100_000)
def is_rare(word: str, language: str) -> bool:
    """Whether neither the lexicon nor the corpus has it. A number is not rare."""
    vocabulary, side = load_tables().vocabulary, side_of(language)
    tokens = vocabulary.tokens([word], side, respell=False)
    return any(token.text.isalpha() and not vocabulary.knows(token.text, side) for token in tokens)
