"""What every voice offers, and the one in use."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from s2s.audio.clip import Clip
from s2s.catalogue.entries import Catalogue, Entry
from s2s.catalogue.loaded import Loaded
from s2s.errors import InputError, ModelError
from s2s.languages import LANGUAGES, checked_language, side_of
from s2s.synthesis.failures import VoiceError
from s2s.synthesis.reader import Reader, Synthesizer


class Voice(Protocol):
    name: str
    """As in the catalogue."""
    rate: int

    def speak(self, text: str) -> Clip:
        """Any text, read as text, with a little silence at each end. With nothing to say, a short silence."""
        ...

    def pieces(self, text: str, pace: float = 1.0, *, variety: str = "", wording: str = "") -> Iterator[Clip]:
        """The same, a clause at a time as it is made. Clauses that are also in `wording` are kept in memory."""
        ...


def open_voice(entry: Entry, folder: Path) -> Voice:
    return Reader(entry.name, entry.language, _open_synthesizer(entry, folder))


def _open_synthesizer(entry: Entry, folder: Path) -> Synthesizer:
    if entry.kind == "piper":
        from s2s.synthesis.piper import Piper

        return Piper(entry, folder)
    if entry.kind == "mbrola":
        from s2s.synthesis.mbrola import Mbrola

        return Mbrola(entry.settings["database"], entry.language)
    from s2s.synthesis.espeak import Espeak

    return Espeak(entry.settings["voice"], entry.language)


_voices = Loaded(open_voice)


def load_voice(language: str) -> Voice:
    """The voice in use: on first use, the best that can be had. If it cannot be loaded, the next best that is here."""
    with _needing_voice(language) as role:
        return _voices.for_role(role)


def next_voice(language: str, failure: ModelError) -> Voice:
    """In place of the voice in use, which has just failed."""
    with _needing_voice(language) as role:
        return _voices.stand_in(role, failure)


def voice_named(name: str) -> Voice:
    """Any voice in the catalogue, fetched if need be. The voice in use stays as it is."""
    roles = Catalogue.read().roles
    voices = [voice for role, names in roles.items() if role.startswith("voice-") for voice in names]
    if name not in voices:
        raise InputError(f"Unknown voice {name!r}: use {', '.join(voices)}.")
    return _voices.named(name)


@contextmanager
def _needing_voice(language: str) -> Iterator[str]:
    """It gives the language's role."""
    language = checked_language(language)
    try:
        yield f"voice-{side_of(language)}"
    except ModelError as error:
        raise VoiceError(
            f"There is no voice for {LANGUAGES[language]}: run `s2s models fetch`, or install s2s again. {error}"
        ) from error
