"""A translation, with what each word came from and how far it can be trusted."""

from dataclasses import dataclass

from s2s.text.tokens import WordSpan


@dataclass(frozen=True)
class TargetWord:
    text: str
    source: WordSpan | None
    """The source words behind it, if any."""
    confidence: float
    """The chance that a person's translation would have this word too."""
    name: str = ""
    """The part of `text` that is a name, or an unknown word, carried across by its sound."""


@dataclass(frozen=True)
class Fault:
    """Something dangerous that the translation lost or added."""

    kind: str
    """number, unit, negation or side."""
    span: WordSpan
    """The source words that were lost, or the sentence that was added to."""
    added: bool


@dataclass(frozen=True)
class Translation:
    language: str
    words: tuple[TargetWord, ...]
    score: float = 0.0
    """Ranks the translations of one utterance."""
    derivation: tuple[tuple[WordSpan, str], ...] = ()
    """Each source phrase and its target tokens, in target order. Empty for a sentence that a neural model wrote."""
    unknown: tuple[WordSpan, ...] = ()
    """Source words that no model knows."""
    guessed: tuple[WordSpan, ...] = ()
    """Unknown source words that were read as a known word one letter away."""
    dropped: tuple[WordSpan, ...] = ()
    """Source content words that nothing in the translation stands for."""
    faults: tuple[Fault, ...] = ()
    readings: tuple[tuple[int, str], ...] = ()
    """Source words that were translated as one of their alternatives: the word's number, and the alternative."""
    taught: tuple[WordSpan, ...] = ()
    """Source words whose translation is the users' own: a glossary term, or a corrected sentence."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def __add__(self, other: "Translation") -> "Translation":
        """This sentence, then another."""
        return Translation(
            self.language,
            self.words + other.words,
            self.score + other.score,
            self.derivation + other.derivation,
            self.unknown + other.unknown,
            self.guessed + other.guessed,
            self.dropped + other.dropped,
            self.faults + other.faults,
            self.readings + other.readings,
            self.taught + other.taught,
        )
