"""The known-answer checks that a model passes before it is switched on."""

from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from s2s.catalogue.entries import Entry
from s2s.errors import ModelError
from s2s.recognition.confusion import bare
from s2s.recognition.engine import open_recognizer
from s2s.recognition.pauses import speech_stretches
from s2s.synthesis.voice import load_voice, open_voice, voice_named

LETTERS_PER_SECOND = (3, 30)  # slower or faster than this is not speech


def check_recognizer(entry: Entry, folder: Path) -> None:
    recognizer = open_recognizer(entry, folder)
    speaker = entry.settings.get("check_voice")
    voice = voice_named(speaker) if speaker else load_voice(entry.language)
    heard = recognizer.recognize(voice.speak(entry.check.sentence), entry.language).text
    if Levenshtein.normalized_distance(bare(entry.check.sentence), bare(heard)) > entry.check.tolerance:
        raise ModelError(
            f"{entry.name} failed its check, so it is not used: it heard {heard!r} for {entry.check.sentence!r}."
        )


def check_voice(entry: Entry, folder: Path) -> None:
    """Its sound must rise and fall like speech, for about as long as the sentence takes to say."""
    clip = open_voice(entry, folder).speak(entry.check.sentence)
    stretches = speech_stretches(clip) if np.isfinite(clip.samples).all() else []
    seconds = sum(stretch.duration for stretch in stretches)
    slowest, fastest = LETTERS_PER_SECOND
    if not slowest * seconds <= len(bare(entry.check.sentence)) <= fastest * seconds:
        raise ModelError(f"{entry.name} failed its check, so it is not used: it did not say a test sentence.")
