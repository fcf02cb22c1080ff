"""Digits to words, for a language that says units before tens and joins the parts with "and"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from s2s.synthesis.marks import bare

_CLOCK = r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?!\d)"
_AMOUNT = r"(?P<whole>[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?P<fractions>(?:\.\d+)*)"
_NUMBER = re.compile(f"{_CLOCK}|{_AMOUNT}")


@dataclass(frozen=True)
class NumberWords:
    small: Sequence[str]
    """0 to 19."""
    tens: Sequence[str]
    """20 to 90."""
    hundreds: Sequence[str]
    """100 to 900."""
    scales: Sequence[Sequence[str]]
    """For thousands, millions and so on: one, two, and the plural that follows 3 to 10."""
    conjunction: str
    """Written onto the front of the next word."""
    point: str
    minutes: Sequence[str]
    """One, two, and the plural that follows 3 to 10."""
    hours: Sequence[str]
    """1 to 24 o'clock. Empty where they are plain numbers."""
    clock_word: str
    """After it, a number is an hour."""
    feminine: Sequence[str]
    """3 to 10 as they count a feminine noun."""
    feminine_plural: str
    """A regular expression for such a noun."""

    def spelled_out(self, text: str) -> str:
        text = re.sub(rf"(?<={self.clock_word} )(1?\d|2[0-4])(?![.,:]?\d)", r"\1:00", text)
        return _NUMBER.sub(lambda match: f" {self._reading(match)} ", text)

    def _reading(self, match: re.Match[str]) -> str:
        if match["hour"]:
            minutes = [self._counted(int(match["minute"]), self.minutes)] if int(match["minute"]) else []
            hour = int(match["hour"])
            return self._and([self.hours[hour - 1] if self.hours and hour else self._cardinal(hour), *minutes])
        if match[0].isdecimal() and match[0][0] != "0" and len(match[0]) < 3:
            return self._before(int(match[0]), match.string[match.end() :].lstrip())
        groups = [match["whole"].replace(",", ""), *match["fractions"].split(".")[1:]]
        return f" {self.point} ".join(self._digits(group) for group in groups)

    def _digits(self, digits: str) -> str:
        """A leading zero marks a telephone number or a fraction, where every digit counts."""
        if digits.startswith("0") or len(digits) > 3 * (len(self.scales) + 1):
            return " ".join(self.small[int(digit)] for digit in digits)
        return self._cardinal(int(digits))

    def _cardinal(self, number: int) -> str:
        parts = []
        for power, forms in reversed(list(enumerate(self.scales, start=1))):
            count, number = divmod(number, 1000**power)
            if count:
                parts.append(self._counted(count, forms))
        hundreds, number = divmod(number, 100)
        if hundreds:
            parts.append(self.hundreds[hundreds - 1])
        tens, units = divmod(number, 10) if number >= len(self.small) else (0, number)
        if units:
            parts.append(self.small[units])
        if tens:
            parts.append(self.tens[tens - 2])
        return self._and(parts or [self.small[0]])

    def _counted(self, count: int, forms: Sequence[str]) -> str:
        one, two, few = forms
        if count <= 2:
            return one if count == 1 else two
        noun = few if 3 <= count % 100 <= 10 else one
        return f"{self._before(count, noun)} {noun}"

    def _before(self, count: int, noun: str) -> str:
        agrees = 3 <= count <= 10 and re.match(self.feminine_plural, bare(noun.partition(" ")[0]))
        return self.feminine[count - 3] if agrees else self._cardinal(count)

    def _and(self, parts: Sequence[str]) -> str:
        return f" {self.conjunction}".join(parts)
