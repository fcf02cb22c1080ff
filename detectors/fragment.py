"""An utterance that was cut off at either end, or abandoned."""

import re
from collections.abc import Iterator

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.context import encoded
from s2s.dialogue.findings import Finding
from s2s.text.encoder import load_encoder
from s2s.text.knowledge import word_set
from s2s.text.tokens import WordSpan

from .clip_edges import edge_features
from .clues import clues, is_mark, sentence_places, surprisals
from .fragment_words import text_features
from .logistic import TYPED, Features, calibrated, logit, models

EDGES = ("end", "start")
_LIKELY = 0.3
_LAST_WORDS = 4  # stand for the phrase that broke off
_FRESH_START = 4.0  # nats by which an answer must read better alone to replace the sentence
_WHOLE = -2.0  # the log odds of a cut start, below which words are a sentence of their own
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
    # A whole sentence does not go on from words that could have ended one.
    if language == "en" and old and old[-1] not in word_set("en", "function_words") and _is_whole(text.split()):
        return False
    joined = sum(surprisals([*old, *new], language, tables)[len(old) :])
    return len(text.split()) <= 2 or joined < sum(surprisals(new, language, tables)) + _FRESH_START


def _is_whole(words: list[str]) -> bool:
    return len(words) >= _LAST_WORDS and load_encoder().read(words).log_odds("cut start", 0) < _WHOLE


def _word_at(bridge: Bridge, edge: str) -> int:
    places = [at for at, clue in enumerate(bridge.once(clues)) if clue.bare or clue.tokens]
    return places[-1 if edge == "end" else 0]


def _is_heard(bridge: Bridge, at: int) -> bool:
    return bridge.words[at].time is not None and bridge.words[at].confidence < 1


def features(bridge: Bridge, edge: str) -> Features:
    all_clues, tables, at = bridge.once(clues), bridge.translator.tables, _word_at(bridge, edge)
    sentences = [[t for place in places for t in all_clues[place].tokens] for places in sentence_places(all_clues)]
    tokens = [each for each in sentences if each][-1 if edge == "end" else 0]
    score = min(max(_text_log_odds(bridge, tokens, edge), -7), 7) / 2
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
        found["stop"] = logit(bridge.words[at].stop) / 2 * (edge == "end")
    return {name: float(value) for name, value in found.items()}


def _text_log_odds(bridge: Bridge, tokens: list[str], edge: str) -> float:
    if bridge.language == "en":
        return bridge.once(encoded).log_odds(f"cut {edge}", _word_at(bridge, edge))
    found = text_features(tokens, edge, bridge.language, bridge.translator.tables.vocabulary)
    return models(f"fragment-{edge}", bridge.language)["text"].log_odds(found)
