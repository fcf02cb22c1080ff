"""When a turn begins and ends, by the sound alone."""

from time import monotonic

from s2s.audio.activity import loud_stretches
from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.cues import cue
from s2s.audio.loudspeaker import Loudspeaker, Piece
from s2s.audio.microphone import PRE_ROLL, Microphone

_SETTLE = 0.3  # seconds of quiet that show that the loudspeaker has really ended, however much it lags
_UNNOTICED = 0.15  # seconds for which speech may have gone on before it shows
_BACKGROUND = 2.0  # seconds before a pause that it is compared with


class HandsFree:
    """It is deaf from when anything is played until the room has fallen quiet, so it never translates itself."""

    def __init__(self, microphone: Microphone, loudspeaker: Loudspeaker, pause: float) -> None:
        self._microphone, self._loudspeaker, self._pause = microphone, loudspeaker, pause
        self._listening_from: float | None = None
        self._spoke = False

    @property
    def is_listening(self) -> bool:
        return self._listening_from is not None

    def beginning(self, *, reply_is_due: bool) -> float | None:
        """When someone began to speak, if anyone has. To be called often, outside a turn."""
        if self._loudspeaker.busy or self._loudspeaker.quiet_from > (self._listening_from or 0):
            self._listening_from = None
        if self._loudspeaker.busy or (reply_is_due and self._listening_from is None):
            return None
        start, clip = self._microphone.recent()
        stretches = [TimeSpan(start + span.start, start + span.end) for span in loud_stretches(clip)]
        if self._listening_from is None:
            last_sound = max(start, self._loudspeaker.quiet_from, *(span.end for span in stretches))
            if start + clip.duration - last_sound >= _SETTLE:
                self._listening_from = start + clip.duration
                self._loudspeaker.signal(Piece(cue("listening")))
            return None
        for span in stretches:
            if span.start >= self._listening_from - _UNNOTICED:
                self._spoke = True
                return max(span.start, self._listening_from - _SETTLE + PRE_ROLL)
        return None

    def has_ended(self, so_far: Clip) -> bool:
        """Whether the turn holds speech, and then a pause that is long enough."""
        tail = so_far.cut(TimeSpan(so_far.duration - self._pause - _BACKGROUND, so_far.duration))
        stretches = loud_stretches(tail)
        self._spoke = self._spoke or bool(stretches)
        return self._spoke and tail.duration - (stretches[-1].end if stretches else 0) >= self._pause

    def go_on(self) -> None:
        """After a turn: what is said before its reply begins is another."""
        self._listening_from, self._spoke = monotonic(), False
