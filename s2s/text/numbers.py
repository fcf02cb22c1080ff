"""Numbers said in words. Those above ten become digits, so that they are carried exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from s2s.text.clitics import is_enclitic
from s2s.text.knowledge import knowledge
from s2s.text.tokens import FEW, NUMBER, Token, WordSpan, number_token


@dataclass(frozen=True)
class NumberWords:
    values: dict[str, int]
    ordinals: dict[str, int]
    parts: dict[str, int]
    """Words that count only inside a longer number."""
    lists: dict[str, list[str]]

    def value(self, word: str) -> int | None:
        return self.values.get(word, self.parts.get(word, self.ordinals.get(word)))


@cache
def number_words(language: str) -> NumberWords:
    numbers = knowledge(language, "words")["numbers"]

    def by_word(key: str) -> dict[str, int]:
        table = numbers.get(key, {})
        if language == "en":
            return dict(table)
        return {word: int(value) for value, words in table.items() for word in words.split()}

    lists = {key: value.split() for key, value in numbers.items() if isinstance(value, str)}
    return NumberWords(by_word("values"), by_word("ordinals"), by_word("parts"), lists)


class _Reader:
    """Reads numbers from a sentence. Each method gives a value and the position after it, or None."""

    def __init__(self, tokens: Sequence[Token], language: str) -> None:
        self.tokens = tokens
        self.words = number_words(language)
        self.english = language == "en"

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def has(self, at: int, key: str) -> bool:
        return self.text(at) in self.words.lists.get(key, ())

    def value(self, at: int) -> int | None:
        return self.words.value(self.text(at))

    def below_hundred(self, at: int) -> tuple[int, int] | None:
        first = self.value(at)
        if first is None or first >= 100:
            return None
        if self.english:
            unit = self.value(at + 1) or 10
            # In "a twenty second wait" the seconds are time.
            seconds = self.text(at + 1) == "second" and self.text(at + 2) not in ("", "of")
            return (first + unit, at + 2) if first >= 20 and unit < 10 and not seconds else (first, at + 1)
        if 0 < first < 10 and self.has(at + 1, "teen"):
            return first + 10, at + 2
        if 0 < first < 10 and self.has(at + 1, "joiner"):
            tens_at = at + 3 if self.text(at + 2) == "ال+" else at + 2
            if 20 <= (tens := self.value(tens_at) or 0) < 100:
                return first + tens, tens_at + 1
        return first, at + 1

    def after_joiner(self, at: int) -> int:
        return at + 1 if self.has(at, "joiner") else at

    def below_thousand(self, at: int) -> tuple[int, int] | None:
        small = (1, at + 1) if self.has(at, "one") and (self.value(at + 1) or 0) >= 100 else self.below_hundred(at)
        if small and small[0] and self.value(small[1]) == 100:
            hundreds, end = small[0] * 100, small[1] + 1
        elif 100 <= (hundreds := self.value(at) or 0) < 1000:
            end = at + 1
        else:
            return small
        rest = self.rest(self.below_hundred(self.after_joiner(end)), 100)
        return (hundreds + rest[0], rest[1]) if rest else (hundreds, end)

    def rest(self, found: tuple[int, int] | None, scale: int) -> tuple[int, int] | None:
        """What follows "hundred" or "thousand", unless it starts a second number ("100 and 200")."""
        if not found or self.value(found[1]) == scale or (found[1] and self.text(found[1] - 1) == "second"):
            return None
        return found if 0 < found[0] < scale else None

    def whole(self, at: int) -> tuple[int, int] | None:
        first = self.below_thousand(at)
        if self.text(at) in (NUMBER, FEW) and self.value(at + 1) == 1000 and self.tokens[at].value.isdigit():
            first = int(self.tokens[at].value[:9]), at + 1
        if first and first[0] and self.value(first[1]) == 1000:
            thousands, end = first[0] * 1000, first[1] + 1
        elif (thousands := self.value(at) or 0) >= 1000:
            end = at + 1
        else:
            return first
        if self.has(end, "joiner") and self.has(end + 1, "half"):
            return thousands + 500, end + 2
        rest = self.rest(self.below_thousand(self.after_joiner(end)), 1000)
        return (thousands + rest[0], rest[1]) if rest else (thousands, end)

    def written(self, at: int) -> tuple[str, int] | None:
        """The digits for the words at this position, where they should replace them."""
        # "Point five" is a half, whatever came before it.
        found = (0, at) if self.has(at, "point") and self.has(at - 1, "dose_after") else self.whole(at)
        if not found:
            return None
        value, end = found
        decimals = ""
        while self.has(end, "point") and (digit := self.words.values.get(self.text(end + 1 + len(decimals)), 10)) < 10:
            decimals += str(digit)
        if decimals:
            return f"{value}.{decimals}", end + 1 + len(decimals)
        if self.english and (second := self.below_hundred(end)) and self.text(second[1] - 1) in self.words.values:
            if value in (19, 20) and second[0] >= 10 and self.text(at - 1) != "at":
                return f"{value}{second[0]}", second[1]
            if value <= 24 and 10 < second[0] < 60 and self.has(at - 1, "clock_after"):
                return f"{value}:{second[0]}", second[1]
        alone = end == at + 1
        if value <= 10 or (alone and (self.text(at) in self.words.parts or self.has(end, "figurative_before"))):
            return None
        if alone and (is_enclitic(self.text(end)) or self.has(at - 1, "verb_markers")):  # "I wrap" is spelt like 1000
            return None
        # "The hundred" is how Arabic says percent.
        return None if alone and value == 100 and self.text(at - 1) == "ال+" else (str(value), end)


def with_digits(tokens: Sequence[Token], language: str) -> list[Token]:
    reader = _Reader(tokens, language)
    result: list[Token] = []
    at = 0
    while at < len(tokens):
        token, end = tokens[at], at + 1
        if found := reader.written(at):
            end = found[1]
            token = number_token(found[0], WordSpan(token.span.start, tokens[end - 1].span.end))
        if token.value and result and result[-1].text == "ال+":
            result.pop()
        result.append(token)
        at = end
    return result
