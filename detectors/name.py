"""Names that the lexicon does not have."""

from collections.abc import Iterator

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding


def detect(bridge: Bridge) -> Iterator[Finding]:
    for span in bridge.translation.unknown:
        text = bridge.text_of(span)
        if text in bridge.memory.names or (span.start and text[:1].isupper()):
            yield Finding("name", span, 1.0, cause="remembered" if text in bridge.memory.names else "")
