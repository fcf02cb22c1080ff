"""Noticing that a turn is in the other speaker's language. Whisper would make fluent nonsense of it."""

from collections.abc import Callable
from statistics import fmean

from s2s.audio.clip import Clip
from s2s.dialogue.reply import Reply
from s2s.dialogue.speech import prompt
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.scanning import ARABIC_LETTER

_SUSPECT = 0.9  # the engine's probability of the other language, from which the sound is heard again in it
_CLEAR = {"en": 0.6, "ar": 0.35}  # the least mean confidence of that second hearing; Arabic words have more tokens
_FEWEST_WORDS = 2  # one word may be a name, or a word that both languages use


def is_other_language(hypothesis: Hypothesis, recognize: Callable[[Clip, str], Hypothesis]) -> bool:
    is_english = side_of(hypothesis.language) == "en"
    if not hypothesis.audio:
        scripts = [
            bool(ARABIC_LETTER.search(word.text)) for word in hypothesis.words if any(map(str.isalpha, word.text))
        ]
        return len(scripts) >= _FEWEST_WORDS and all(is_arabic == is_english for is_arabic in scripts)
    if hypothesis.other_language < _SUSPECT:
        return False
    # An accent alone can fool the engine's guess, but it does not make the other language's words clearer.
    other = recognize(hypothesis.audio, "ar" if is_english else "en")
    return len(other.words) >= _FEWEST_WORDS and _clarity(other) > max(_CLEAR[other.language], _clarity(hypothesis))


def wrong_key_reply(language: str, other: str) -> Reply:
    """Whoever spoke needs it in the other language, and whoever pressed the key in this one."""
    own = prompt("other_language", language)
    return Reply("notice", language, own.text, lines=(own, prompt("wrong_key", other)))


def _clarity(hypothesis: Hypothesis) -> float:
    return fmean([word.confidence for word in hypothesis.words] or [0])
