"""What the listener, and the words around an English verb, say of the Arabic forms that are needed."""

from collections.abc import Sequence
from typing import NamedTuple

from s2s.text.knowledge import knowledge, word_set
from s2s.text.tokens import QUESTION

SECOND_PERSON = {"man": "2m", "woman": "2f", "group": "2p"}
_MODALS = frozenset(("can", "could", "should", "may", "might", "must", "to", "let"))


class VerbContext(NamedTuple):
    persons: tuple[str, ...]
    """One person where a pronoun or a command makes it sure."""
    subject: int
    """The place of the subject pronoun, or -1."""
    helpers: frozenset[str]
    """The auxiliaries before the verb, with "not" and "to"."""
    command: bool

    def forms(self, english_form: str, moods: bool) -> list[str]:
        """The names of the Arabic forms to offer for this form of the English verb."""
        negative = bool(self.helpers & {"not", "never"})
        if self.command and english_form == "base":
            tenses = ["jussive" if negative else "command"]
        elif english_form in ("past", "participle") or "did" in self.helpers:
            tenses = ["jussive" if negative and moods else "past"]
        else:
            tenses = ["subjunctive" if self.helpers & _MODALS else "present"]
        nouns = ["noun"] if english_form == "ing" or (english_form == "base" and self.helpers & _MODALS) else []
        return [f"{tense}.{person}" for tense in tenses for person in self.persons] + nouns


def verb_context(texts: Sequence[str], at: int, listener: str) -> VerbContext:
    lists = knowledge("en", "words")
    auxiliaries = word_set("en", "auxiliaries")
    skipped = auxiliaries | word_set("en", "adverbs") | {"to"}
    helpers = set()
    at -= 1
    while at >= 0 and texts[at] in skipped:
        helpers.add(texts[at])
        at -= 1

    def of(pronoun: str, place: int) -> VerbContext:
        inverted = {text for text in texts[max(place - 2, 0) : place] if text in auxiliaries or text in ("not", "let")}
        person = SECOND_PERSON[listener] if pronoun == "2" else pronoun
        return VerbContext((person,), place, frozenset(helpers | inverted), False)

    word = texts[at] if at >= 0 else QUESTION
    if word in lists["subjects"]:
        return of(lists["subjects"][word], at)
    if word in lists["objects"] and ("to" in helpers or texts[at - 1] == "let"):
        return of(lists["objects"][word], at)
    earlier = [place for place in range(at) if texts[place] in lists["subjects"]]
    if earlier and ("to" in helpers or (word in ("and", "or", "but") and "please" not in texts and texts[0] != "if")):
        return of(lists["subjects"][texts[earlier[-1]]], earlier[-1])
    opens = word == QUESTION or word in ("and", "or", "but", "so", "then", ",", "please")
    if opens and helpers & (auxiliaries | {"to"}) <= {"do"}:
        return VerbContext((SECOND_PERSON[listener],), -1, frozenset(helpers), True)
    if texts[0] == QUESTION:
        helpers |= auxiliaries.intersection(texts[1:at])
    return VerbContext(("3m", "3f", "3p"), -1, frozenset(helpers), False)


def addressed_forms(variety: str, listener: str) -> dict[str, str]:
    """For each word for "you", the one that fits this listener."""
    column = list(SECOND_PERSON).index(listener)
    return {form: row[column] for row in knowledge(variety, "grammar")["listener_forms"] for form in row}
