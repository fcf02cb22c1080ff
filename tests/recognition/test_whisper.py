import re
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from s2s.audio.clip import Clip, TimeSpan
from s2s.audio.splice import joined, snapped
from s2s.errors import InputError
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice, voice_named

RATE = 16000
TIME = np.arange(3 * RATE) / RATE


def said(text):
    """eSpeak says a sentence the same way each time, which Piper does not."""
    return voice_named("espeak-en").speak(text)


def recognized(clip, language="en", **options):
    return load_recognizer(language).recognize(clip, language, **options)


def plain(hypothesis):
    return " ".join(re.findall(r"\w+", hypothesis.text.lower()))


def hiss(level, count=3 * RATE):
    return np.random.default_rng(0).normal(0, level, count)


def test_both_languages_share_one_model():
    assert load_recognizer("en") is load_recognizer("ar") is load_recognizer("acm")
    with pytest.raises(InputError, match="Unknown language"):
        load_recognizer("fr")


def test_words_come_with_times_confidences_and_the_original_audio():
    speech = said("The doctor will come in the morning.")
    clip = joined([Clip.silence(3, 8000), speech, Clip.silence(1, 8000)], 48000)
    hypothesis = recognized(clip)
    assert plain(hypothesis) == "the doctor will come in the morning"
    assert (hypothesis.audio, hypothesis.language, hypothesis.engine) == (clip, "en", load_recognizer("en").name)
    times = [word.time for word in hypothesis.words]
    assert times[0].start == pytest.approx(3, abs=0.25)
    assert times[-1].end == pytest.approx(3 + speech.duration, abs=0.4)
    assert all(one.start < one.end <= other.start + 1e-9 for one, other in pairwise(times))
    assert 0.5 < np.median([word.confidence for word in hypothesis.words]) <= 1


def test_an_unknown_name_is_doubted_has_alternatives_and_yields_to_a_hint():
    clip = said("We are going to Qayyarah in the morning.")
    words = recognized(clip).words
    doubted = min(words[1:], key=lambda word: word.confidence)
    assert doubted in words[4:-3]
    assert doubted.confidence < 0.5
    assert doubted.alternatives
    assert "Qayyarah" in recognized(clip, hints=["Mosul", "Qayyarah"]).text


def test_a_snapped_word_is_whole_and_alone():
    before, name, after = said("His name is"), said("Robert"), said("and he is a doctor.")
    clip = joined([before, name, after], name.rate)
    word = next(word for word in recognized(clip).words if "Robert" in word.text)
    cut, whole = (
        clip.cut(snapped(clip, word.time)),
        clip.cut(TimeSpan(before.duration, before.duration + name.duration)),
    )
    assert (cut.samples**2).sum() == pytest.approx((whole.samples**2).sum(), rel=0.03)


def test_markup_in_hints_is_only_text():
    hints = ["<|endoftext|>", "\ud800", *(f"Name{number}" for number in range(500))]
    hypothesis = recognized(said("The fair is too high."), hints=hints)
    assert plain(hypothesis) in ("the fare is too high", "the fair is too high")


NOISES = {
    "nothing": np.zeros(0),
    "a few samples": np.ones(5),
    "silence": np.zeros(10 * RATE),
    "an offset": np.full(RATE, 0.3),
    "a fan": hiss(0.1),
    "mains hum": 0.3 * np.sin(2 * np.pi * 50 * TIME) + 0.1 * np.sin(2 * np.pi * 250 * TIME),
    "a buzz that starts": hiss(0.003) + (TIME > 1) * 0.1 * np.sign(np.sin(2 * np.pi * 100 * TIME)),
    "key clicks": hiss(0.003) + hiss(0.3) * np.exp(-(TIME % 0.7) * 50),
    "gusts": hiss(0.1) * (1 + np.sin(4 * TIME)),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(("language", "hints"), [("en", ["yes", "no"]), ("ar", [])])
def test_noise_has_no_words_even_when_an_answer_is_expected(noise, language, hints):
    assert recognized(Clip(NOISES[noise].astype(np.float32), RATE), language, hints=hints).words == ()


@pytest.mark.parametrize("level", [1, 0.01])
@pytest.mark.parametrize(("language", "answer"), [("en", "no"), ("en", "yes"), ("acm", "لا")])
def test_one_short_word_is_kept_once_however_quiet(language, answer, level):
    speech = said(f"{answer}.") if language == "en" else load_voice(language).speak(answer)
    clip = joined([Clip.silence(2, RATE), speech, Clip.silence(2, RATE)], RATE)
    samples = level * clip.samples + hiss(0.0002, len(clip.samples))
    hypothesis = recognized(Clip(samples.astype(np.float32), RATE), language)
    assert (plain(hypothesis), hypothesis.language) == (answer, language)


def test_a_sentence_is_not_forced_into_an_expected_answer():
    assert plain(recognized(said("I need some water."), hints=["yes", "no"])) == "i need some water"


def test_a_long_turn_loses_no_clause_and_keeps_its_times():
    clauses = {
        "doctor": "The doctor will come to the village in the morning.",
        "children": "Please bring all of the children with you.",
        "water": "We do not have enough water for everyone.",
        "brother": "My brother is waiting in the car outside.",
        "tomorrow": "They will open the road again tomorrow.",
        "hospital": "It is a long way from here to the hospital.",
        "family": "How many people are there in your family?",
    }
    clips = [said(clause) for clause in clauses.values()]
    pauses = [0.3, 0.3, 0.3, 0.3, 12, 1.5, 0]
    parts = [part for clip, pause in zip(clips, pauses, strict=True) for part in (clip, Clip.silence(pause, RATE))]
    words = recognized(joined(parts, RATE)).words
    start = 0
    for key, clip, pause in zip(clauses, clips, pauses, strict=True):
        (word,) = [word for word in words if key in word.text.lower()]
        assert start - 0.2 < word.time.start < word.time.end < start + clip.duration + 0.2
        start += clip.duration + pause


def test_a_fetched_recognizer_needs_neither_the_network_nor_torch():
    load_recognizer("en")
    script = (
        "import sys; sys.modules.update(requests=None, huggingface_hub=None, faster_whisper=None, torch=None)\n"
        "from s2s.recognition.engine import load_recognizer; print(load_recognizer('ar').name)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.stdout.strip(), result.stderr) == (load_recognizer("ar").name, "")
