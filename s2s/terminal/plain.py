"""The conversation line by line, with no colour and no redrawing, for screen readers and dumb terminals."""

from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from s2s.notices import printable
from s2s.terminal.direction import visual
from s2s.terminal.transcript import Row
from s2s.terminal.view import Scene, key_hints, title


class PlainView:
    def __init__(self, *, reorders: bool) -> None:
        self._reorders = reorders
        self._shown: Scene | None = None
        self._typed = ""

    def show(self, scene: Scene) -> None:
        """Print what is new since the last scene."""
        lines = "".join(f"{line}\n" for line in self._news(scene))
        typed = "" if scene.line is None else f"type: {scene.line}"
        kept = 0 if lines else Prefix.similarity(self._typed, typed)
        print("\b \b" * (len(self._typed) - kept), lines, typed[kept:], sep="", end="", flush=True)
        self._shown, self._typed = scene, typed

    def _news(self, scene: Scene) -> Iterator[str]:
        before = self._shown
        if not before or title(before) != title(scene):
            yield title(scene)
        if not before:
            yield "Keys: " + ", ".join(map(" ".join, key_hints(scene)))
        unseen = scene.rows_added - (before.rows_added if before else 0)
        yield from map(self._line, scene.rows[-unseen:] if unseen else ())
        if scene.listening and not (before and before.listening == scene.listening):
            yield scene.listening

    def _line(self, row: Row) -> str:
        text = printable(row.text)
        text = visual(text, right_to_left=row.side == "ar") if self._reorders else text
        return f"{printable(row.label)}: {text}" if row.label else text
