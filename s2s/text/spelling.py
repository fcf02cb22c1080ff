"""Mending a word that a recognizer or typist has misspelt by one letter."""

from functools import cache

from s2s.text.knowledge import knowledge
from s2s.text.vocabulary import Vocabulary, loose

_SHORTEST = 4  # letters; a shorter word has too many neighbours
_VOWELS = "اويهء"


@cache
def _confusable() -> dict[str, str]:
    groups = knowledge("ar", "words")["spelling"]["sound_alike"].split()
    return {letter: "".join(group for group in groups if letter in group) for letter in "".join(groups)}


def nearest_known(word: str, vocabulary: Vocabulary) -> str | None:
    """The commonest corpus word that differs by a long vowel, or by one letter that sounds alike."""
    plain = loose(word)
    if not _SHORTEST <= len(plain) <= 20:
        return None
    near = set()
    for at in range(len(plain) + 1):
        letter = plain[at : at + 1]
        near |= {plain[:at] + vowel + plain[at:] for vowel in _VOWELS}
        near |= {plain[:at] + other + plain[at + 1 :] for other in _confusable().get(letter, "")}
        if letter and (letter in _VOWELS or letter == plain[at - 1]):
            near.add(plain[:at] + plain[at + 1 :])
    spelt = sorted(vocabulary.spellings.get(variant, variant) for variant in near)
    return max(
        (word for word in spelt if word in vocabulary.arabic_counts),
        key=vocabulary.arabic_counts.__getitem__,
        default=None,
    )
