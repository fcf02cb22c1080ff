"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

from collections.abc import Iterator, Sequence
from time import monotonic
from typing import TypeVar

from rich.progress import track

from s2s.notices import console, notice

T = TypeVar("T")

_EVERY = 15.0  # seconds


def counted(things: Sequence[T], label: str) -> Iterator[T]:
    if console.is_terminal:
        yield from track(things, label, console=console, transient=True)
        return
    last = monotonic()
    for done, thing in enumerate(things):
        if monotonic() - last > _EVERY:
            notice(f"{label}: {done} of {len(things)}")
            last = monotonic()
        yield thing
