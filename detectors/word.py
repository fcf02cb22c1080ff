"""Words that may be misheard, or that cannot be translated."""

from collections.abc import Iterator

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding


def detect(bridge: Bridge) -> Iterator[Finding]:
    translation = bridge.translation
    for span in (*translation.unknown, *translation.guessed, *translation.dropped):
        yield Finding("word", span, 1.0, cause="untranslatable")
