"""What the recognizer makes of real and synthetic speech, with what was really said. Kept in the cache."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np

from s2s.audio.clip import RECOGNITION_RATE, Clip, TimeSpan, to_samples
from s2s.audio.files import read_clip, write_clip
from s2s.folders import cache_folder
from s2s.recognition.engine import load_recognizer
from s2s.recognition.hypothesis import Alternative, Hypothesis, Word
from s2s.recognition.pauses import speech_stretches
from s2s.synthesis.voice import voice_named
from s2s.text.knowledge import table_rows
from s2s.text.tokens import WordSpan

from .sentences import Line, field_sentences, is_held_out, public_sentences, with_unseen_name

MADE_CLIPS = 2600
_VOICES = {
    ("en", False): ["en_US-ljspeech-medium"] * 3 + ["espeak-en"],
    ("en", True): ["en_GB-cori-high"],
    ("ar", False): ["mbrola-ar1"],
    ("ar", True): ["mbrola-ar1"],
}
_KINDS = {"whole": 46, "name": 26, "cut_end": 12, "abandoned": 6, "cut_start": 10}  # percent
_LONGEST = 60.0  # seconds


@dataclass(frozen=True)
class Take:
    language: str
    said: Line
    """Of a clip that was cut, the whole sentence."""
    kind: str
    """A key of _KINDS."""
    voice: str
    """A synthetic voice, or the folder of a real one."""
    noisy: bool
    held_out: bool

    @property
    def is_whole(self) -> bool:
        return self.kind in ("whole", "name")

    @property
    def is_real(self) -> bool:
        return self.voice not in _VOICES[self.language, self.held_out]


Recording = tuple[Take, Hypothesis]


@cache
def recordings(data: Path) -> list[Recording]:
    """The first run takes about a third of a second a clip."""
    real = [_cached(path.stem, partial(_real_clip, take, path)) for take, path in _real_takes(data)]
    return real + [_cached(f"made-{number}", partial(_made_clip, data, number)) for number in range(MADE_CLIPS)]


def _cached(key: str, make: Callable[[], tuple[Take, Clip]]) -> Recording:
    folder = cache_folder() / "recordings"
    script, sound = folder / f"{key}.json", folder / f"{key}.wav"
    if not script.exists():
        take, clip = make()
        folder.mkdir(parents=True, exist_ok=True)
        write_clip(sound, clip)
        script.write_text(json.dumps(asdict(take)), encoding="utf-8")
    fields = json.loads(script.read_text(encoding="utf-8"))
    said = Line(fields["said"]["text"], tuple(WordSpan(*span) for span in fields["said"]["names"]))
    take, clip = Take(**fields | {"said": said}), read_clip(sound, _LONGEST)
    recognizer = load_recognizer(take.language)
    heard = folder / f"{key}.{recognizer.name}.json"
    if not heard.exists():
        words = recognizer.recognize(clip, take.language).words
        heard.write_text(json.dumps([asdict(word) for word in words]), encoding="utf-8")
    words = tuple(
        Word(**w | {"time": TimeSpan(**w["time"]), "alternatives": tuple(Alternative(**a) for a in w["alternatives"])})
        for w in json.loads(heard.read_text(encoding="utf-8"))
    )
    return take, Hypothesis(words, take.language, clip, recognizer.name)


def _real_takes(data: Path) -> Iterator[tuple[Take, Path]]:
    for manifest in sorted(data.glob("speech/*/manifest.tsv")):
        folder = manifest.parent
        for row in table_rows(manifest):
            take = Take(
                folder.name[:2], Line(row["transcript"]), "whole", folder.name, False, is_held_out(row["speaker"])
            )
            yield take, folder / row["file"]


def _real_clip(take: Take, path: Path) -> tuple[Take, Clip]:
    return take, read_clip(path, _LONGEST)


def _made_clip(data: Path, number: int) -> tuple[Take, Clip]:
    random = Random(number)
    language, held_out = "en" if random.random() < 0.68 else "ar", random.random() < 0.3
    kind = random.choices(list(_KINDS), list(_KINDS.values()))[0]
    real = [(take, path) for take, path in _real_takes(data) if (take.language, take.held_out) == (language, held_out)]
    if kind.startswith("cut") and random.random() < 0.3:
        take, path = random.choice(real)
        return replace(take, kind=kind), cut_clip(read_clip(path, _LONGEST), kind, random)
    line = _line(data, language, held_out, kind, random)
    take = Take(language, line, kind, random.choice(_VOICES[language, held_out]), random.random() < 0.45, held_out)
    words = line.text.split()
    if kind == "abandoned":
        words = words[: random.randrange(2, len(words) - 1)]
    clip = voice_named(take.voice).speak(" ".join(words))
    clip = Clip(clip.samples, round(clip.rate * random.uniform(0.88, 1.15))).at_rate(RECOGNITION_RATE)
    if kind.startswith("cut"):
        clip = cut_clip(clip, kind, random)
    elif random.random() < 0.25:  # a whole sentence may fill its clip too
        clip = clip.cut(speech_in(clip))
    if take.noisy:
        clip = with_noise(clip, [read_clip(path, _LONGEST) for _, path in random.sample(real, 5)], random)
    return take, clip


def _line(data: Path, language: str, held_out: bool, kind: str, random: Random) -> Line:
    if kind == "name":
        return with_unseen_name(data, language, held_out, random)
    is_public = language == "en" and random.random() < 0.3
    texts = public_sentences(data, language, held_out) if is_public else field_sentences(language, held_out)
    return Line(random.choice([text for text in texts if kind == "whole" or len(text.split()) > 4]))


def speech_in(clip: Clip) -> TimeSpan:
    stretches = speech_stretches(clip)
    return TimeSpan(stretches[0].start, stretches[-1].end)


def cut_clip(clip: Clip, kind: str, random: Random) -> Clip:
    """As when the key is pressed late or let go early. Sometimes silence takes the place of what was lost."""
    speech = speech_in(clip)
    lost = speech.duration * random.uniform(0.2, 0.55)
    gap = Clip.silence(random.choice((0, 0, 0.3)), clip.rate).samples
    if kind == "cut_end":
        return Clip(np.concatenate([clip.cut(TimeSpan(0, speech.end - lost)).samples, gap]), clip.rate)
    return Clip(np.concatenate([gap, clip.cut(TimeSpan(speech.start + lost, clip.duration)).samples]), clip.rate)


def with_noise(clip: Clip, others: list[Clip], random: Random) -> Clip:
    """Babble, hiss or rumble, 3 to 18 dB below the speech."""
    length = to_samples(clip.duration, clip.rate)
    if random.random() < 0.5:
        voices = (
            np.roll(np.resize(each.samples, length), random.randrange(length)) / each.samples.std() for each in others
        )
        noise = np.sum(list(voices), axis=0)
    else:
        spectrum = np.fft.rfft(np.random.default_rng(random.randrange(2**32)).normal(size=length))
        noise = np.fft.irfft(spectrum / (50 + np.arange(len(spectrum))) ** random.uniform(0, 0.8), length)
    mixed = clip.samples + noise * clip.samples.std() / noise.std() / 10 ** (random.uniform(3, 18) / 20)
    return Clip((mixed / max(1.0, np.abs(mixed).max())).astype(np.float32), clip.rate)
