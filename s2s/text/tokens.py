"""The units that translation works in: words, Arabic clitics, and placeholders for what is carried unchanged."""

from dataclasses import dataclass
from typing import NamedTuple

# Arabic counts three to ten with a plural and the rest with a singular, so the two need different placeholders.
NUMBER, FEW, CLOCK, NAME = "#num", "#few", "#time", "#name"
PLACEHOLDERS = frozenset((NUMBER, FEW, CLOCK, NAME))
# Starts a question on the source side. In Iraqi nothing else may mark one.
QUESTION = "<q>"
END_MARKS = ".?!"


class WordSpan(NamedTuple):
    """Words `start` to `end` of an utterance, without `end`."""

    start: int
    end: int

    @property
    def indexes(self) -> range:
        return range(self.start, self.end)

    def overlaps(self, other: "WordSpan") -> bool:
        return self.start < other.end and other.start < self.end


class Token(NamedTuple):
    text: str
    span: WordSpan
    """The words that it came from."""
    value: str = ""
    """What a placeholder stands for."""


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[Token, ...]
    mark: str
    """The end mark, or nothing where none was written."""


def number_token(value: str, span: WordSpan) -> Token:
    if ":" in value:
        return Token(CLOCK, span, value)
    return Token(FEW if len(value) <= 2 and value.isdigit() and 3 <= int(value) <= 10 else NUMBER, span, value)


def sentences_of(tokens: list[Token]) -> list[Sentence]:
    """Cut at end marks. Commas at either end of a sentence, or in a row, say nothing and are left out."""
    sentences = []
    current: list[Token] = []
    for token in [*tokens, Token("", WordSpan(0, 0))]:
        if token.text in END_MARKS:
            if current and current[-1].text == ",":
                current.pop()
            if current:
                sentences.append(Sentence(tuple(current), token.text))
            current = []
        elif token.text != "," or (current and current[-1].text != ","):
            current.append(token)
    return sentences
