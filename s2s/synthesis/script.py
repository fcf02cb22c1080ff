"""Any text to plain clauses that a synthesizer can only read aloud."""

import re
import textwrap
import unicodedata

from s2s.synthesis.conventions import Conventions, conventions

LONGEST_CLAUSE = 200  # characters; a neural voice's memory grows with the square of the length
SHORTEST_CLAUSE = 15  # characters; anything shorter loses its tune when it is said alone
_SYMBOLS = frozenset(".,;:!?'-%$€£&+=/°،؛؟")  # all others, brackets above all, could be markup to some engine
_MEASURE = re.compile(r"((?<=[^\W\d])/)?(?:(?<![\d.,])(\.?\d[\d.,]*)(?<=\d) ?)?([^\W\d]+)")
_LOOKALIKES = str.maketrans("’‘−٫٬٪—–()\n×", "''-.,%,-,, x")


def clauses(text: str, language: str) -> list[str]:
    """The pieces that are said one at a time, with numbers and abbreviations written out."""
    rules = conventions(language)
    text = _with_units(_plain(text), rules)
    for pattern, replacement in rules.rewrites:
        text = re.sub(pattern, replacement, text)
    if rules.numbers:
        text = rules.numbers.spelled_out(text)
    return [
        part
        for sentence in re.split(r"(?<=[.!?؟])\s+", " ".join(text.split()))
        for clause in _cut_at_commas(sentence)
        for part in textwrap.wrap(clause, LONGEST_CLAUSE, break_on_hyphens=False)
        if any(character.isalnum() for character in part)
    ]


def vowelled(clause: str, language: str) -> str:
    if not conventions(language).words:
        return clause
    from s2s.synthesis.vowels import with_vowels

    return with_vowels(clause, language)


def respelled(clause: str, language: str) -> str:
    """Letters that Piper skips, written with ones that it knows."""
    return clause.translate(str.maketrans(dict(conventions(language).respellings)))


def _with_units(text: str, rules: Conventions) -> str:
    def spelt(found: re.Match[str]) -> str:
        slash, amount, unit = found.groups("")
        names = rules.units.get(unit.lower() if len(unit) > 1 else unit)
        if not names or not (amount or slash):
            return found[0]
        return " ".join(filter(None, [f" {rules.per}" * bool(slash), amount, names[0 if amount in ("", "1") else -1]]))

    return _MEASURE.sub(spelt, text)


def _cut_at_commas(sentence: str) -> list[str]:
    parts: list[str] = []
    for part in re.split(r"(?<=[,;:،؛]) ", sentence):
        if parts and min(len(parts[-1]), len(part)) < SHORTEST_CLAUSE:
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    return parts


def _plain(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # or 1½ would become 11/2
    text = unicodedata.normalize("NFKC", text).replace("⁄", "/").translate(_LOOKALIKES)
    return "".join(_plain_character(character) for character in text)


def _plain_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Cf":  # joiners and direction marks sit inside words
        return ""
    return character if category[0] in "LM" or character in _SYMBOLS else " "
