"""Whether the microphone hears the loudspeaker. If not, as with a headset, a turn may overlap what was played."""

from s2s.audio.clip import TimeSpan
from s2s.audio.loudspeaker import Loudspeaker
from s2s.audio.microphone import Microphone
from s2s.recognition.pauses import speech_stretches

_TRIAL = 1.2  # seconds from the start of a sound in which it is listened for
_ENOUGH = 0.6  # seconds; a shorter sound proves nothing


class Echo:
    def __init__(self, microphone: Microphone, loudspeaker: Loudspeaker) -> None:
        self._microphone, self._loudspeaker = microphone, loudspeaker
        self._unheard: dict[str | None, bool] = {}
        self._judged = 0.0

    @property
    def is_likely(self) -> bool:
        """True unless the last trial of the device that last played found the microphone quiet."""
        return not self._unheard.get(self._loudspeaker.sounding[0])

    def listen(self) -> None:
        """To be called often."""
        side, began = self._loudspeaker.sounding
        if began == self._judged:
            return
        start, recent = self._microphone.recent()
        trial = TimeSpan(began - start, began - start + _TRIAL)
        if trial.end <= recent.duration:
            self._judged = began
            if trial.start >= 0 and self._loudspeaker.quiet_from - began >= _ENOUGH:
                self._unheard[side] = not any(map(trial.overlap, speech_stretches(recent)))
