"""What each key does."""

import re
from collections.abc import Callable, Sequence
from time import monotonic

from s2s.languages import LISTENERS
from s2s.notices import printable
from s2s.settings import VARIETIES
from s2s.terminal.announcer import BOTH
from s2s.terminal.direction import is_arabic
from s2s.terminal.keys import Keys, key_of
from s2s.terminal.turns import Turns

_AUTO_REPEAT = 0.7  # seconds; a key that is held down is sent again at least this often
_HOLD = 0.4  # seconds; a key that is down for longer ends its turn when it is let go
_TURNS = {"english": "en", "arabic": "ar", "either": "either", "command": "command"}
_ONCE = (*_TURNS, "repeat", "introduce", "introduce_english", "hands_free")
_EDITING_KEYS = ("enter", "escape", "backspace", "c-u", "c-w")


class Controls:
    def __init__(self, turns: Turns, keys: Keys, on_quit: Callable[[], None]) -> None:
        self.keys = keys
        self.line: str | None = None
        """What is being typed, while the line is open."""
        self.confirming = False
        """Whether a new conversation was asked for. One stray "n" for "no" must not wipe this one."""
        self.pages_back = 0
        self._turns, self._on_quit = turns, on_quit
        self._actions = {key: action for action, names in keys.items() for key in names}
        self._last_action, self._last_time, self._line_began = "", 0.0, 0.0

    def press(self, key: str, *, repeated: bool | None = None) -> None:
        """A character, or a key's name. Only some terminals tell a repeat from a press."""
        action = self._actions.get(key_of(key), "")
        if self.line is not None and (len(key) == 1 or key in _EDITING_KEYS):
            self._edit(self.line, key)
        elif len(key) == 1 and is_arabic(key) and not action:  # an Arabic keyboard has no "t"
            self.paste(key)
        elif not (self._is_held_down(action) if repeated is None else repeated):
            self._act(action)

    def release(self, key: str) -> None:
        """A turn never depends on this: if it does not come, the next press ends the turn."""
        action, floor = self._actions.get(key_of(key), ""), self._turns.floor
        self._last_action = ""
        if floor and floor.who == _TURNS.get(action) and monotonic() - floor.since >= _HOLD:
            self._turns.end()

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
        return again and action in _ONCE

    def _act(self, action: str) -> None:
        turns, announcer = self._turns, self._turns.announcer
        turns.loudspeaker.interrupt()
        confirmed, self.confirming = self.confirming, action == "new" and not self.confirming
        self.pages_back = {"back": self.pages_back + 1, "forward": max(self.pages_back - 1, 0)}.get(action, 0)
        match action:
            case _ if action in _TURNS:
                turns.toggle(_TURNS[action])
            case "end":
                turns.end()
            case "type":
                turns.end()
                self.line = ""
            case "repeat":
                turns.work(turns.exchange.repeat)
            case "introduce" | "introduce_english":
                side = "ar" if action == "introduce" else "en"
                turns.work(lambda: announcer.announce([announcer.introduction(side, turns.hands_free)], skippable=True))
            case "hands_free":
                turns.end()
                turns.hands_free = on = not turns.hands_free
                turns.work(lambda: announcer.tell("hands_free_on" if on else "hands_free_off", BOTH))
            case "new" if confirmed:
                turns.new()
            case "new":
                turns.work(lambda: announcer.speak([announcer.line("confirm_new", "en")]))
            case "listener":
                turns.work(self._next_listener)
            case "variety":
                turns.work(self._next_variety)
            case "quit":
                self._on_quit()

    def _next_listener(self) -> None:
        conversation = self._turns.conversation
        conversation.listener = _after(conversation.listener, LISTENERS)
        self._turns.announcer.tell(f"listener_{conversation.listener}")

    def _next_variety(self) -> None:
        conversation = self._turns.conversation
        conversation.arabic = _after(conversation.arabic, VARIETIES)
        self._turns.announcer.tell(f"variety_{conversation.arabic}")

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
            case _:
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
