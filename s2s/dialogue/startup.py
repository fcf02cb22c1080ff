"""Getting a conversation ready for people to use."""

from s2s.catalogue.loaded import stand_ins
from s2s.dialogue.conversation import Conversation
from s2s.dialogue.speech import prompt, spoken
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.failures import VoiceError


def start_up(conversation: Conversation) -> str | None:
    """Warm it. The answer is what does not work, with its remedy: translation goes on even with no voice."""
    lacking = []
    try:
        conversation.warm()
    except VoiceError:
        conversation.warm(sound=False)
        for language in ("en", conversation.arabic):
            load_recognizer(language)
            try:
                spoken([prompt("uncertain", language)])  # by the next best voice, if there is one
            except VoiceError as error:
                lacking.append(str(error))
    return " ".join([*lacking, *stand_ins()]) or None
