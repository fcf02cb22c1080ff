"""Which key does what. Any key can be assigned, since pedals and clickers send whichever their makers chose."""

import re
import unicodedata
from collections.abc import Mapping

from s2s.errors import InputError

Keys = Mapping[str, tuple[str, ...]]
"""The keys of each action."""

DEFAULT_KEYS: Keys = {
    "english": ("1",),
    "arabic": ("2",),
    "either": ("3",),
    "command": ("c",),
    "end": ("space", "enter"),
    "type": ("t",),
    "repeat": ("r",),
    "introduce": ("i",),
    "introduce_english": ("e",),
    "hands_free": ("h",),
    "new": ("n",),
    "listener": ("l",),
    "variety": ("v",),
    "back": ("pageup",),
    "forward": ("pagedown",),
    "quit": ("q",),
}

_NAMED = "space enter tab escape backspace delete insert home end pageup pagedown up down left right"
_OTHER_NAMES = {"return": "enter", "esc": "escape", "del": "delete", "pgup": "pageup", "pgdn": "pagedown"}
_FUNCTION_KEY = re.compile(r"f([1-9]|1\d|2[0-4])")


def key_of(key: str) -> str:
    """The name under which a pressed key is assigned. Letter case and the script of a digit do not count."""
    return "space" if key == " " else str(unicodedata.decimal(key)) if key.isdecimal() else key.lower()


def assigned_keys(chosen: object) -> Keys:
    """The `[keys]` of the settings. They replace their actions' own keys, and are taken from any other action."""
    if not isinstance(chosen, dict):
        raise InputError('keys is a table: write [keys], and below it lines such as english = "pageup".')
    actions: dict[str, str] = {}
    for action, names in chosen.items():
        if action not in DEFAULT_KEYS:
            raise InputError(
                f"[keys] has no action {action!r}: use {', '.join(DEFAULT_KEYS)}. Other settings go above [keys]."
            )
        for key in map(_checked_key, names if isinstance(names, list) else [names]):
            if actions.setdefault(key, action) != action:
                raise InputError(f"the key {key!r} is given to both {actions[key]} and {action}.")
    return {
        action: tuple(key for key in actions if actions[key] == action)
        if action in chosen
        else tuple(key for key in defaults if key not in actions)
        for action, defaults in DEFAULT_KEYS.items()
    }


def _checked_key(name: object) -> str:
    key = str(name).lower()
    if len(key) == 1 and key.isprintable():
        return key_of(key)
    key = re.sub(r"[\s_-]|arrow", "", key)
    key = _OTHER_NAMES.get(key, key)
    if key in _NAMED.split() or _FUNCTION_KEY.fullmatch(key):
        return key
    raise InputError(f"there is no key {name!r}: use one character, f1 to f24, {', '.join(_NAMED.split())}.")
