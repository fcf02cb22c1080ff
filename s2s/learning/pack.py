"""Everything learned as one file, for a colleague's laptop: plain JSON with a format number."""

import json
import re
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from s2s.errors import InputError
from s2s.languages import LISTENERS
from s2s.learning.lessons import KIND_NAMES, KINDS, Lesson, Term, Tuning
from s2s.text.files import decoded
from s2s.text.lexicon import VARIETIES

_NAME, _FORMAT = "s2s lessons", 1
_CHOICES: dict[str, tuple[str | None, ...]] = {
    "variety": VARIETIES,
    "side": ("en", "ar"),
    "listener": (*LISTENERS, None),
}


def packed(lessons: Iterable[Lesson]) -> str:
    """A lesson to a line. Alignments and tuning are left out, since they belong to one release's tables."""
    rows = ({"kind": KIND_NAMES[type(each)], **vars(each)} for each in lessons if not isinstance(each, Tuning))
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    return f'{{"{_NAME}": {_FORMAT}, "lessons": [\n{lines}\n]}}\n'


def is_pack(data: bytes) -> bool:
    return bool(re.match(rb'\W*\{\s*"' + _NAME.encode(), data[:200].replace(b"\0", b"")))


def unpacked(data: bytes, origin: str) -> list[Lesson]:
    try:
        pack = json.loads(decoded(data, "ar", origin).lstrip("\ufeff"))
        if pack[_NAME] > _FORMAT:
            raise InputError(f"{origin} was written by a newer s2s: upgrade to learn it.")
        rows = list(pack["lessons"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{origin} is cut short or damaged: copy it again.") from error
    return [_lesson(row, f"{origin}, lesson {number}") for number, row in enumerate(rows, 1)]


def _lesson(row: Any, place: str) -> Lesson:
    try:
        lesson = KINDS[row["kind"]](**{name: value for name, value in row.items() if name != "kind"})
    except (LookupError, TypeError) as error:
        raise InputError(f"{place} is damaged: it lacks a field, or has one too many.") from error
    for field in fields(lesson):
        value = getattr(lesson, field.name)
        if field.name in _CHOICES:
            fits = value in _CHOICES[field.name] or (value, field.name, type(lesson)) == (None, "variety", Term)
        elif field.type is float:
            fits = isinstance(value, int | float) and 0 <= value <= 1
        else:
            fits = type(value) is field.type and not re.search("[\ud800-\udfff]", str(value))
        if not fits:
            raise InputError(f"{place} is damaged: its {field.name} cannot be used.")
    return lesson
