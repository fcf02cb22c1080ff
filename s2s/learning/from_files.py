"""Lessons from a user's files. All are read and checked before any is stored."""

from collections.abc import Callable, Sequence
from pathlib import Path

from s2s.errors import InputError
from s2s.learning.lessons import Lesson
from s2s.learning.pack import is_pack, unpacked
from s2s.learning.pair_files import read_pairs
from s2s.learning.pairs import Pair
from s2s.learning.teaching import checked
from s2s.text.sheets import file_content


def lessons_in(paths: Sequence[Path], lesson_of: Callable[[Pair], Lesson]) -> list[Lesson]:
    """Each file is a table of pairs, or a colleague's pack."""
    found = []
    for path in paths:
        if is_pack(data := file_content(path)):
            placed = [(f"{path}, lesson {at}", lesson) for at, lesson in enumerate(unpacked(data, str(path)), 1)]
        else:
            placed = [(pair.place, lesson_of(pair)) for pair in read_pairs(path)]
        for place, lesson in placed:
            try:
                found.append(checked(lesson))
            except InputError as error:
                raise InputError(f"{place}: {error}") from error
    return found
