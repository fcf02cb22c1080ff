"""Comparing what was said with what was heard, word by word."""

from rapidfuzz.distance import Levenshtein

from s2s.dialogue.answers import plain_words
from s2s.languages import side_of
from s2s.translation.tables import load_tables


def place_of(words: str, sentence: str) -> range:
    """Where the words first stand among the sentence's plain words; empty if they do not."""
    part, whole = plain_words(words), plain_words(sentence)
    spans = [range(at, at + len(part)) for at in range(len(whole) - len(part) + 1)]
    exact = [span for span in spans if whole[span.start : span.stop] == part]
    # A word may carry a clitic or a possessive that the table leaves off.
    within = [span for span in spans if " ".join(part) in " ".join(whole[span.start : span.stop])]
    return (*exact, *within, range(0))[0]


def is_about(doubted: str, heard: str, concept: str, sentence: str) -> bool:
    """Whether these words of what was heard stand for any of the concept's words in the sentence that was meant."""
    doubt, meant = place_of(doubted, heard), place_of(concept, sentence)
    if not doubt or not meant:
        return False
    blocks = Levenshtein.opcodes(plain_words(heard), plain_words(sentence)).as_list()
    sources: set[int] = set()
    for tag, start, end, first, last in blocks:
        inside = [at for at in doubt if start <= at < end]
        if tag == "equal":
            sources |= {first + at - start for at in inside}
        elif inside:
            sources |= _misheard_stretch(blocks, first, last)
    return bool(sources & set(meant))


def _misheard_stretch(blocks: list[tuple[str, int, int, int, int]], first: int, last: int) -> set[int]:
    """One word may be heard as several, and the reverse, so edits that touch count as one."""
    touching = [(start, end) for tag, _, _, start, end in blocks if tag != "equal" and start <= last and end >= first]
    return {at for start, end in touching for at in range(start, end)}


def spoken_words(text: str, language: str) -> list[str]:
    """The same for "fifteen" and "15", and for "don't" and "do not"."""
    tokens = load_tables().vocabulary.tokens(text.split(), side_of(language), respell=False)
    return [word for token in tokens for word in plain_words(token.value or token.text)]


def says(sentence: str, words: str, language: str) -> bool:
    part = " ".join(spoken_words(words, language))
    return bool(part) and f" {part} " in f" {' '.join(spoken_words(sentence, language))} "


def word_errors(heard: str, said: str, language: str) -> tuple[int, int]:
    """The edits, and the words that were said."""
    reference = spoken_words(said, language)
    return Levenshtein.distance(spoken_words(heard, language), reference), len(reference)
