"""Work on every core, in processes that share the tables by forking."""

import multiprocessing
from collections.abc import Callable
from typing import Any, TypeVar

from joblib import cpu_count
from rich.progress import track

from s2s.notices import console

T = TypeVar("T")
_work: list[Callable[[int], Any]] = []


def in_parts(work: Callable[[int], list[T]], parts: int, description: str) -> list[T]:
    """What `work` gives for each number below `parts`, joined in order."""
    _work[:] = [work]
    with multiprocessing.get_context("fork").Pool(min(parts, cpu_count())) as pool:
        results = track(pool.imap(_part, range(parts)), description, total=parts, console=console)
        return [item for result in results for item in result]


def _part(number: int) -> Any:
    return _work[0](number)
