"""An English text with its Arabic, as a user's file gives them."""

import re
from dataclasses import dataclass, replace

from s2s.errors import InputError
from s2s.text.scanning import ARABIC_LETTER, unmarked

LONGEST_SIDE = 5000  # characters
_LATIN_LETTER = re.compile("[A-Za-z]")


@dataclass(frozen=True)
class Pair:
    en: str
    arabic: str
    variety: str | None
    """`ar` or `acm`, where the file says."""
    place: str
    """Such as "terms.csv, row 7"."""


def arabic_share(text: str) -> float | None:
    """Of the letters, if there are any."""
    plain = text if text.isascii() else unmarked(text)
    arabic, latin = len(ARABIC_LETTER.findall(plain)), len(_LATIN_LETTER.findall(plain))
    return arabic / (arabic + latin) if arabic + latin else None


def checked_pair(pair: Pair) -> Pair:
    """The sides may be the wrong way round. One with no letters, such as a number, suits either language."""
    if max(len(pair.en), len(pair.arabic)) > LONGEST_SIDE:
        raise InputError(f"{pair.place}: a side is longer than the limit of {LONGEST_SIDE:,} characters.")
    first, second = arabic_share(pair.en), arabic_share(pair.arabic)
    if first is not None and first > (0.5 if second is None else second):
        pair, first, second = replace(pair, en=pair.arabic, arabic=pair.en), second, first
    if fault := _fault(pair, first, second):
        raise InputError(f"{pair.place}: {fault}.")
    return pair


def _fault(pair: Pair, share_in_en: float | None, share_in_arabic: float | None) -> str | None:
    if "??" in pair.arabic and not share_in_arabic:
        return "the Arabic has question marks in place of letters. Save the sheet as “CSV UTF-8”"
    for language, text in (("English", pair.en), ("Arabic", pair.arabic)):
        if not any(map(str.isalnum, text)):
            return f"the {language} side is empty"
    if not share_in_arabic and any(map(str.isalpha, pair.arabic)):
        return "neither side is in Arabic script"
    if any(map(str.isalpha, pair.en)) and (share_in_en is None or share_in_en > 0.5):
        return "neither side is in English"
    return None
