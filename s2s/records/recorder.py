"""Keeping the turns of a running conversation."""

from dataclasses import replace
from datetime import datetime, timedelta
from uuid import uuid4

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.reply import Reply
from s2s.errors import InputError, S2SError, StorageError
from s2s.recognition.hypothesis import Hypothesis
from s2s.records.store import Records
from s2s.records.turn import Review, Turn
from s2s.settings import KEEP


class Recorder:
    def __init__(self, keep: str) -> None:
        if keep not in KEEP:
            raise InputError(f"Cannot keep {keep!r}: use {', '.join(KEEP)}.")
        self.keep, self._records = keep, Records()
        self._told: set[str] = set()
        self.start()

    def start(self) -> None:
        """The next turn opens a new conversation."""
        self._key = uuid4().hex

    def kept(self, hypothesis: Hypothesis, bridge: Bridge, reply: Reply, *, is_answer: bool) -> Reply:
        """The reply, once its turn is stored. Translation matters more than the record, so a failure is only told."""
        if self.keep == "nothing":
            return reply
        audio = hypothesis.audio if self.keep == "audio" else None
        try:
            turn = self._records.add(self._key, _turn(hypothesis, bridge, reply, is_answer), audio)
        except StorageError as error:
            self._records.close()  # so that the next turn finds the file afresh
            cause = str(error)
            if cause in self._told:
                return reply
            self._told.add(cause)
            return replace(reply, degraded=f"Turns are not being kept. {cause}")
        self._told.clear()
        return replace(reply, turn_id=turn.id)

    def mark(self, reply: Reply) -> bool:
        """Ask for its turn to be reviewed. False if the turn was not kept, or cannot be written to."""
        if reply.turn_id is None:
            return False
        try:
            self._records.mark(reply.turn_id)
        except S2SError:
            return False
        return True


def _turn(hypothesis: Hypothesis, bridge: Bridge, reply: Reply, is_answer: bool) -> Turn:
    seconds = hypothesis.audio.duration if hypothesis.audio else None
    translated = bridge.translation.words if reply.kind == "translation" else ()
    return Turn(
        id=0,
        conversation=0,
        started=datetime.now().astimezone() - timedelta(seconds=seconds or 0),
        seconds=seconds,
        language=hypothesis.language,
        to=bridge.to,
        listener=bridge.listener,
        engine=hypothesis.engine,
        is_answer=is_answer,
        words=hypothesis.words,
        reply=reply,
        confidences=tuple((word.text, word.confidence) for word in translated),
        has_audio=False,
        review=Review(),
    )
