"""The screen, keys and sound devices at which a person speaks or judges. Only Enter is needed, in any terminal."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from time import sleep

from s2s.audio.clip import Clip
from s2s.audio.devices import checked_device
from s2s.audio.loudspeaker import Loudspeaker
from s2s.audio.microphone import Microphone
from s2s.notices import console, notice, printable
from s2s.terminal.direction import own_ordering
from s2s.terminal.layout import Layout
from s2s.terminal.transcript import Row

_LOOK = 0.05  # seconds between looks at the loudspeaker


@dataclass(frozen=True)
class Desk:
    layout: Layout
    loudspeaker: Loudspeaker | None
    microphone: Microphone | None

    def show(self, *rows: Row) -> None:
        for row in rows:
            console.print(*self.layout.lines(row), sep="\n")

    def ask(self, prompt: str) -> str:
        """A typed line. The end of input ends the sitting."""
        console.print(prompt, end=" ")
        if not (line := sys.stdin.buffer.readline()):
            raise EOFError
        return printable(line.decode(sys.stdin.encoding, "replace")).strip()

    def play(self, clip: Clip) -> None:
        assert self.loudspeaker
        self.loudspeaker.clear()
        self.loudspeaker.play(clip)

    def wait_for_quiet(self) -> None:
        while self.loudspeaker and self.loudspeaker.busy:
            sleep(_LOOK)

    def record(self) -> Clip:
        assert self.microphone and self.loudspeaker
        self.ask("Press Enter, then speak.")
        self.loudspeaker.clear()
        recording = self.microphone.begin()
        self.ask("Listening. Press Enter when you have finished.")
        self.microphone.end(recording, not_before=self.loudspeaker.quiet_from)
        return recording.clip()


@contextmanager
def open_desk(*, reorders: bool, plays: bool, records: bool) -> Iterator[Desk]:
    """It is all on standard error, apart from the report. Ctrl-C or the end of input leaves it quietly."""
    with ExitStack() as stack:
        loudspeaker = microphone = None
        if records:
            checked_device("input")
            microphone = stack.enter_context(Microphone())
        if plays:
            checked_device("output")
            loudspeaker = stack.enter_context(Loudspeaker(lambda error: notice(str(error))))
        stack.enter_context(own_ordering(sys.stderr, reorders and sys.stderr.isatty()))
        try:
            yield Desk(Layout(console, reorders), loudspeaker, microphone)
        except (EOFError, KeyboardInterrupt):
            notice("")
            notice("Stopped. What was finished is saved, and the same command goes on from there.")
