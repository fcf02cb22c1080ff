"""The user's settings: `settings.toml` in the home folder."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from s2s.errors import InputError
from s2s.folders import home_folder
from s2s.languages import LANGUAGES, LISTENERS, side_of
from s2s.terminal.keys import DEFAULT_KEYS, Keys, assigned_keys
from s2s.text.files import decoded

KEEP = ("nothing", "text", "audio")
VARIETIES = tuple(code for code in LANGUAGES if side_of(code) == "ar")
_PAUSES = (0.3, 5.0)  # seconds
_AS_MEANT = str.maketrans("“”\u00a0", '"" ')  # as a word processor or a web page leaves them
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Settings:
    arabic: str = "ar"
    """The variety that English is translated into."""
    listener: str = "man"
    """Who the Arabic is addressed to."""
    keep: str = "nothing"
    """What is kept of a conversation: `nothing`, `text`, or `audio` for text and audio."""
    microphone: str | None = None
    loudspeaker: str | None = None
    english_earpiece: str | None = None
    arabic_earpiece: str | None = None
    """Each device is a number or part of a name. With none, it is the default; for an earpiece, the loudspeaker."""
    introduction: bool = True
    """Whether each conversation starts with the spoken introduction."""
    hands_free: bool = False
    pause: float = 1.0
    """The seconds of quiet that end a hands-free turn."""
    plain: bool = False
    """Whether the conversation is printed line by line."""
    keys: Keys = field(default_factory=lambda: DEFAULT_KEYS)

    @property
    def outputs(self) -> tuple[str | None, str | None]:
        """Where English and Arabic are played."""
        return self.english_earpiece or self.loudspeaker, self.arabic_earpiece or self.loudspeaker


def read_settings() -> Settings:
    path = home_folder() / "settings.toml"
    if not path.is_file():
        return Settings()
    try:
        # Letter case counts in no name and no value, and TOML would refuse "True".
        values = tomllib.loads(decoded(path.read_bytes(), "en", "it").lower().translate(_AS_MEANT))
        return Settings(**dict(_checked(name.replace("-", "_"), value) for name, value in values.items()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'In {path}: {error}. Write each setting once, as name = "value".') from error
    except InputError as error:
        raise InputError(f"In {path}: {error}") from error


def _checked(name: str, value: object) -> tuple[str, Any]:
    if name == "keys":
        return name, assigned_keys(value)
    if name not in _READERS:
        raise InputError(f"there is no setting {name!r}: use {', '.join(_READERS)} or [keys].")
    read, wanted = _READERS[name]
    try:
        return name, read(value)
    except (KeyError, ValueError) as error:
        raise InputError(f"{name} is {value!r}: use {wanted}.") from error


def _one_of(choices: tuple[str, ...]) -> tuple[Callable[[object], str], str]:
    return lambda value: choices[choices.index(str(value).strip())], ", ".join(choices)


def _switch(value: object) -> bool:
    return _SWITCHES[str(value).strip().lower()]


def _device(value: object) -> str | None:
    if type(value) not in (str, int):
        raise ValueError(value)
    return str(value).strip() or None


def _pause(value: object) -> float:
    if not _PAUSES[0] <= (seconds := float(str(value))) <= _PAUSES[1]:
        raise ValueError(value)
    return seconds


_READERS: Mapping[str, tuple[Callable[[object], object], str]] = {
    "arabic": _one_of(VARIETIES),
    "listener": _one_of(LISTENERS),
    "keep": _one_of(KEEP),
    **dict.fromkeys(
        ("microphone", "loudspeaker", "english_earpiece", "arabic_earpiece"),
        (_device, "a number or a name from `s2s talk --devices`"),
    ),
    **dict.fromkeys(("introduction", "hands_free", "plain"), (_switch, "true or false")),
    "pause": (_pause, f"seconds from {_PAUSES[0]:g} to {_PAUSES[1]:g}"),
}
