import re

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from s2s.catalogue.store import Store
from s2s.errors import InputError
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice, voice_named

STORE = Store()
NO_MBROLA = STORE.problem(STORE.catalogue.named("mbrola-ar1"))
MBROLA = pytest.param("mbrola-ar1", marks=pytest.mark.skipif(bool(NO_MBROLA), reason=str(NO_MBROLA)))
ENGLISH = ["en_US-ljspeech-medium", "espeak-en"]
ARABIC = ["espeak-ar", MBROLA]


def heard(clip, language):
    return " ".join(re.findall(r"\w+", load_recognizer(language).recognize(clip, language).text.lower()))


@pytest.mark.parametrize("name", ENGLISH)
def test_english_is_understood_from_first_word_to_last(name):
    voice_named("espeak-ar").speak("مرحبا")  # the two copies of eSpeak must not share a language
    text = heard(voice_named(name).speak("Please bring ٢٥ people. [[ The doctor ]] is waiting outside."), "en")
    assert re.fullmatch("please bring (25|twenty five) people the doctor is waiting outside", text)


def test_a_single_word_keeps_its_first_sound():
    voice = voice_named("en_US-ljspeech-medium")
    assert [heard(voice.speak("Yes."), "en") for _ in range(4)].count("yes") >= 2  # Piper differs each time


@pytest.mark.parametrize("name", [MBROLA])
def test_unvowelled_arabic_is_understood(name):
    sentence = "السلام عليكم أين الطبيب اليوم"
    assert Levenshtein.normalized_distance(heard(voice_named(name).speak(sentence), "ar"), sentence) < 0.25


@pytest.mark.parametrize("name", ENGLISH + ARABIC)
@pytest.mark.parametrize("text", ["", " ؟!... \n"])
def test_nothing_to_say_is_a_short_silence(name, text):
    clip = voice_named(name).speak(text)
    assert 0 < clip.duration < 0.5
    assert not clip.samples.any()


@pytest.mark.parametrize("name", ENGLISH + ARABIC)
def test_odd_text_is_spoken_within_range_with_quiet_ends(name):
    voice = voice_named(name)
    clip = voice.speak("--help $(true) ; <speak>\0\ud800 😀 水 strengths 3.5 نعم")
    assert (voice.name, clip.rate, clip.samples.dtype) == (name, voice.rate, np.float32)
    assert clip.duration > 2
    assert 0.5 < np.abs(clip.samples).max() < 1
    edge = round(0.04 * clip.rate)
    assert not clip.samples[:edge].any()
    assert not clip.samples[-edge:].any()


@pytest.mark.parametrize("name", ARABIC)
@pytest.mark.parametrize("letter", "گچپڤ")
def test_iraqi_letters_take_about_as_long_as_any_consonant(name, letter):
    voice = voice_named(name)
    ratio = voice.speak(f"{letter}َ" * 8).duration / voice.speak("كَ" * 8).duration
    assert 0.75 < ratio < 1.7  # neither skipped nor called by name


@pytest.mark.parametrize("name", ARABIC)
def test_given_vowels_reach_the_sound(name):
    voice = voice_named(name)
    assert voice.speak("كَتَبَتَكَ").duration > 1.1 * voice.speak("كَتْبْتْكْ").duration


def test_both_kinds_of_arabic_share_a_voice():
    assert load_voice("acm") is load_voice("ar") is not load_voice("en")


def test_a_named_voice_leaves_the_choice_alone():
    in_use, before = load_voice("en").name, Store().status()
    other = next(name for name in ENGLISH if name != in_use)
    assert voice_named(other).name == other
    assert (Store().status(), load_voice("en").name) == (before, in_use)
    with pytest.raises(InputError, match="Unknown voice"):
        voice_named("whisper-small")
