"""The language codes, and who is being spoken to."""

from s2s.errors import InputError

LANGUAGES = {"en": "English", "ar": "Standard Arabic", "acm": "Iraqi Arabic"}
LISTENERS = ("man", "woman", "group")


def checked_language(code: object) -> str:
    """The code in its usual spelling, or an error that lists the known ones."""
    if isinstance(code, str) and code.strip().lower() in LANGUAGES:
        return code.strip().lower()
    known = ", ".join(f"{code} ({name})" for code, name in LANGUAGES.items())
    raise InputError(f"Unknown language {code!r}: use {known}.")


def checked_listener(listener: object) -> str:
    if isinstance(listener, str) and listener.strip().lower() in LISTENERS:
        return listener.strip().lower()
    raise InputError(f"Unknown listener {listener!r}: use {', '.join(LISTENERS)}.")


def side_of(language: str) -> str:
    """`en` or `ar`. Both varieties of Arabic share a speaker, a script, a recognizer and a voice."""
    return "en" if language == "en" else "ar"
