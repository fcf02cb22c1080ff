"""Text as people save it."""

import math

from charset_normalizer import from_bytes

from s2s.errors import InputError
from s2s.languages import side_of

_WINDOWS_CODE_PAGES = {"en": "cp1252", "ar": "cp1256"}


def decoded(data: bytes, language: str, origin: str) -> str:
    """UTF-8, UTF-16 or UTF-32, or the language's Windows code page."""
    encodings = ["utf_8", "utf_16", "utf_32", _WINDOWS_CODE_PAGES[side_of(language)]]
    # No text is refused for looking untidy, and in a line too short to judge, valid UTF-8 is UTF-8.
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, enable_fallback=False)
    match = min(matches, key=lambda each: encodings.index(each.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(f"Cannot read {origin}: it is neither sound nor text in UTF-8, UTF-16 or {encodings[-1]}.")
    return text
