from s2s import Conversation
from s2s.evaluation.reuse import ReusingRecognizer
from s2s.synthesis.voice import load_voice


def test_conversations_share_a_recognition_only_where_their_hints_agree():
    recognizer, clip = ReusingRecognizer(), load_voice("en").speak("Drink water.")
    first = Conversation(recognizer=recognizer).recognize(clip, "en")
    assert "water" in first.text
    assert Conversation(recognizer=recognizer).recognize(clip, "en") is first
    assert recognizer.seconds_saved > 0
    assert recognizer.recognize(clip, "en", hints=["Walter"]) is not first
