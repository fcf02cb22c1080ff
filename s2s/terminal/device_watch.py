"""Noticing when a sound device goes or returns."""

from collections.abc import Iterator

from s2s.audio.loudspeaker import Loudspeaker
from s2s.audio.microphone import Microphone


class DeviceWatch:
    def __init__(self, microphone: Microphone, loudspeaker: Loudspeaker) -> None:
        self._microphone, self._loudspeaker = microphone, loudspeaker
        self._was_lost = self._was_replaced = False

    def changes(self) -> Iterator[tuple[str, bool]]:
        """Since the last look: the key of what is said about each, and whether it is a failure."""
        lost, replaced = self._microphone.lost, self._loudspeaker.replaced
        if lost != self._was_lost:
            yield "microphone_lost" if lost else "microphone_back", lost
        if replaced and not self._was_replaced:
            yield "output_replaced", True
        self._was_lost, self._was_replaced = lost, replaced
