import unicodedata

import pytest

from s2s.dialogue.bridge import Bridge, Memory
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.pronunciation import pronounced
from s2s.recognition.hypothesis import Hypothesis
from s2s.synthesis.marks import bare
from s2s.synthesis.script import vowelled
from s2s.text.tokens import WordSpan
from s2s.translation.result import TargetWord


@pytest.mark.parametrize(
    ("english", "place", "listener", "arabic"),
    [
        ("I saw the man.", 1, "man", "رَأَيْتُ"),
        ("Did you see the man?", 2, "man", "رَأَيْتَ"),
        ("Did you see the man?", 2, "woman", "رَأَيْتِ"),
        ("She opened the door.", 1, "woman", "فَتَحَتْ"),
        ("You left. I opened it.", 3, "woman", "فَتَحْتُ"),
        ("Where were you?", 1, "woman", "كُنْتِ"),
        ("I was here.", 1, "woman", "كُنْتُ"),
        ("Show me your name.", 3, "woman", "اِسْمُكِ"),
        ("Is your ankle swollen?", 2, "woman", "كَاحِلُكِ"),
        ("My brother was killed.", 3, "man", "قُتِلَ"),
        ("My brother killed a snake.", 2, "man", "قَتَلَ"),
        ("Close the door.", 0, "man", "أَغْلِق"),
        ("He closed the door.", 1, "man", "أَغْلَقَ"),
        ("I have books.", 2, "man", "كُتُب"),
        ("He wrote.", 1, "man", "كَتَبَ"),
    ],
)
def test_the_english_decides_between_words_that_are_spelt_alike(translator, english, place, listener, arabic):
    bridge = Bridge(Hypothesis.typed(english, "en"), "ar", listener, translator, Memory())
    word = pronounced(TargetWord(bare(arabic), WordSpan(place, place + 1), 1.0), bridge)
    said, expected = (unicodedata.normalize("NFC", each) for each in (vowelled(word.said, "ar"), arabic))
    assert (word.text, said[:4], said[-2:]) == (bare(arabic), expected[:4], expected[-2:])


def test_the_voice_gets_vowels_and_the_text_does_not():
    reply = Conversation(asks=False).say("I opened the door.", "en")
    line = reply.lines[-1]
    assert line.text == reply.text
    assert "\u064f" not in reply.text
    assert "ت\u064f" in "".join(getattr(part, "said", "") for part in line.parts)
