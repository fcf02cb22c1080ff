"""The report in a terminal."""

import sys

from rich import box
from rich.console import Console
from rich.table import Column, Table

from s2s.evaluation.figures import Figures
from s2s.evaluation.tables import signature_line, speech_lines, tables
from s2s.notices import printable

_FILE_WIDTH = 110  # columns, where there is no terminal


def print_report(figures: Figures) -> None:
    console = Console(width=None if sys.stdout.isatty() else _FILE_WIDTH, markup=False, highlight=False, emoji=False)
    for line in speech_lines(figures):
        console.print(printable(line))
    for table in tables(figures):
        columns = (
            Column(name, justify="right" if at else "left", overflow="fold") for at, name in enumerate(table.header)
        )
        shown = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in table.rows:
            shown.add_row(*map(printable, row))
        console.print(f"\n{table.title}", style="bold")
        console.print(shown)
        if table.note:
            console.print(printable(table.note), style="dim")
    console.print("\n" + printable(signature_line(figures["signature"])), style="dim", soft_wrap=True)
