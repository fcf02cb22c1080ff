"""Playing sounds one after another, as they are made, and no speech while someone has the microphone."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from threading import Condition, Thread
from time import monotonic
from typing import NamedTuple, Self

from s2s.audio.clip import RECOGNITION_RATE, Clip
from s2s.audio.devices import BLOCK, portaudio_lock
from s2s.audio.outputs import Outputs
from s2s.errors import DeviceError

PADDING = 0.35  # seconds of silence at each end, for a loudspeaker that wakes slowly or stops early
_RING = 0.15  # seconds for which a room, and a sound server, still hold what was played
_AWAKE = 2.0  # seconds of silence after which the devices are closed
_RETRY = 0.5  # seconds between tries of a device that was lost
_BACKLOG = 5  # sounds that wait for it
_HUSH = Clip.silence(BLOCK, RECOGNITION_RATE)


class Piece(NamedTuple):
    clip: Clip
    side: str | None = None
    """Whose earpiece it is for. With none, it is for both."""


@dataclass(eq=False)
class Sound:
    """Its maker adds pieces, also while it plays, and then marks it finished."""

    pieces: list[Piece] = field(default_factory=list)
    finished: bool = False
    stopped: bool = False
    skippable: bool = False
    """Whether an interruption also drops it before it has begun."""


class Loudspeaker:
    """Runs inside `with`. What a lost device did not finish is played from its start when one can be opened."""

    def __init__(
        self, on_error: Callable[[DeviceError], None], english: str | None = None, arabic: str | None = None
    ) -> None:
        self.quiet_from = 0.0
        """When the last sound that was played, cues apart, has died away, on the monotonic clock."""
        self.sounding: tuple[str | None, float] = (None, 0.0)
        """Whose device it came from, and when it began there."""
        self.lost = self.replaced = False
        """Whether nothing can be played, and whether the default device stands in for a chosen one."""
        self._on_error = on_error
        self._devices: Mapping[str, str | None] = {"en": english, "ar": arabic}
        self._queue: deque[Sound] = deque()
        self._playing: Sound | None = None
        self._cue: Piece | None = None
        self._held = self._closing = self._trailing = False
        self._not_before = 0.0
        self._changed = Condition()
        self._player = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._player.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closing = True
            self.clear()
            self._changed.notify()
        self._player.join(2)  # a write to a device that has gone may never return

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._playing or self._trailing or (self._queue and not self._held)) and not self.lost

    def play(self, sound: Clip | Sound) -> None:
        with self._changed:
            self._queue.append(Sound([Piece(sound)], finished=True) if isinstance(sound, Clip) else sound)
            self._changed.notify()

    def signal(self, cue: Piece) -> None:
        """Play it before whatever waits, even while held."""
        with self._changed:
            self._cue = cue
            self._changed.notify()

    def withdraw(self, sound: Sound) -> None:
        """Do not play it, if it has not begun."""
        with self._changed:
            if sound in self._queue:
                sound.stopped = True
                self._queue.remove(sound)

    def interrupt(self) -> None:
        """Stop the sound that is playing. Those that nobody has heard yet still follow."""
        with self._changed:
            if self._playing:
                self._playing.stopped = True
            for sound in [sound for sound in self._queue if sound.skippable]:
                self.withdraw(sound)

    def clear(self) -> None:
        """Interrupt, and drop all that was to follow."""
        with self._changed:
            self.interrupt()
            while self._queue:
                self._queue.pop().stopped = True

    def hold(self) -> None:
        """Interrupt, and play only cues until `release`. The devices are kept awake, so that a reply starts at once."""
        with self._changed:
            self.interrupt()
            self._held, self._not_before = True, 0.0
            self._changed.notify()

    def release(self, after: float = 0.0) -> None:
        with self._changed:
            self._held, self._not_before = False, monotonic() + after

    def _run(self) -> None:
        while self._is_wanted():
            try:
                with portaudio_lock, closing(Outputs(self._devices)) as outputs:
                    outputs.open()
                    self._feed(outputs)
            except DeviceError as error:
                self._recover(error)

    def _is_wanted(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self._held or self._cue or self._queue or self.lost)
            return not self._closing

    def _recover(self, error: DeviceError) -> None:
        if not self.lost:
            self._on_error(error)
        with self._changed:
            if self._playing and not self._playing.stopped:
                self._queue.appendleft(self._playing)
            self._queue = deque(list(self._queue)[-_BACKLOG:])
            self.lost, self._playing, self._cue, self._trailing = True, None, None, False
            self._changed.wait_for(lambda: self._closing, _RETRY)

    def _feed(self, outputs: Outputs) -> None:
        """Until nothing has been played for a while."""
        for _ in outputs.play(Clip.silence(PADDING, RECOGNITION_RATE), None):
            pass
        self.lost, self.replaced, hushed = False, outputs.replaced, 0.0
        while not self._closing and (hushed < _AWAKE or self._held or self._queue):
            played = monotonic() >= self._not_before and (self._play_cue(outputs) or self._play_next(outputs))
            hushed = 0.0 if played else hushed + BLOCK
            self._trailing = self._trailing and hushed < PADDING
            if not played:
                next(outputs.play(_HUSH, None))

    def _play_cue(self, outputs: Outputs) -> bool:
        with self._changed:
            cue, self._cue = self._cue, None
        return bool(cue and list(outputs.play(*cue)))

    def _play_next(self, outputs: Outputs) -> bool:
        with self._changed:
            if self._held or not self._queue or not (self._queue[0].pieces or self._queue[0].finished):
                return False
            sound = self._playing = self._queue.popleft()
            self._trailing = True
        self._play(sound, outputs)
        self._playing = None
        if sound.stopped:
            outputs.drop()
            self.quiet_from = min(self.quiet_from, monotonic() + _RING)
        return True

    def _play(self, sound: Sound, outputs: Outputs) -> None:
        done, began = 0, False
        while not sound.stopped and not (sound.finished and done == len(sound.pieces)):
            if done == len(sound.pieces):
                next(outputs.play(_HUSH, None))
                continue
            clip, side = sound.pieces[done]
            for latency in outputs.play(clip, side):
                if latency:
                    if not began or side != self.sounding[0]:
                        self.sounding, began = (side, monotonic()), True
                    self.quiet_from = monotonic() + latency + _RING
                if sound.stopped:
                    return
            done += 1
