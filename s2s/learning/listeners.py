"""Who a taught Arabic sentence may be said to, so that one for a woman is not said to a man."""

from collections.abc import Iterator, Sequence

from s2s.languages import LISTENERS
from s2s.text.clitics import ARTICLE
from s2s.text.knowledge import knowledge, word_set
from s2s.text.tokens import QUESTION
from s2s.text.vocabulary import Vocabulary, loose
from s2s.translation.verb_context import SECOND_PERSON, verb_context

_BY_GENDER = {"masculine": "man", "feminine": "woman", "plural": "group"}


def listeners_of(
    english: Sequence[str], arabic: Sequence[str], text: str, variety: str, known: str | None, vocabulary: Vocabulary
) -> list[str]:
    """From the tokens of both sides, and the Arabic `text` with any vowel marks. `known` is who it was said to."""
    commands = english[0] != QUESTION and any(
        verb_context(english, at, "man").command
        and any(reading.form == "base" for reading in vocabulary.readings(token, "en"))
        for at, token in enumerate(english)
    )
    if not commands and not any(token.startswith("your") or token == "you" for token in english):
        return list(LISTENERS)
    fitting = set(LISTENERS)
    signs = [*_pronouns(arabic, text, variety, vocabulary), *_verbs(arabic, commands, vocabulary)]
    for sign in [{known}] * bool(known and signs) + sorted(signs, key=lambda sign: sign == {"man"}):
        fitting = fitting & sign or fitting
    if known and signs and all(known in sign for sign in signs):
        fitting = set.intersection(*signs)
    elif not signs and commands:
        endings = knowledge("ar", "learning")["command_endings"]
        first = next((token for token in arabic if not vocabulary.knows(token, "ar") and token != QUESTION), "")
        guessed = next((who for who, ending in endings.items() if first.endswith(ending)), "man")
        fitting = {known or guessed} if first else fitting
    return [listener for listener in LISTENERS if listener in fitting]


def _pronouns(arabic: Sequence[str], text: str, variety: str, vocabulary: Vocabulary) -> Iterator[set[str]]:
    rows = knowledge(variety, "grammar")["listener_forms"]
    for at, token in enumerate(arabic):
        for row in (row for row in rows if loose(token) in map(loose, row)):
            yield {listener for listener, form in zip(LISTENERS, row, strict=True) if loose(form) == loose(token)}
            # "You are tired" shows it in the adjective.
            after = vocabulary.readings("".join(arabic[at + 1 : at + 2]), "ar") if "+" not in token else ()
            forms = {reading.form.partition(".")[0] for reading in after if reading.entry.part_of_speech == "adjective"}
            if genders := {_BY_GENDER[form] for form in forms if form in _BY_GENDER}:
                yield genders
    for listener, endings in knowledge("ar", "learning")["vowelled_endings"].items():
        if any(word.rstrip(".,!?،؟").endswith(tuple(endings)) for word in text.split()):
            yield {listener}


def _verbs(arabic: Sequence[str], commands: bool, vocabulary: Vocabulary) -> Iterator[set[str]]:
    for at, token in enumerate(arabic):
        forms = {reading.form for reading in vocabulary.readings(token, "ar")}
        own = {form for form in forms if ".2" in form}
        if not own or token in word_set("ar", "function_words") or (at and arabic[at - 1] == ARTICLE):
            continue
        found = {listener for listener, person in SECOND_PERSON.items() if any(form.endswith(person) for form in own)}
        # "They ate" is spelt like "eat, all of you", so a form with other readings counts only in a command.
        if "man" in found or own == forms or (commands and any(form.startswith("command") for form in own)):
            yield found
