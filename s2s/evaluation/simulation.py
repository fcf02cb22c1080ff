"""The simulated run."""

from collections.abc import Iterator, Sequence

from s2s.dialogue.conversation import Conversation
from s2s.evaluation.conditions import Conditions
from s2s.evaluation.items import Item, scenarios_of
from s2s.evaluation.playing import Played, play
from s2s.evaluation.progress import counted
from s2s.evaluation.reuse import ReusingRecognizer
from s2s.evaluation.speaker import SimulatedSpeaker
from s2s.evaluation.voices import Keyboard
from s2s.recognition.engine import load_recognizer


def simulated(items: Sequence[Item], mouth: Keyboard, conditions: Conditions, to: str = "ar") -> Iterator[Played]:
    # Piper's randomness runs on from one sentence to the next. Made first, the utterances sound the same in every run,
    # whatever the system goes on to ask.
    for language in {item.language for item in counted(items, "Preparing") if mouth.opening(item).clip}:
        load_recognizer(language)
    recognizer = ReusingRecognizer()
    Conversation(to).warm(sound=False)
    ordered = [(item, at == 0) for scenario in scenarios_of(items) for at, item in enumerate(scenario)]
    for condition, options in conditions.items():
        for item, opens_scenario in counted(ordered, condition.capitalize()):
            if opens_scenario:
                conversation = Conversation(to, recognizer=recognizer, **options)
            yield play(item, conversation, SimulatedSpeaker(item, mouth), condition, lambda: recognizer.seconds_saved)
