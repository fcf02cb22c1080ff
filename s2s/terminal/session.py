"""`s2s talk` in a terminal."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

from prompt_toolkit import ANSI, Application
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.utils import is_dumb_terminal

from s2s.audio.devices import Direction, checked_device, lasting_choice, quiet_libraries
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.startup import start_up
from s2s.errors import DeviceError
from s2s.notices import notice
from s2s.settings import Settings
from s2s.terminal.controls import Controls
from s2s.terminal.direction import own_ordering
from s2s.terminal.keyboard import key_bindings, keyboard, screen
from s2s.terminal.kitty import START_REPORTS, STOP_REPORTS
from s2s.terminal.plain import PlainView
from s2s.terminal.turns import Turns
from s2s.terminal.view import Scene, drawn, scene_of

_TICK = 0.05  # seconds between looks at what has changed
_MARK_PASTES, _UNMARK_PASTES = "\x1b[?2004h", "\x1b[?2004l"


def talk(conversation: Conversation, settings: Settings, *, reorders: bool) -> None:
    """With `reorders`, Arabic is put in order for a terminal that cannot do it."""
    _check_terminal(settings.plain)
    settings = _with_checked_devices(settings)
    notice("Loading the models.")
    degraded = start_up(conversation)
    takes_codes = sys.stdout.isatty() and not is_dumb_terminal()
    with (
        quiet_libraries(),
        Turns(conversation, settings) as turns,
        own_ordering(sys.stdout, reorders and takes_codes),
        _plain_modes(settings.plain and takes_codes and sys.platform != "win32"),
        suppress(EOFError),
    ):
        turns.welcome(degraded)
        _Session(turns, settings, reorders).run()


def _check_terminal(plain: bool) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise DeviceError("Standard input is not a terminal: run this in one, or use `s2s talk --stdio`.")
    if not (plain or sys.stdout.isatty()):
        raise DeviceError("Standard output is not a terminal: use `s2s talk --plain`, or `s2s talk --stdio`.")


def _with_checked_devices(settings: Settings) -> Settings:
    def checked(direction: Direction, choice: str | None) -> str | None:
        checked_device(direction, choice)
        return lasting_choice(direction, choice)

    microphone = checked("input", settings.microphone)
    english, arabic = (checked("output", choice) for choice in settings.outputs)
    return replace(settings, microphone=microphone, english_earpiece=english, arabic_earpiece=arabic)


@contextmanager
def _plain_modes(wanted: bool) -> Iterator[None]:
    """The full screen sets these by itself."""
    print((START_REPORTS + _MARK_PASTES) * wanted, end="", flush=True)
    try:
        yield
    finally:
        print((STOP_REPORTS + _UNMARK_PASTES) * wanted, end="", flush=True)


class _Session:
    def __init__(self, turns: Turns, settings: Settings, reorders: bool) -> None:
        self._turns, self._reorders = turns, reorders
        self._controls = Controls(turns, settings.keys, self._leave)
        self._plain = PlainView(reorders=reorders) if settings.plain else None
        self._scene = Scene()
        self._application: Application[None] = Application(
            Layout(Window(FormattedTextControl("" if self._plain else self._text, show_cursor=False))),
            key_bindings=key_bindings(self._controls, self._leave),
            full_screen=True,  # the terminal's alternate screen, which has no scrollback
            input=keyboard(),
            output=DummyOutput() if self._plain else screen(),
        )
        self._application.ttimeoutlen = 0.1  # seconds that tell Esc from the start of an arrow key

    def run(self) -> None:
        def start() -> None:
            self._application.create_background_task(self._follow())

        # Its own exception handler would print a traceback and wait for a key.
        self._application.run(pre_run=start, set_exception_handler=False)

    def _leave(self, how: type[BaseException] | BaseException = EOFError) -> None:
        if not self._application.is_done:
            self._application.exit(exception=how)

    async def _follow(self) -> None:
        try:
            while True:
                self._turns.look()
                if self._plain:
                    self._plain.show(scene_of(self._turns, self._controls))
                elif scene_of(self._turns, self._controls) != self._scene:
                    self._application.invalidate()
                await asyncio.sleep(_TICK)
        except Exception as error:  # or the session would go on, deaf and with a frozen screen
            self._leave(error)

    def _text(self) -> ANSI:
        self._scene = scene_of(self._turns, self._controls)
        size = self._application.output.get_size()
        return _formatted(self._scene, size.columns, size.rows, self._reorders)


@lru_cache(1)
def _formatted(scene: Scene, width: int, height: int, reorders: bool) -> ANSI:
    return ANSI(drawn(scene, width, height, reorders=reorders))
