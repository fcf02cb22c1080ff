"""An utterance that was cut off at either end, or abandoned."""

import re
from collections.abc import Iterator

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.text.knowledge import word_set
from s2s.text.tokens import WordSpan
from s2s.text.vocabulary import Vocabulary

from .clip_edges import edge_features
from .clues import clues, is_mark, listed, sentence_places, surprisals
from .logistic import TYPED, Features, calibrated, models

EDGES = ("end", "start")
_LIKELY = 0.3
_LAST_WORDS = 4  # stand for the phrase that broke off
_FRESH_START = 4.0  # nats by which an answer must read better alone to replace the sentence
_TRAILS_OFF = re.compile(r"(\.\.|[…–—-])$")


def detect(bridge: Bridge) -> Iterator[Finding]:
    if not any(clue.tokens for clue in bridge.once(clues)):
        return
    for edge in EDGES:
        at = _word_at(bridge, edge)
        task, found = f"fragment-{edge}", features(bridge, edge)
        # The rest of a sentence, once given, is judged as text: the clip still ends where it was cut.
        model = calibrated(task, bridge) if _is_heard(bridge, at) else models(task, bridge.language)[TYPED]
        if (chance := model.probability(found)) >= _LIKELY:
            evidence: Features = {name: found[name] for name in ("text", "sound") if name in found}
            span = WordSpan(min(max(at + 1 - _LAST_WORDS, 1), at), at + 1) if edge == "end" else WordSpan(at, at + 1)
            yield Finding("fragment", span, chance, cause=edge, evidence=evidence)


def continues(bridge: Bridge, text: str) -> bool:
    """Whether these words read better as the rest of the utterance than as a sentence in its place."""
    tables, language = bridge.translator.tables, bridge.language
    old = [token for clue in bridge.once(clues) for token in clue.tokens]
    new = [token.text for token in tables.vocabulary.tokens(text.split(), language) if not is_mark(token)]
    joined = sum(surprisals([*old, *new], language, tables)[len(old) :])
    return len(text.split()) <= 2 or joined < sum(surprisals(new, language, tables)) + _FRESH_START


def _word_at(bridge: Bridge, edge: str) -> int:
    places = [at for at, clue in enumerate(bridge.once(clues)) if clue.bare or clue.tokens]
    return places[-1 if edge == "end" else 0]


def _is_heard(bridge: Bridge, at: int) -> bool:
    return bridge.words[at].time is not None and bridge.words[at].confidence < 1


def features(bridge: Bridge, edge: str) -> Features:
    all_clues, tables, at = bridge.once(clues), bridge.translator.tables, _word_at(bridge, edge)
    sentences = [[t for place in places for t in all_clues[place].tokens] for places in sentence_places(all_clues)]
    tokens = [each for each in sentences if each][-1 if edge == "end" else 0]
    model = models(f"fragment-{edge}", bridge.language)["text"]
    score = min(max(model.log_odds(text_features(tokens, edge, bridge.language, tables.vocabulary)), -7), 7) / 2
    costs, first, last = surprisals(tokens, bridge.language, tables), bridge.words[0].text, bridge.words[-1].text
    trails_off = bool(_TRAILS_OFF.search(last)) and not any(done.how == "completed" for done in bridge.resolutions)
    found = {
        "text": score,
        "text above even": max(score, 0.0),
        "surprisal": min(costs[-1] if edge == "end" else sum(costs[:2]) / 2, 12) / 3,
        "unknown": not all_clues[at].is_known,
        "short": len(bridge.words) <= 2,
        "end mark": last[-1] in ".?!؟" and not trails_off,
        "trails off": trails_off,
        "capital": first[0].isupper(),
    }
    if _is_heard(bridge, at) and bridge.hypothesis.audio:
        sound = models("fragment", "sound")[edge].log_odds(edge_features(bridge.hypothesis.audio, edge))
        # A clean edge proves little, since a speaker who gives up stops as neatly as one who has finished.
        found |= {"sound": min(max(sound, -0.8), 7) / 2, "doubt": 2 * (1 - bridge.words[at].confidence)}
    return {name: float(value) for name, value in found.items()}


def text_features(tokens: list[str], edge: str, language: str, vocabulary: Vocabulary) -> Features:
    """The words and their classes, from the edge inwards, and with those at the far edge: "where ... from"."""
    inwards = tokens[::-1] if edge == "end" else tokens
    words = [*inwards[:4], "<>", "<>", "<>"]
    classes = [_word_class(word, language, vocabulary) for word in words[:4]]
    far = inwards[-1] if edge == "end" else ""
    asks = next((word for word in inwards[1:] if word in listed(language, "question_words")), "")
    names = [
        *(f"w{' '.join(words[:size])}" for size in (1, 2, 3)),
        *(f"c{' '.join(classes[:size])}" for size in (1, 2, 3, 4)),
        f"wc{words[0]} {classes[1]}",
        f"cw{classes[0]} {words[1]}",
        f"wcc{words[0]} {classes[1]} {classes[2]}",
        f"2{words[1]}",
        f"far{far} {classes[0]}",
        f"asks{asks} {classes[0]}",
        f"length{min(len(tokens), 8)}",
        f"length{min(len(tokens), 4)} {classes[0]}",
    ]
    return dict.fromkeys(names, 1.0)


def _word_class(token: str, language: str, vocabulary: Vocabulary) -> str:
    if token in word_set(language, "function_words") or not token.isalpha():
        return token
    readings = vocabulary.readings(token, language)
    kinds = {each.entry.part_of_speech[0] + each.form.split(".")[0][:3] for each in readings}
    return "/".join(sorted(kinds)) or "?"
