"""A number, unit, negation or side that the translation lost or added."""

from collections.abc import Iterator

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding


def detect(bridge: Bridge) -> Iterator[Finding]:
    for fault in bridge.translation.faults:
        yield Finding(
            "meaning", fault.span, 1.0, cause="added" if fault.added else "lost", evidence={"fact": fault.kind}
        )
