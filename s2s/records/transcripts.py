"""Turns as a bilingual transcript. Each writer yields its text piece by piece, so that any number of turns fits."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from itertools import chain, groupby
from typing import NamedTuple

from s2s.languages import LANGUAGES, side_of
from s2s.notices import printable
from s2s.records.turn import Turn

_COLUMNS = (
    *("conversation", "turn", "time", "from", "to", "listener", "kind"),
    *("heard", "source", "text", "echo", "warning", "findings", "corrected", "marked"),
)
_WORD_FIELDS = ("text", "time", "confidence", "alternatives")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Line(NamedTuple):
    label: str
    language: str
    text: str


def as_text(turns: Iterable[Turn]) -> Iterator[str]:
    for title, its_turns in _titled(turns):
        yield f"{title}\n\n"
        for turn in its_turns:
            yield f"{turn.started:%H:%M:%S} {_speaker(turn)}\n"
            yield "".join(f"  {line.label + ':':<13}{line.text}\n" for line in _lines(turn)) + "\n"


def as_html(turns: Iterable[Turn]) -> Iterator[str]:
    from jinja2 import Template

    page = Template(files("s2s.records").joinpath("transcript.html").read_text("utf-8"), autoescape=True)
    yield from page.generate(conversations=_titled(turns), speaker=_speaker, lines=_lines, side_of=side_of)


def as_csv(turns: Iterable[Turn]) -> Iterator[str]:
    yield "\ufeff"  # without it, Excel does not read UTF-8
    for cells in chain([_COLUMNS], map(_cells, turns)):
        row = io.StringIO()
        csv.writer(row).writerow(cells)
        yield row.getvalue()


def as_json_lines(turns: Iterable[Turn]) -> Iterator[str]:
    for turn in turns:
        reply = {name: value for name, value in turn.reply.as_json().items() if name != "degraded"}
        details = {
            "seconds": turn.seconds,
            "is_answer": turn.is_answer,
            "engine": turn.engine,
            "words": [{name: word[name] for name in _WORD_FIELDS} for word in map(asdict, turn.words)],
            "confidences": turn.confidences,
            "uncorrected": {name: reply[name] for name in ("heard", "source", "text")} if turn.is_corrected else None,
        }
        yield json.dumps(reply | _fields(turn) | details, ensure_ascii=False) + "\n"


def _fields(turn: Turn) -> dict[str, object]:
    return {
        "conversation": turn.conversation,
        "turn": turn.id,
        "time": turn.started.isoformat(timespec="seconds"),
        "from": turn.language,
        "to": turn.to,
        "listener": turn.listener,
        "kind": turn.reply.kind,
        "heard": turn.heard,
        "source": turn.source,
        "text": turn.text,
        "echo": turn.reply.echo,
        "warning": turn.reply.warning,
        "corrected": turn.is_corrected,
        "marked": turn.review.marked,
    }


def _cells(turn: Turn) -> list[str]:
    findings = "; ".join(f"{found.type}: {found.text} ({found.resolved or 'open'})" for found in turn.reply.findings)
    fields = _fields(turn) | {"findings": findings, "time": f"{turn.started:%Y-%m-%d %H:%M:%S}"}
    cells = ("yes" if fields[name] is True else printable(str(fields[name] or "")).strip() for name in _COLUMNS)
    return ["'" * cell.startswith(_FORMULA_STARTS) + cell for cell in cells]


def _titled(turns: Iterable[Turn]) -> Iterator[tuple[str, Iterator[Turn]]]:
    for number, group in groupby(turns, lambda turn: turn.conversation):
        first = next(group)
        yield f"Conversation {number}, {first.started:%Y-%m-%d %H:%M %z}", chain([first], group)  # noqa: B031


def _speaker(turn: Turn) -> str:
    notes = ["corrected"] * turn.is_corrected + ["marked for review"] * turn.review.marked
    return LANGUAGES[turn.language] + (f" ({', '.join(notes)})" if notes else "")


def _lines(turn: Turn) -> list[Line]:
    reply = turn.reply
    lines = [
        ("answer" if turn.is_answer else "said", turn.language, turn.heard),
        ("sentence", turn.language, turn.source if turn.source != turn.heard else None),
        ("echo", turn.language, reply.echo),
        ("warning", reply.language, reply.warning),
        (reply.kind, reply.language, turn.text),
    ]
    return [Line(label, language, printable(text)) for label, language, text in lines if text]
