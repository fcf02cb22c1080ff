"""Arabic on a terminal. Most show letters unjoined and from left to right; a few put them in order themselves."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from arabic_reshaper import ArabicReshaper
from bidi import get_display

from s2s.text.scanning import ARABIC_LETTER

_LEAVE_ORDER, _RESTORE_ORDER = "\x1b[8l", "\x1b[8h"  # the bidirectional support mode of ECMA-48

# The one ligature for a whole word is unreadable in one cell.
_reshaper = ArabicReshaper({"ARABIC LIGATURE ALLAH": False})


def is_arabic(text: str) -> bool:
    """Whether at least half of its words are, so that a foreign name or a unit does not decide."""
    words = re.findall(r"[^\W\d_]+", text)
    return bool(words) and 2 * sum(bool(ARABIC_LETTER.match(word)) for word in words) >= len(words)


def visual(line: str, *, right_to_left: bool) -> str:
    """One screen line, with its letters joined and in the order in which they stand from the left."""
    if not ARABIC_LETTER.search(line):
        return line
    return str(get_display(_reshaper.reshape(line), base_dir="R" if right_to_left else "L"))


@contextmanager
def own_ordering(stream: TextIO, wanted: bool) -> Iterator[None]:
    """Ask a terminal that was not recognized, as over SSH, not to reverse the text a second time."""
    wanted = wanted and os.name != "nt"  # no console there reorders, and the old one would print the code
    print(_LEAVE_ORDER * wanted, end="", file=stream, flush=True)
    try:
        yield
    finally:
        print(_RESTORE_ORDER * wanted, end="", file=stream, flush=True)
