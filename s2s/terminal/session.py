"""`s2s talk` in a terminal. prompt_toolkit reads the keys, and puts the terminal back however the session ends."""

import asyncio
import signal
import sys
from contextlib import suppress
from functools import lru_cache

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.utils import is_dumb_terminal

from s2s.audio.devices import checked_device, quiet_libraries
from s2s.dialogue.conversation import Conversation
from s2s.errors import DeviceError
from s2s.notices import notice
from s2s.terminal.controls import NAMED_KEYS, Controls
from s2s.terminal.direction import own_ordering
from s2s.terminal.turns import Turns
from s2s.terminal.view import Scene, drawn, scene_of

_TICK = 0.1  # seconds between looks at what has changed


def talk(conversation: Conversation, *, reorders: bool) -> None:
    """With `reorders`, Arabic is put in order for a terminal that cannot do it."""
    _check_terminal()
    checked_device("input")
    checked_device("output")
    notice("Loading the models.")
    conversation.warm()
    # Leave by the usual way, so that the terminal is put back.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with quiet_libraries(), Turns(conversation) as turns, own_ordering(sys.stdout, reorders), suppress(EOFError):
        _Screen(turns, reorders).run()


def _check_terminal() -> None:
    for name, stream in (("input", sys.stdin), ("output", sys.stdout)):
        if not (stream and stream.isatty()):
            raise DeviceError(f"Standard {name} is not a terminal: run this in one, or use `s2s talk --stdio`.")
    if is_dumb_terminal():
        raise DeviceError("This terminal cannot draw a screen (TERM=dumb): use another, or `s2s talk --stdio`.")


class _Screen:
    def __init__(self, turns: Turns, reorders: bool) -> None:
        self._turns, self._reorders = turns, reorders
        self._controls = Controls(turns, self._leave)
        self._scene = Scene()
        window = Window(FormattedTextControl(self._text, show_cursor=False))
        # A full screen is the terminal's alternate one, which has no scrollback.
        self._application: Application[None] = Application(Layout(window), key_bindings=self._keys(), full_screen=True)
        self._application.ttimeoutlen = 0.1  # seconds that tell Esc from the start of an arrow key

    def run(self) -> None:
        def start() -> None:
            self._application.create_background_task(self._follow())

        # Its own exception handler would print a traceback and wait for a key.
        self._application.run(pre_run=start, set_exception_handler=False)

    def _leave(self, how: type[BaseException] = EOFError) -> None:
        if not self._application.is_done:
            self._application.exit(exception=how)

    def _keys(self) -> KeyBindings:
        keys, controls = KeyBindings(), self._controls

        def bind(key: str, name: str) -> None:
            keys.add(key, eager=True)(lambda _: controls.press(name))

        def character(event: KeyPressEvent) -> None:
            if event.data.isprintable():
                controls.press(event.data)

        for name in NAMED_KEYS:
            bind(name, name)
        bind("c-j", "enter")
        keys.add("<any>")(character)
        keys.add("<bracketed-paste>")(lambda event: controls.paste(event.data))
        keys.add("c-d")(lambda _: self._leave())
        for key in ("c-c", "<sigint>"):
            keys.add(key, eager=True)(lambda _: self._leave(KeyboardInterrupt))
        return keys

    async def _follow(self) -> None:
        while True:
            self._turns.keep_time()
            if scene_of(self._turns, self._controls) != self._scene:
                self._application.invalidate()
            await asyncio.sleep(_TICK)

    def _text(self) -> ANSI:
        self._scene = scene_of(self._turns, self._controls)
        size = self._application.output.get_size()
        return _formatted(self._scene, size.columns, size.rows, self._reorders)


@lru_cache(1)
def _formatted(scene: Scene, width: int, height: int, reorders: bool) -> ANSI:
    return ANSI(drawn(scene, width, height, reorders=reorders))
