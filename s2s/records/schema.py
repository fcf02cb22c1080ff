"""How turns are laid out in `conversations.sqlite`. Add a migration to change it: never edit an old one."""

import io
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, astuple, fields
from datetime import datetime
from typing import Any

import soundfile

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan
from s2s.dialogue.reply import Question, Reply, Reported, Spliced
from s2s.recognition.hypothesis import Alternative, Word
from s2s.records.turn import Review, Turn

MIGRATIONS = (
    (
        # The key is the recording process's own name for it, which stays unique after everything is erased.
        "CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE)",
        """CREATE TABLE turns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
            started TEXT NOT NULL, seconds REAL, language TEXT NOT NULL, target TEXT NOT NULL, listener TEXT NOT NULL,
            engine TEXT NOT NULL, is_answer INTEGER NOT NULL, kind TEXT NOT NULL, reply_language TEXT NOT NULL,
            text TEXT NOT NULL, echo TEXT, warning TEXT, heard TEXT, source TEXT, draft TEXT,
            marked INTEGER NOT NULL DEFAULT 0, transcript TEXT, translation TEXT,
            transcript_checked INTEGER NOT NULL DEFAULT 0, translation_checked INTEGER NOT NULL DEFAULT 0,
            findings TEXT NOT NULL, question TEXT NOT NULL, spliced TEXT NOT NULL,
            words TEXT NOT NULL, confidences TEXT NOT NULL)""",
        "CREATE INDEX turns_of_conversation ON turns (conversation)",
        "CREATE TABLE audio (turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE, flac BLOB NOT NULL)",
        # One answer of a reviewer: the review columns that it replaced, its lessons' batch, and where it left things.
        """CREATE TABLE steps (
            id INTEGER PRIMARY KEY AUTOINCREMENT, turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
            kind TEXT NOT NULL, replaced TEXT NOT NULL, batch INTEGER, state TEXT NOT NULL)""",
        "CREATE INDEX steps_of_turn ON steps (turn, kind)",
    ),
)
_SAID = ("text", "echo", "warning", "heard", "source", "draft")


def columns_of(turn: Turn) -> dict[str, object]:
    """All but the ids and the review, which the store gives."""
    reply = turn.reply
    lists = {
        "findings": [asdict(found) for found in reply.findings],
        "question": reply.question and asdict(reply.question),
        "spliced": [asdict(part) for part in reply.spliced],
        "words": [*map(word_row, turn.words)],
        "confidences": turn.confidences,
    }
    return {
        "started": turn.started.isoformat(timespec="milliseconds"),
        "target": turn.to,
        "kind": reply.kind,
        "reply_language": reply.language,
        **{name: getattr(turn, name) for name in ("seconds", "language", "listener", "engine", "is_answer")},
        **{name: getattr(reply, name) for name in _SAID},
        **{name: json.dumps(value, ensure_ascii=False, default=float) for name, value in lists.items()},
    }


def turn_in(row: sqlite3.Row) -> Turn:
    asked = json.loads(row["question"])
    reply = Reply(
        row["kind"],
        row["reply_language"],
        **{name: row[name] for name in _SAID},
        findings=tuple(Reported(**found) for found in json.loads(row["findings"])),
        question=asked and Question(asked["type"], asked["text"], tuple(asked["options"])),
        spliced=tuple(Spliced(**part) for part in json.loads(row["spliced"])),
    )
    words = tuple(map(word_from, json.loads(row["words"])))
    review = {each.name: bool(row[each.name]) if each.type is bool else row[each.name] for each in fields(Review)}
    return Turn(
        **{name: row[name] for name in ("id", "conversation", "seconds", "language", "listener", "engine")},
        started=datetime.fromisoformat(row["started"]),
        to=row["target"],
        is_answer=bool(row["is_answer"]),
        words=words,
        reply=reply,
        confidences=tuple((text, confidence) for text, confidence in json.loads(row["confidences"])),
        has_audio=bool(row["has_audio"]),
        review=Review(**review),  # type: ignore[arg-type]
    )


def word_row(word: Word) -> tuple[object, ...]:
    """With the confidence from before any recalibration, which is what review judges and learns from."""
    confidence = word.confidence if word.first_confidence is None else word.first_confidence
    return word.text, word.time and astuple(word.time), confidence, [*map(astuple, word.alternatives)]


def word_from(row: Sequence[Any]) -> Word:
    text, time, confidence, others = row
    return Word(text, time and TimeSpan(*time), confidence, tuple(Alternative(*other) for other in others))


def flac_of(clip: Clip) -> bytes:
    """At the rate that recognizers hear."""
    encoded = io.BytesIO()
    samples = clip.at_rate(RECOGNITION_RATE).samples.clip(-1, 1)
    soundfile.write(encoded, samples, RECOGNITION_RATE, "PCM_16", format="FLAC")
    return encoded.getvalue()


def clip_in(flac: bytes) -> Clip:
    return Clip(*soundfile.read(io.BytesIO(flac), dtype="float32"))
