"""Where a review is shown and answered: a terminal, key by key, or plain lines."""

import sys
from collections.abc import Mapping
from typing import NamedTuple, Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from rich.console import Console

from s2s.errors import InputError
from s2s.notices import printable
from s2s.terminal.direction import is_arabic, visual
from s2s.terminal.keys import key_of
from s2s.terminal.layout import Layout
from s2s.terminal.transcript import Row
from s2s.text.files import decoded
from s2s.text.knowledge import knowledge

YES, QUIT = "y", "q"
_LONGEST_LINE = 2**16  # bytes


class Choice(NamedTuple):
    label: str
    draft: str | None = None
    """If it takes text, what there is to start from."""


class Screen(Protocol):
    def show(self, row: Row) -> None: ...

    def ask(self, choices: Mapping[str, Choice]) -> tuple[str, str]:
        """One of the keys, and the text that goes with it. The end of input is `QUIT`."""
        ...


class Lines:
    """An answer is a line: its key, then any text."""

    def show(self, row: Row) -> None:
        print(printable(f"{row.label}: {row.text}" if row.label else row.text), flush=True)

    def ask(self, choices: Mapping[str, Choice]) -> tuple[str, str]:
        usage = (f"{key}{' TEXT' * (each.draft is not None)} {each.label}" for key, each in choices.items())
        self.show(Row("detail", "", ", ".join(usage)))
        if not (line := sys.stdin.buffer.readline(_LONGEST_LINE)):
            return QUIT, ""
        if len(line) == _LONGEST_LINE:
            while (rest := sys.stdin.buffer.readline(_LONGEST_LINE)) and not rest.endswith(b"\n"):
                pass
            raise InputError("That line is too long.")
        first, *words = decoded(line, "ar", "that line").split() or [YES]
        if (key := _key(first)) not in choices or bool(words) != (choices[key].draft is not None):
            raise InputError(f"That is not an answer here: {' '.join([first, *words])[:40]}")
        return key, " ".join(words)


class Terminal:
    """`reorders` says whether Arabic is put in order here, because the terminal will not do it."""

    def __init__(self, reorders: bool) -> None:
        self._layout, self._output = Layout(Console(highlight=False), reorders), create_output()
        vars(self._output)["enable_cpr"] = False  # a prompt needs no position, and not every terminal would answer

    def show(self, row: Row) -> None:
        for line in self._layout.lines(row):
            self._layout.console.print(line)

    def ask(self, choices: Mapping[str, Choice]) -> tuple[str, str]:
        while True:
            key = self._pressed(choices)
            if (draft := choices[key].draft) is None:
                return key, ""
            if text := self._typed(choices[key].label, draft):
                return key, text

    def _pressed(self, choices: Mapping[str, Choice]) -> str:
        keys = KeyBindings()

        @keys.add("<any>", eager=True)
        def _(event: KeyPressEvent) -> None:
            key = {"\r": YES, "\n": YES, "\x03": QUIT, "\x04": QUIT}.get(event.data) or _key(event.data)
            if key in choices:
                event.app.exit(result=key)

        names = (f"{'Enter' if key == YES else key} {each.label}" for key, each in choices.items())
        return self._prompt(" · ".join(names), keys) or QUIT

    def _typed(self, label: str, draft: str) -> str:
        """Nothing, if the reviewer goes back."""
        keys = KeyBindings()
        for key in ("escape", "c-c"):
            keys.add(key)(lambda event: event.app.exit(result=""))
        return self._prompt(f"{label} (Enter saves, Ctrl-U clears, Esc goes back)\n> ", keys, draft).strip()

    def _prompt(self, message: str, keys: KeyBindings, draft: str = "") -> str:
        session: PromptSession[str] = PromptSession(key_bindings=keys, erase_when_done=True, output=self._output)

        def with_preview() -> str:
            """The line that is edited stays in the order of typing, so a readable copy stands above it."""
            text = printable(session.default_buffer.text)
            is_needed = self._layout.reorders and visual(text, right_to_left=True) != text
            lines = self._layout.lines(Row("said", "", text, "ar" if is_arabic(text) else "en")) if is_needed else []
            return "".join(f"{line.plain}\n" for line in lines) + message

        try:
            return session.prompt(with_preview, default=printable(draft))
        except EOFError:
            return ""


def _key(typed: str) -> str:
    return str(knowledge("review", "keys").get(typed, key_of(typed)))
