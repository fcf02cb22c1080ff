"""The user's settings: `settings.toml` in the home folder."""

import tomllib
from dataclasses import dataclass, fields

from s2s.errors import InputError
from s2s.folders import home_folder
from s2s.languages import checked_language, checked_listener
from s2s.text.files import decoded

KEEP = ("nothing", "text", "audio")


@dataclass(frozen=True)
class Settings:
    arabic: str = "ar"
    """The variety that English is translated into."""
    listener: str = "man"
    """Who the Arabic is addressed to."""
    keep: str = "nothing"
    """What is kept of a conversation: `nothing`, `text`, or `audio` for text and audio."""


def read_settings() -> Settings:
    path = home_folder() / "settings.toml"
    if not path.is_file():
        return Settings()
    try:
        values = {key.lower(): value for key, value in tomllib.loads(decoded(path.read_bytes(), "en", "it")).items()}
        known = [field.name for field in fields(Settings)]
        if unknown := sorted(set(values) - set(known)):
            raise InputError(f"there is no setting {unknown[0]!r}: use {', '.join(known)}.")
        settings = Settings(**values)
        if settings.keep not in KEEP:
            raise InputError(f"keep is {settings.keep!r}: use {', '.join(KEEP)}.")
        return Settings(checked_language(settings.arabic), checked_listener(settings.listener), settings.keep)
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"In {path}: {error}") from error
