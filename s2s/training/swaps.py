"""Examples with one dictionary word swapped for another in the source, the draft and the target alike.

The corpus has few of the dictionary's words. These teach the editor the rest, and to keep a rare word that the draft
hands it.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from s2s.text.english import english_forms
from s2s.text.knowledge import word_set
from s2s.text.lexicon import Entry, entries
from s2s.text.vocabulary import Vocabulary
from s2s.training.editor_data import Example

_INFLECTED = ("noun", "verb", "adjective")


def swapped(example: Example, vocabulary: Vocabulary, chance: random.Random) -> Example | None:
    into_english = example.to == "en"
    english, arabic = (example.target, example.source) if into_english else (example.source, example.target)
    variety = example.variety
    in_arabic = {
        each.number for token in arabic for each in vocabulary.readings(token, "ar") if each.variety == variety
    }
    shared = [
        reading.entry
        for token in english
        for reading in vocabulary.readings(token, "en")
        if reading.number in in_arabic and _is_plain(reading.entry, variety)
    ]
    if not shared:
        return None
    old = chance.choice(shared)
    new = chance.choice(_alike(variety)[_class_of(old, variety)])
    english_pair = english_forms(old.english, old.part_of_speech), english_forms(new.english, new.part_of_speech)
    arabic_pair = old.lemmas[variety].forms, new.lemmas[variety].forms
    given, wanted = (arabic_pair, english_pair) if into_english else (english_pair, arabic_pair)
    source, draft, target = _with(example.source, *given), _with(example.draft, *wanted), _with(example.target, *wanted)
    # A draft that chose another word would be a poor guide to this one.
    if not source or not draft or not target or draft == example.draft:
        return None
    return example._replace(source=source, draft=draft, target=target, kind="swapped")


def _with(tokens: Sequence[str], old: dict[str, str], new: dict[str, str]) -> list[str] | None:
    """None where a token could be two forms that the new word spells differently, or one that it lacks."""
    result = []
    for token in tokens:
        spellings = {new.get(name, "") for name, form in old.items() if form == token} or {token}
        if len(spellings) > 1 or "" in spellings:
            return None
        result += spellings.pop().split()
    return result


def _is_plain(entry: Entry, variety: str) -> bool:
    lemma = entry.lemmas[variety]
    is_content = entry.part_of_speech in _INFLECTED and entry.english not in word_set("en", "function_words")
    return is_content and entry.english.isalpha() and len(lemma.words) == 1 and not lemma.definite


def _class_of(entry: Entry, variety: str) -> tuple[str, bool]:
    return entry.part_of_speech, entry.part_of_speech == "noun" and entry.lemmas[variety].feminine


@cache
def _alike(variety: str) -> dict[tuple[str, bool], list[Entry]]:
    classes = defaultdict(list)
    for entry in entries():
        if _is_plain(entry, variety):
            classes[_class_of(entry, variety)].append(entry)
    return classes
