"""MBROLA, where it is installed. It only joins recorded sounds, so the timing and the tune are made here."""

import io
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import platformdirs
import soundfile

from s2s.audio.clip import Samples
from s2s.synthesis.failures import VoiceError
from s2s.synthesis.phonemes import Phoneme, Pronouncer, stressed

SILENCE = "_"
# Milliseconds.
CONSONANT, LONG_CONSONANT, VOWEL, LONG_VOWEL, CLAUSE_PAUSE = 85, 160, 75, 160, 120
FINAL_LENGTHENING = 1.3
# Hz.
OPENING_PITCH, CLOSING_PITCH, ACCENT = 125, 100, 18
ENDINGS = {"?": 155, "؟": 155, ".": 85, "!": 85, "": 88}
CONTINUING_PITCH = 120
TIMEOUT = 60  # seconds


def find_database(name: str) -> Path | None:
    """In the places where MBROLA's packages, and its instructions for each system, put voices."""
    roots = [Path(share, "mbrola") for share in ("/usr/share", "/usr/local/share", "/opt/homebrew/share")]
    roots.append(platformdirs.user_data_path("mbrola", appauthor=False))
    places = (root / place for root in roots for place in (f"{name}/{name}", name, f"voices/{name}"))
    return next((place for place in places if place.is_file()), None)


class Mbrola:
    def __init__(self, database: str, language: str) -> None:
        if (path := find_database(database)) is None:
            raise VoiceError(f"The MBROLA voice {database} is not installed.")
        self._database = path
        self._pronouncer = Pronouncer.of(language)
        self.rate: int = self._run([])[1]

    def synthesize(self, clause: str, pace: float) -> Samples:
        phrases = self._pronouncer.phrases(clause)
        lines = [line for words, ending in phrases for line in _tune(words, ENDINGS.get(ending, CONTINUING_PITCH))]
        return self._run(lines, pace)[0]

    def _run(self, lines: Sequence[str], pace: float = 1.0) -> tuple[Samples, int]:
        # It is given phonemes from our own table and nothing of the text. With -e, a missing sound is not fatal, and
        # the volume is lowered because it clips at its own.
        command = ["mbrola", "-e", "-v", "0.5", "-t", f"{1 / pace:.3f}", str(self._database), "-", "-.au"]
        script = "\n".join([f"{SILENCE} 20", *lines, f"{SILENCE} 20", ""])
        try:
            result = subprocess.run(command, input=script.encode(), capture_output=True, check=True, timeout=TIMEOUT)
            samples, rate = soundfile.read(io.BytesIO(result.stdout), dtype="float32")
        except (OSError, subprocess.SubprocessError, soundfile.SoundFileError) as error:
            raise VoiceError("MBROLA does not run: install it and its voice again.") from error
        return np.asarray(samples, np.float32), rate


def _tune(words: Sequence[list[Phoneme]], last_pitch: int) -> Iterator[str]:
    """A line for each phoneme. The pitch falls through the clause, with a lift on each word's stressed vowel."""
    for word, pitch in zip(words, np.linspace(OPENING_PITCH, CLOSING_PITCH, len(words)), strict=True):
        stress = stressed(word)
        for place, phoneme in enumerate(word):
            short, long = (VOWEL, LONG_VOWEL) if phoneme.vowel else (CONSONANT, LONG_CONSONANT)
            final = word is words[-1] and place >= len(word) - 2
            duration = round((long if phoneme.long else short) * (FINAL_LENGTHENING if final else 1))
            points = f" 40 {pitch + ACCENT * (place == stress):.0f}"
            if final and place == len(word) - 1:
                points += f" 99 {last_pitch}"
            yield f"{phoneme.symbol} {duration}{points}"
    yield f"{SILENCE} {CLAUSE_PAUSE}"
