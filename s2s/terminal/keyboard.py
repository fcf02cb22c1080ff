"""Reading keys with prompt_toolkit, which puts the terminal back however the session ends."""

import sys
from collections.abc import Callable

from prompt_toolkit.input import Input, create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output, create_output
from prompt_toolkit.output.vt100 import Vt100_Output

from s2s.terminal.controls import Controls
from s2s.terminal.kitty import START_REPORTS, STOP_REPORTS, KeyEvent, KittyParser

_NAMES = {"c-m": "enter", "c-j": "enter", "c-h": "backspace", "c-i": "tab"}


def key_bindings(controls: Controls, leave: Callable[[type[BaseException]], None]) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("<any>", eager=True)
    def _(event: KeyPressEvent) -> None:
        press = event.key_sequence[0]
        key = press.key.value if isinstance(press.key, Keys) else press.key
        key = _NAMES.get(key, key)
        if isinstance(press, KeyEvent) and press.released:
            controls.release(key)
        elif key in ("c-c", "<sigint>", "c-d"):
            leave(EOFError if key == "c-d" else KeyboardInterrupt)
        elif key == "<bracketed-paste>":
            controls.paste(press.data)
        elif key.isprintable():
            controls.press(key, repeated=press.repeated if isinstance(press, KeyEvent) else None)

    return keys


def keyboard() -> Input:
    keys = create_input()
    if parser := getattr(keys, "vt100_parser", None):  # a Windows console has none
        vars(keys)["vt100_parser"] = KittyParser(parser.feed_key_callback)
    return keys


def screen() -> Output:
    return create_output() if sys.platform == "win32" else _ReportingOutput.from_pty(sys.stdout)


class _ReportingOutput(Vt100_Output):
    """The alternate screen has a keyboard mode of its own, which is set after entering it and undone before leaving."""

    def enter_alternate_screen(self) -> None:
        super().enter_alternate_screen()
        self.write_raw(START_REPORTS)

    def quit_alternate_screen(self) -> None:
        self.write_raw(STOP_REPORTS)
        super().quit_alternate_screen()
