"""The simulated speaker, who knows their own meaning and what the system said, and never the right translation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from s2s.audio.clip import TimeSpan
from s2s.dialogue.answers import plain_words
from s2s.dialogue.reply import Question, Reply
from s2s.evaluation.glosses import meant_option
from s2s.evaluation.items import Concept, Item
from s2s.evaluation.said import Said
from s2s.evaluation.voices import Keyboard
from s2s.evaluation.wording import is_about, place_of, says
from s2s.languages import side_of
from s2s.text.knowledge import knowledge

_ABOUT_MEANING = ("sense", "homophone", "idiom")
_SAME_NAME = 75  # percent of letters in common
_MOSTLY = 0.5  # of what is played back must be the name


class SimulatedSpeaker:
    """For one utterance."""

    def __init__(self, item: Item, mouth: Keyboard) -> None:
        self._item = replace(item, concepts=tuple(replace(each, accepted="", forbidden="") for each in item.concepts))
        self._mouth, self._side = mouth, side_of(item.language)
        self._phrases = knowledge(self._side, "speaker")
        self._sentence = item.utterance
        """What they are trying to get across just now."""
        self._is_cut_off, self._has_rephrased = "fragment" in item.errors, False
        self._said: list[Said] = []

    def speak(self, reply: Reply | None) -> Said:
        """The utterance, or an answer to this reply."""
        if reply is None:
            said = self._mouth.opening(self._item)
        elif reply.question:
            said = self._mouth.answer(self._item, self._answer(reply, reply.question), 0)
        else:  # the answer was not heard
            said = self._mouth.answer(self._item, self._said[-1].text, len(self._said))
        self._said.append(said)
        return said

    def _answer(self, reply: Reply, question: Question) -> str:
        names_words = bool(question.options) or question.text in reply.text
        if question.type == "name" and question.options:
            return self._phrase("is_name" if self._is_name(reply, question) else "no")
        if question.type in ("word", *_ABOUT_MEANING) and names_words and self._is_name(reply, question):
            return self._phrase("name")
        if question.options:
            return self._chosen(reply, question)
        doubted = (reply.source or "") if question.type == "fragment" else question.text
        if names_words and says(self._sentence, doubted, self._side) and not self._trouble(reply, question):
            return self._whole() or self._phrase("go_ahead")
        return self._whole() or self._other_words()

    def _chosen(self, reply: Reply, question: Question) -> str:
        options = question.options
        if question.type not in _ABOUT_MEANING:  # the options are words that they may have said
            own = [at for at, option in enumerate(options) if says(self._sentence, option, self._side)]
            return self._picked(options, max(own, key=lambda at: len(options[at]), default=None))
        if (trouble := self._trouble(reply, question)) and trouble.means:
            return self._picked(options, meant_option(options, trouble.means, question.text, self._side))
        if says(self._sentence, question.text, self._side):
            return self._whole() or self._phrase("go_ahead")
        return self._whole() or self._other_words()

    def _picked(self, options: Sequence[str], at: int | None) -> str:
        if at is None:
            return self._phrase("no" if len(options) == 1 else "neither")
        return self._phrase("yes") if len(options) == 1 else str(self._phrases["options"][at])

    def _whole(self) -> str | None:
        """The utterance again, if the system has had only part of it."""
        was_cut_off, self._is_cut_off = self._is_cut_off, False
        return self._item.utterance if was_cut_off else None

    def _other_words(self) -> str:
        if self._has_rephrased:
            return self._phrase("go_ahead")
        self._has_rephrased, self._sentence = True, self._item.rephrasing or self._item.utterance
        return self._sentence

    def _trouble(self, reply: Reply, question: Question) -> Concept | None:
        """The intended error that the question is about, or whose new words it is about."""
        troubles = (each for each in self._item.concepts if each.error not in ("none", "fragment"))
        meant = self._item.utterance
        about = (each for each in troubles if is_about(question.text, reply.source or "", each.words, meant))
        return None if question.type == "fragment" else next(about, None)

    def _is_name(self, reply: Reply, question: Question) -> bool:
        """By the words in question, or by the sound if they are played their own voice."""
        played = [(said, span) for said in self._said for span in said.played_in(reply)]
        return any(
            self._is_like(question.text, name) or any(_is_mostly(span, said.time_of(name)) for said, span in played)
            for name in self._names()
        )

    def _is_like(self, words: str, name: str) -> bool:
        if says(self._sentence, words, self._side):  # a word that was heard right is not the name for being like it
            return says(name, words, self._side) or bool(place_of(name, words))
        forms = "".join(plain_words(name)), *plain_words(name)
        return any(fuzz.ratio("".join(plain_words(words)), form) >= _SAME_NAME for form in forms)

    def _names(self) -> list[str]:
        """Those that the row lists, and any other words with a capital in mid-sentence."""
        capitals = re.findall(r"(?<=[\w,] )[A-Z][a-z]+(?:[ -][A-Z][a-z]+)*", self._sentence)
        others = [words for words in capitals if words not in self._phrases["not_names"].split()]
        listed = [each.words for each in self._item.concepts if each.error == "name"]
        return [*listed, *(words for words in others if not any(place_of(name, words) for name in listed))]

    def _phrase(self, key: str) -> str:
        return str(self._phrases[key])


def _is_mostly(played: TimeSpan, name: TimeSpan | None) -> bool:
    return name is not None and name.overlap(played) >= _MOSTLY * played.duration
