"""Which words of a sentence are taken as names without asking, and how they are spelt in the other language."""

from collections.abc import Iterator, Sequence

from s2s.text.knowledge import word_set
from s2s.text.lexicon import Name
from s2s.text.tokens import Token
from s2s.text.transliteration import transliterated
from s2s.text.vocabulary import Vocabulary

_LONGEST_NAME = 4  # tokens


def known_names_in(texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[tuple[int, int, Name]]:
    """Runs of tokens that are spelt like a name in the lexicon."""
    known, at = vocabulary.known_names, 0
    while at < len(texts):
        ends = range(min(len(texts), at + _LONGEST_NAME), at, -1) if texts[at] in vocabulary.name_openings else ()
        end = next((end for end in ends if tuple(texts[at:end]) in known), None)
        if end:
            yield at, end, known[tuple(texts[at:end])]
        at = end or at + 1


def is_common_word(token: str, language: str, vocabulary: Vocabulary) -> bool:
    if language == "en":
        in_corpus = token in vocabulary.english_counts and token not in vocabulary.capitals
        return in_corpus or token in vocabulary.english
    return token in vocabulary.arabic or token in word_set("ar", "whole_words") or token in word_set("ar", "hosts")


def is_introduced(texts: Sequence[str], at: int, language: str) -> bool:
    """Whether the token follows a title, or words such as "my name is"."""
    before = " ".join(texts[max(0, at - 3) : at])
    return any(f" {before}".endswith(" " + cue.replace("_", " ")) for cue in word_set(language, "name_cues"))


def is_capitalised(tokens: Sequence[Token], at: int, words: Sequence[str]) -> bool:
    """Whether its capital says anything: the first word has one anyway, and so has shouted or title-case text."""
    word = words[tokens[at].span.start].lstrip("\"'“‘(")
    mixed = any(other[:1].islower() for other in words) or len(words) <= 3
    return (
        at > 0 and mixed and word[:1].isupper() and not word.isupper() and tokens[at].text != "i" and "'m" not in word
    )


def spelt(texts: Sequence[str], written: str, to: str, vocabulary: Vocabulary) -> str:
    """A name in the other script: as the lexicon has it, word by word if need be, or else by its sound."""
    if name := vocabulary.known_names.get(tuple(texts)):
        return name.english if to == "en" else name.written
    words = written.split()
    if len(words) == 1:
        return transliterated(written, to)
    source = "ar" if to == "en" else "en"
    tokens = ([token.text for token in vocabulary.tokens([word], source, respell=False)] for word in words)
    return " ".join(spelt(texts, word, to, vocabulary) for texts, word in zip(tokens, words, strict=True))
