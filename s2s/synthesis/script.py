"""Any text to plain sentences that a synthesizer can only read aloud."""

import re
import textwrap
import unicodedata

from s2s.synthesis.conventions import conventions

LONGEST_SENTENCE = 400  # characters; a neural voice's memory grows with the square of the length
_SYMBOLS = frozenset(".,;:!?'-%$€£&+=/°،؛؟")  # all others, brackets above all, could be markup to some engine
_LOOKALIKES = str.maketrans("’‘−٫٬٪—–()\n", "''-.,%,-,, ")


def sentences(text: str, language: str, *, respell: bool = False) -> list[str]:
    """With `respell`, letters that most synthesizers skip are written with ones that they know."""
    rules = conventions(language)
    text = _plain(text)
    for pattern, replacement in rules.rewrites:
        text = re.sub(pattern, replacement, text)
    if rules.numbers:
        text = rules.numbers.spelled_out(text)
    parts = [
        part
        for sentence in re.split(r"(?<=[.!?؟])\s+", " ".join(text.split()))
        for part in textwrap.wrap(sentence, LONGEST_SENTENCE, break_on_hyphens=False)
        if any(character.isalnum() for character in part)
    ]
    if rules.vowelled:
        from s2s.synthesis.vowels import with_vowels

        parts = [with_vowels(part, rules) for part in parts]
    return [part.translate(str.maketrans(dict(rules.respellings))) for part in parts] if respell else parts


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
