"""Names that the lexicon does not have, including those that were heard as, or are, ordinary words."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.dialogue.findings import Choice, Finding
from s2s.text.tokens import WordSpan
from s2s.text.transliteration import transliterated
from s2s.text.vocabulary import loose
from s2s.translation.names import is_introduced

from .clues import Clue, bare, clues, follows_title, hearing, listed, misfit
from .logistic import TYPED, Features, calibrated, models
from .name_spelling import slot_score, text_features

_LIKELY = 0.3  # from which a word starts a finding
_JOINS = 0.2  # from which it joins the name beside it
_NAMED = 0.6  # the least chance of a word that is given as a name
_HEARD_WELL = 0.4  # the confidence of a lexicon name; it is low even when right, since spellings compete
_SAME_NAME = 80  # percent of letters in common with a remembered name


def detect(bridge: Bridge) -> Iterator[Finding]:
    all_clues, chances = bridge.once(clues), bridge.once(name_chances)
    remembered = list(_remembered(bridge, all_clues, chances))
    for span in _spans(all_clues, chances):
        likely = (at for at in span.indexes if chances[at] >= _LIKELY)
        if all(any(at in known.span.indexes for known in remembered) for at in likely):
            continue
        remembered = [known for known in remembered if not known.span.overlaps(span)]
        at = max(span.indexes, key=chances.__getitem__)
        evidence = {"text log odds": bridge.once(text_scores)[at], "confidence": bridge.words[at].confidence}
        # A recognizer gives a capital to any word that it does not know, even where no name would stand.
        is_odd = bridge.language == "en" and bridge.hypothesis.engine != TYPED and bridge.once(text_scores)[at] < 0
        yield Finding("name", span, chances[at], cause="out of place" * is_odd, evidence=evidence)
    yield from remembered


def name_chances(bridge: Bridge) -> list[float]:
    model = calibrated("name", bridge)
    chances = (
        model.probability(features(bridge, at)) if may_be_asked(bridge, at) else 0.0 for at in range(len(bridge.words))
    )
    return [max(chance, _NAMED * _is_given_as_name(bridge, at)) for at, chance in enumerate(chances)]


def _is_given_as_name(bridge: Bridge, at: int) -> bool:
    """A bare noun after "her name is", which was translated as a word. Most Arabic names are words too."""
    all_clues, language = bridge.once(clues), bridge.language
    clue, before = all_clues[at], [each.bare for each in all_clues[max(at - 2, 0) : at]]
    if listed(language, "naming").isdisjoint([*before[-1:], "_".join(before)]) or all_clues[at - 1].closes:
        return False
    if len(clue.tokens) != 1 or clue.is_function or clue.bare in listed(language, "said_of_names"):
        return False
    readings = bridge.translator.tables.vocabulary.readings(clue.tokens[0], language)
    is_noun = any(each.entry.part_of_speech == "noun" for each in readings)
    return is_noun and not any(word.name for word in bridge.targets_of(WordSpan(at, at + 1)))


def may_be_asked(bridge: Bridge, at: int) -> bool:
    all_clues, language = bridge.once(clues), bridge.language
    clue = all_clues[at]
    if clue.is_number or len(clue.bare) < 2 or not clue.tokens or clue.bare in listed(language, "titles"):
        return False
    if {clue.bare, clue.bare.removesuffix("s")} & listed(language, "never_names"):  # but there is a Mrs. May
        return clue.capital and follows_title(all_clues, at, language)
    if clue.is_listed and (clue.capital or not clue.is_common or language == "ar"):
        return bridge.words[at].confidence < _HEARD_WELL
    return True


def text_scores(bridge: Bridge) -> list[float]:
    """The log odds that each word is a name, by the words alone, without their capitals."""
    places, language = range(len(bridge.words)), bridge.language
    if language == "en":
        return [bridge.once(encoded).log_odds("name", at) for at in places]
    model = models("name", language)["text"]
    return [model.log_odds(text_features(bridge.once(clues), at, language)) for at in places]


def features(bridge: Bridge, at: int) -> Features:
    all_clues, scores, language = bridge.once(clues), bridge.once(text_scores), bridge.language
    clue, score = all_clues[at], min(max(scores[at], -8.0), 5.0) / 3
    before = [token for other in all_clues[max(at - 3, 0) : at] for token in other.tokens]
    introduced = is_introduced(before, len(before), language) and not all_clues[at - 1].closes
    usual = clue.bare in bridge.translator.tables.vocabulary.capitals and clue.is_known
    found = {
        "text": score,
        "text above even": max(score, 0.0),
        "text beside": max([-6.0, *scores[max(at - 1, 0) : at], *scores[at + 1 : at + 2]]) / 6,
        "unknown": not clue.is_known,
        "function": clue.is_function,
        "frequent": clue.is_frequent and clue.is_common,
        "listed": clue.is_listed,
        "usually capital": usual,
        "capital": clue.capital and not usual,
        "capital of common": clue.capital and clue.is_common and not usual,
        "capital after title": clue.capital and follows_title(all_clues, at, language),
        "introduced": introduced and not clue.is_function,
        "kind of place": clue.bare in listed(language, "kinds_of_place"),
        "small among capitals": bridge.words[at].text[:1].islower() and bridge.words[0].text[:1].isupper(),
        "first": clue.opens,
        "first unknown": clue.opens and not clue.is_known,
    }
    if bridge.hypothesis.engine != TYPED:
        others, doubt = bridge.words[at].alternatives, 1 - bridge.words[at].confidence
        # A name that was heard as a word leaves that word out of place.
        slot = misfit(bridge, at) if language == "en" else slot_score(all_clues, at, language)
        found |= hearing(bridge, at) | {
            "spoken": True,
            "spoken text": score,
            "slot": slot,
            "doubt in slot": 3 * doubt * max(slot + 0.5, 0.0) * (not clue.is_function),
            "doubt of listed": doubt * clue.is_listed,
            "spoken unknown": not clue.is_known,
            "capital rival": at > 0 and any(each.text[:1].isupper() for each in others),
        }
    return {name: float(value) for name, value in found.items()}


def _spans(all_clues: Sequence[Clue], chances: Sequence[float]) -> Iterator[WordSpan]:
    """Each whole name: a likely word, with the given names or surnames beside it."""

    def joins(at: int) -> bool:
        clue = all_clues[at]
        return chances[at] >= _JOINS or (clue.is_listed and (clue.capital or not clue.is_common))

    start = 0
    for at, clue in enumerate(all_clues):
        if not joins(at):
            start = at + 1
        elif clue.closes or at + 1 == len(all_clues) or not joins(at + 1):
            if max(chances[start : at + 1]) >= _LIKELY:
                yield WordSpan(start, at + 1)
            start = at + 1


def _remembered(bridge: Bridge, all_clues: Sequence[Clue], chances: Sequence[float]) -> Iterator[Finding]:
    """The names that either speaker has confirmed, whole or in part, longest first."""
    whole = [transliterated(name, bridge.language) for name in reversed(bridge.memory.names)]
    parts = [part for name in whole for part in name.split() if len(part) > 3]
    taken: list[WordSpan] = []
    for name in sorted(dict.fromkeys([*whole, *parts]), key=lambda name: -len(name.split())):
        size = len(name.split())
        for span in (WordSpan(start, start + size) for start in range(len(all_clues) - size + 1)):
            own = all_clues[span.start : span.end]
            likeness = fuzz.ratio(loose(" ".join(clue.bare for clue in own)), loose(bare(name)))
            # Mr. Baker does not make a name of every baker, nor is Salma a misspelling of Salman.
            is_name = any(all_clues[at].capital or chances[at] >= _JOINS for at in span.indexes)
            is_word = all(clue.is_known for clue in own)
            same = (is_name or not is_word) if likeness == 100 else likeness >= _SAME_NAME and not is_word
            if same and not any(map(span.overlaps, taken)):
                taken.append(span)
                choices = _respelling(bridge, span, name) if likeness < 100 else ()
                yield Finding("name", span, 1.0, choices, "remembered", {"confirmed as": name, "likeness": likeness})


def _respelling(bridge: Bridge, span: WordSpan, name: str) -> tuple[Choice, ...]:
    """The confirmed spelling, where the recognizer chose this one. In Arabic the difference may be a joined word."""
    if bridge.hypothesis.engine == TYPED or bridge.memory.names.get(name) != "en":
        return ()
    return (Choice(name, name + possessive(bridge.text_of(span))),)


def possessive(text: str) -> str:
    return "'s" if re.search("['’]s$", text) else ""
