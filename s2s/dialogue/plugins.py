"""Detectors and strategies, ours and anyone's, found through entry points."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Steps
from s2s.errors import S2SError

Detector = Callable[[Bridge], Iterable[Finding]]
Strategy = Callable[[Finding, Bridge], Steps]


def _loaded(group: str) -> dict[str, Any]:
    found = {}
    for point in entry_points(group=group):
        try:
            found[point.name] = point.load()
        except (ImportError, AttributeError) as error:
            raise S2SError(f"The plug-in {point.name} ({point.value}) cannot be loaded: {error}") from error
    return found


@cache
def installed_detectors() -> dict[str, Detector]:
    return _loaded("s2s.detectors")


@cache
def installed_strategies() -> dict[str, Strategy]:
    """By the type of finding that each resolves."""
    return _loaded("s2s.strategies")
