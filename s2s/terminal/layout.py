"""Rows as styled screen lines. What people said is only ever text here: never markup, never an escape code."""

import re
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from s2s.notices import printable
from s2s.terminal.direction import visual
from s2s.terminal.transcript import Row, RowKind

_LABEL = 12  # columns
_WIDEST = 100  # columns; on a wider screen the two sides would be too far apart
_MARKED = "bold underline yellow"
_STYLES: dict[RowKind, str] = {
    "said": "",
    "translation": "bold green",
    "question": "bold cyan",
    "notice": "cyan",
    "error": "bold red",
    "echo": "cyan",
    "warning": "yellow",
    "doubt": "yellow",
    "detail": "dim",
}


@dataclass(frozen=True)
class Layout:
    console: Console
    reorders: bool
    """Whether Arabic is joined and put in order here, because the terminal will not do it."""

    @property
    def width(self) -> int:
        return min(self.console.width, _WIDEST)

    def lines(self, row: Row) -> list[Text]:
        """Wrapped before it is reordered, or a long Arabic sentence would have to be read from the bottom up."""
        room, style = max(self.width - _LABEL, 8), _STYLES[row.kind]
        lines = []
        for number, piece in enumerate(Text(printable(row.text)).wrap(self.console, room)):
            body = Text(self._shown(piece.plain.rstrip(), row), style)
            for word in (word for words in row.marked for word in printable(words).split()):
                body.highlight_regex(rf"(?<!\w){re.escape(self._shown(word, row))}(?!\w)", _MARKED)
            body.pad_left(room - body.cell_len if row.side == "ar" else 0)
            label = "" if number else printable(row.label)[: _LABEL - 1]
            lines.append(Text.assemble((label.ljust(_LABEL), "bold" if row.kind == "said" else style), body))
        return lines

    def _shown(self, text: str, row: Row) -> str:
        return visual(text, right_to_left=row.side == "ar") if self.reorders else text
