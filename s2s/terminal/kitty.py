"""The kitty keyboard protocol, under which a terminal also reports a key's repeats and its release."""

import re
import sys
from collections.abc import Callable

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

# Every key, with its repeats, its release, its text and its place on a US keyboard. Other terminals ignore these.
START_REPORTS, STOP_REPORTS = "\x1b[>31u", "\x1b[<u"

_SEQUENCE = re.compile(r"(\x1b\[[0-9:;]{0,80}[u~ABCDFHPQS])")
_UNFINISHED = re.compile(r"\x1b(\[[0-9:;]{0,80})?\Z")
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_CONTROL, _SHIFT, _ALT_OR_SUPER = 4, 1, 2 | 8
_REPEAT, _RELEASE = 2, 3
_KEYPAD = "c-m = , left right up down pageup pagedown home end insert delete"
_NAMED = {
    9: "c-i",
    13: "c-m",
    27: "escape",
    127: "c-h",
    **{57376 + number: f"f{13 + number}" for number in range(12)},
    **dict(enumerate([*"0123456789./*-+", *_KEYPAD.split()], 57399)),
}


class KeyEvent(KeyPress):
    def __init__(self, key: str, event: int) -> None:
        super().__init__(key if len(key) == 1 else Keys(key))
        self.repeated, self.released = event == _REPEAT, event == _RELEASE


class KittyParser:
    """It stands in for prompt_toolkit's parser, which is still given all that is not of this protocol."""

    def __init__(self, on_key: Callable[[KeyPress], None]) -> None:
        self._on_key, self._plain = on_key, Vt100Parser(on_key)
        self._unfinished, self._pasting = "", False
        self._down: dict[tuple[int, str], str] = {}

    def feed(self, data: str) -> None:
        data = self._unfinished + data
        cut = match.start() if (match := _UNFINISHED.search(data)) else len(data)
        self._unfinished = data[cut:]
        for piece in _SEQUENCE.split(data[:cut]):
            self._pasting = piece == _PASTE_START or (self._pasting and piece != _PASTE_END)
            if self._pasting or piece == _PASTE_END or piece in ANSI_SEQUENCES or not _SEQUENCE.fullmatch(piece):
                self._plain.feed(piece)
            else:
                self._report(piece[2:-1], piece[-1])

    def flush(self) -> None:
        """A lone escape is the Esc key. More than that is a sequence whose rest is still on its way."""
        if self._unfinished == "\x1b" and not self._pasting:
            self._unfinished = ""
            self._plain.feed("\x1b")
        self._plain.flush()

    def _report(self, parameters: str, final: str) -> None:
        codes, state, text, *_ = (
            [int(number or 0) for number in field.split(":")] for field in f"{parameters};;".split(";")
        )
        modifiers, event = max(state[0] - 1, 0), state[1] if state[1:] else 1
        if event == _RELEASE:  # it comes with no text, and perhaps after Shift was let go
            keys = [self._down.pop((codes[0], final), "") or _key(codes, 0, final)]
        elif any(text):
            keys = [_character(code) for code in text]
        else:
            keys = [_key(codes, modifiers, final)]
        for key in filter(None, keys):
            if event != _RELEASE:
                self._down[codes[0], final] = key
            self._on_key(KeyEvent(key, event))


def _key(codes: list[int], modifiers: int, final: str) -> str:
    """As prompt_toolkit names it. Empty for one that has no use here, such as Shift itself."""
    if final != "u":
        key = ANSI_SEQUENCES.get(f"\x1b[{codes[0]}~" if final == "~" else f"\x1bO{final}")
        return key.value if isinstance(key, Keys) and key != Keys.BracketedPaste else ""
    code, shifted, on_us_keyboard = [*codes, 0, 0][:3]
    if modifiers & _CONTROL:
        letter = _character(on_us_keyboard or code)
        return f"c-{letter}" if "a" <= letter <= "z" else ""
    if modifiers & _ALT_OR_SUPER:
        return ""
    return _NAMED.get(code) or _character(shifted if modifiers & _SHIFT and shifted else code)


def _character(code: int) -> str:
    return chr(code) if code <= sys.maxunicode and chr(code).isprintable() else ""
