"""What each key does."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from time import monotonic

from s2s.languages import LANGUAGES, LISTENERS, side_of
from s2s.notices import printable
from s2s.terminal.direction import is_arabic
from s2s.terminal.turns import Turns

KEYS = {
    "1": "english",
    "2": "arabic",
    " ": "end",
    "enter": "end",
    "t": "type",
    "r": "repeat",
    "n": "new",
    "l": "listener",
    "v": "variety",
    "q": "quit",
    "pageup": "back",
    "pagedown": "forward",
}
NAMED_KEYS = ("enter", "backspace", "escape", "c-u", "c-w", "pageup", "pagedown")

_AUTO_REPEAT = 0.7  # seconds; a key that is held down is sent again at least this often
_TOGGLES = ("english", "arabic")
_VARIETIES = tuple(code for code in LANGUAGES if side_of(code) == "ar")


class Controls:
    def __init__(self, turns: Turns, on_quit: Callable[[], None]) -> None:
        self.line: str | None = None
        """What is being typed, while the line is open."""
        self.confirming = False
        """Whether a new conversation was asked for. One stray "n" for "no" must not wipe this one."""
        self.pages_back = 0
        self._turns, self._on_quit = turns, on_quit
        self._last_action, self._last_time, self._line_began = "", 0.0, 0.0

    def press(self, key: str) -> None:
        """A character, or one of NAMED_KEYS."""
        if self.line is not None:
            self._edit(self.line, key)
        elif is_arabic(key):  # an Arabic keyboard has no "t"
            self.paste(key)
        else:
            action = KEYS.get(str(unicodedata.decimal(key)) if key.isdecimal() else key.lower(), "")
            if not self._is_held_down(action):
                self._act(action)

    def paste(self, text: str) -> None:
        """Pasted text is never taken as keys, and its line breaks send nothing."""
        if self.line is None:
            self._act("type")
        if not self.line:
            self._line_began = monotonic()
        self.line = (self.line or "") + printable(text)

    def _is_held_down(self, action: str) -> bool:
        now = monotonic()
        again = action == self._last_action and now - self._last_time < _AUTO_REPEAT
        self._last_action, self._last_time = action, now
        return again and action in _TOGGLES

    def _act(self, action: str) -> None:
        turns, conversation = self._turns, self._turns.conversation
        turns.loudspeaker.interrupt()
        confirmed, self.confirming = self.confirming, action == "new" and not self.confirming
        self.pages_back = {"back": self.pages_back + 1, "forward": max(self.pages_back - 1, 0)}.get(action, 0)
        match action:
            case "english":
                turns.toggle("en")
            case "arabic":
                turns.toggle("ar")
            case "end":
                turns.end()
            case "type":
                turns.end()
                self.line = ""
            case "repeat":
                turns.repeat()
            case "new" if confirmed:
                turns.new()
            case "listener":
                conversation.listener = _after(conversation.listener, LISTENERS)
            case "variety":
                conversation.arabic = _after(conversation.arabic, _VARIETIES)
            case "quit":
                self._on_quit()

    def _edit(self, line: str, key: str) -> None:
        """Typing does not stop speech, or the listener would lose whatever arrived meanwhile."""
        match key:
            case "enter":
                self.line = None
                if line.strip():
                    self._turns.say(line, self._side_of(line), self._line_began)
            case "escape":
                self.line = None
            case "backspace":
                self.line = line[:-1]
            case "c-u":
                self.line = ""
            case "c-w":
                self.line = re.sub(r"\S*$", "", line.rstrip())
            case _ if key not in NAMED_KEYS:
                self.paste(key)

    def _side_of(self, line: str) -> str:
        """By its script. A bare number is from whoever has been asked something, or else goes by its digits."""
        if any(map(str.isalpha, line)):
            return "ar" if is_arabic(line) else "en"
        if questions := self._turns.questions:
            return questions[-1].side
        return "en" if line.isascii() else "ar"


def _after(value: str, values: Sequence[str]) -> str:
    return values[(values.index(value) + 1) % len(values)]
