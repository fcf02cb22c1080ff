"""The vowels that only the English behind an Arabic translation can tell: who did what, and to whom it is said."""

from collections.abc import Sequence

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.speech import Pronounced
from s2s.languages import side_of
from s2s.synthesis.conventions import conventions
from s2s.synthesis.marks import OPEN, WORD, Letters, bare, letters_of, with_last_vowel, written
from s2s.synthesis.word_vowels import Vowelling, passive, vowellings
from s2s.text.clitics import is_enclitic
from s2s.text.knowledge import knowledge
from s2s.text.tokens import END_MARKS, WordSpan
from s2s.text.vocabulary import Reading
from s2s.translation.result import TargetWord
from s2s.translation.verb_context import SECOND_PERSON, VerbContext, verb_context

_PASSIVE_HELPERS = frozenset(("was", "were", "been", "got"))
# A verb's subject is never also its object.
_NOT_THE_SUBJECT = {"+ني": "1", "+نا": "1", "+ك": "2", "+چ": "2", "+كم": "2"}


def pronounced(word: TargetWord, bridge: Bridge) -> Pronounced:
    """With the vowels that are sure. The voice adds the rest."""
    if side_of(bridge.to) == "en":
        return Pronounced(word.text, word.text)
    return Pronounced(word.text, WORD.sub(lambda found: _vowelled(found[0], word.source, bridge), word.text))


def _vowelled(word: str, source: WordSpan | None, bridge: Bridge) -> str:
    if word != bare(word):
        return word
    vocabulary, rules = bridge.translator.tables.vocabulary, conventions(bridge.to)
    places = [at for at, token in enumerate(bridge.tokens) if source and token.span.overlaps(source)]
    english = [(at, reading) for at in places for reading in vocabulary.readings(bridge.tokens[at].text, "en")]
    tokens = vocabulary.arabic_word(word)

    found = list(vowellings(word, bridge.to))
    meant = [each for each in found if each.reading and any(_is_sense(each.reading, other) for _, other in english)]
    verbs = [(at, reading) for at, reading in english if reading.entry.part_of_speech == "verb"]
    verbs = [(at, verb) for at, verb in verbs if any(_is_sense(each.reading, verb) for each in meant)] or verbs
    forms = {reading.form for _, reading in english}
    found = [each for each in meant if each.reading and each.reading.form in forms and not verbs] or meant or found
    if verbs:
        context = _context(verbs[0][0], bridge)
        found = _fitting(found, context, tokens, in_past=any(verb.form == "past" for _, verb in verbs))
        if meant and rules.personal and context.helpers & _PASSIVE_HELPERS and not any(map(is_enclitic, tokens)):
            found = [passive(each) if _is_done_to(each, verbs) else each for each in found]
    letters = _agreed([each.letters for each in found]) if found[0].reading else letters_of(word)

    if tokens[-1] in rules.addressing:
        letters = with_last_vowel(letters, rules.persons.get(SECOND_PERSON[bridge.listener], letters[-1][1]))
    elif tokens[-1] in rules.personal or (not verbs and _is_personal(found)):
        letters = with_last_vowel(letters, rules.persons.get(_nearest_subject(places, bridge), letters[-1][1]))
    return written(letters)


def _is_sense(arabic: Reading | None, english: Reading) -> bool:
    """An entry such as "pick up" counts for "pick"."""
    return arabic is not None and (arabic.entry.english.split()[0], arabic.entry.part_of_speech) == (
        english.entry.english,
        english.entry.part_of_speech,
    )


def _context(at: int, bridge: Bridge) -> VerbContext:
    texts = [token.text for token in bridge.tokens[: at + 1]]
    start = max((place + 1 for place, text in enumerate(texts) if text in END_MARKS), default=0)
    return verb_context(texts[start:], at - start, bridge.listener)


def _fitting(
    found: Sequence[Vowelling], context: VerbContext, tokens: Sequence[str], *, in_past: bool
) -> list[Vowelling]:
    """The forms of the verb that have its subject, and then those of them that have its tense."""
    objects = {_NOT_THE_SUBJECT.get(token) for token in tokens}
    persons = [person for person in context.persons if person[0] not in objects] or ["3m", "3f"]
    named = [(each, each.reading.form.partition(".")) for each in found if each.reading]
    forms = [(each, tense) for each, (tense, _, person) in named if person in persons]
    if context.command and not in_past:
        tenses = ["command", "jussive"]
    else:
        tenses = ["past"] if in_past or context.helpers & {"did", "have", "has"} else ["present", "subjunctive"]
    told = [each for each, tense in forms if tense != "command"]
    return [each for each, tense in forms if tense in tenses] or told or list(found)


def _is_done_to(vowelling: Vowelling, verbs: Sequence[tuple[int, Reading]]) -> bool:
    """Whether it is a past verb that stands for an English participle."""
    reading = vowelling.reading
    return bool(reading and reading.form.startswith("past") and any(verb.form == "participle" for _, verb in verbs))


def _is_personal(found: Sequence[Vowelling]) -> bool:
    """Whether it can only be a past verb, one of those whose persons are spelt alike."""
    forms = {each.reading.form if each.reading else "" for each in found}
    return "past.1s" in forms and all(form.startswith("past") for form in forms)


def _nearest_subject(places: Sequence[int], bridge: Bridge) -> str:
    subjects = knowledge("en", "words")["subjects"]
    pronouns = [(at, subjects[token.text]) for at, token in enumerate(bridge.tokens) if token.text in subjects]
    middle = sum(places) / len(places) if places else 0
    person: str = min(pronouns, key=lambda pronoun: abs(pronoun[0] - middle), default=(0, ""))[1]
    return SECOND_PERSON[bridge.listener] if person == "2" else person


def _agreed(readings: Sequence[Letters]) -> Letters:
    """The marks that every reading has."""
    return [
        (same[0][0], same[0][1] if len(set(same)) == 1 and OPEN not in same[0][1] else "")
        for same in zip(*readings, strict=True)
    ]
