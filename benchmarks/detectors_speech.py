"""The name, word, fragment and meaning detectors on held-out voices, speakers, names and sentences.

python benchmarks/detectors_speech.py DATA
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from scoring import share

from s2s.detectors import fragment, meaning, name, word
from s2s.detectors.clues import clues
from s2s.detectors.fragment_training import cut_short
from s2s.detectors.labels import heard_names, misheard
from s2s.detectors.logistic import calibrated
from s2s.detectors.logistic_training import bridge_for
from s2s.detectors.meaning_training import has_misheard_fact
from s2s.detectors.name_training import said_with_names, typed_name
from s2s.detectors.recordings import Take, recordings
from s2s.detectors.sentences import Line, field_sentences
from s2s.detectors.word_training import is_right_fix
from s2s.dialogue.bridge import Bridge, Memory
from s2s.dialogue.findings import Finding
from s2s.dialogue.ranking import policy, ranked
from s2s.evaluation.renderings import keeps
from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import table_rows
from s2s.text.writing import written
from s2s.translation.corpus import held_out_rows
from s2s.translation.loading import built_in_translator
from s2s.translation.reranking import Contest
from s2s.translation.translator import Translator

Row = tuple[str, str, str]
Heard = Sequence[tuple[Take, Bridge]]
LANGUAGES = {"en": "English", "ar": "Arabic"}


def rows(data: Path) -> Iterator[Row]:
    for language, title in LANGUAGES.items():
        heard = [
            (take, bridge_for(hypothesis))
            for take, hypothesis in recordings(data)
            if take.held_out and take.language == language and hypothesis.words
        ]
        whole = [(take, bridge) for take, bridge in heard if take.is_whole]
        parts = (
            name_rows(data, language, whole),
            word_rows(whole),
            target_word_rows(data, language),
            fragment_rows(language, heard),
            meaning_rows(language, whole),
            question_rows(language, whole),
        )
        yield from ((f"{title}: {measure}", target, figure) for part in parts for measure, target, figure in part)
    yield from meeting_rows(data)


@cache
def findings(bridge: Bridge) -> list[Finding]:
    """Those worth acting on."""
    found = (finding for module in (name, word, meaning, fragment) for finding in module.detect(bridge))
    return ranked(found, policy()["question_cost"])


def has(bridge: Bridge, *types: str) -> bool:
    """Whether it would be questioned, about one of these types or about anything."""
    return any(each.cause != "repair" and (not types or each.type in types) for each in findings(bridge))


def typed(text: str, language: str) -> Bridge:
    return bridge_for(Hypothesis.typed(text, language))


def counted(flags: Sequence[bool]) -> str:
    return f"{share(flags)}, n={len(flags)}" if flags else "no cases"


def at_false_alarms(positives: Sequence[float], negatives: Sequence[float], percent: float) -> str:
    threshold = np.percentile(negatives, 100 - percent)
    return counted([score > threshold for score in positives])


def name_rows(data: Path, language: str, whole: Heard) -> Iterator[Row]:
    random = Random(2)
    lines = [
        *(typed_name(data, language, True, random) for _ in range(300)),
        *map(Line, field_sentences(language, True)),
    ]
    sets = {
        "spoken": [(said_with_names(take), bridge) for take, bridge in whole],
        "typed": [(line, typed(line.text, language)) for line in lines],
    }
    if language == "en":
        sets["typed in lower case"] = [(line, typed(line.text.lower(), language)) for line in lines]
    for kind, cases in sets.items():
        recalled, asked, right = [], [], []
        for line, bridge in cases:
            truth, found = heard_names(line, bridge), [each.span for each in findings(bridge) if each.type == "name"]
            recalled += [any(map(span.overlaps, found)) for span in truth]
            asked += [any(span.overlaps(each.span) for each in findings(bridge)) for span in truth]
            right += [any(map(span.overlaps, truth)) for span in found]
        yield f"name recall, {kind}", "85", counted(recalled)
        yield f"name precision, {kind}", "80", counted(right)
        yield f"names with a finding of any type, {kind}", "90", counted(asked)


def word_rows(whole: Heard) -> Iterator[Row]:
    scores: dict[bool, list[float]] = {True: [], False: []}
    flagged, repairs = [], []
    for take, bridge in whole:
        wrong = misheard(take.said, bridge)
        for at, (clue, chance) in enumerate(zip(bridge.once(clues), bridge.once(word.misheard_chances), strict=True)):
            scores[at in wrong] += [] if clue.is_function else [chance]
        flagged += [bool(findings(bridge))] if any(not bridge.once(clues)[at].is_function for at in wrong) else []
        fixes = (each for each in findings(bridge) if each.cause == "repair")
        repairs += [is_right_fix(take.said.text, bridge, each.span.start, each.choices[0].gloss) for each in fixes]
    yield "misheard content words at 5% false alarms", "80", at_false_alarms(scores[True], scores[False], 5)
    yield "utterances with a misheard content word that get a finding", "90", counted(flagged)
    yield "unasked repairs that are right", "", counted(repairs)


def target_word_rows(data: Path, language: str) -> Iterator[Row]:
    """A word is right if the reference has its root, and taken for right if its confidence is above a half."""
    to, vocabulary = "ar" if language == "en" else "en", built_in_translator().tables.vocabulary

    def root(text: str) -> str:
        return vocabulary.root(max((each.text for each in vocabulary.tokens([text], to)), key=len, default=""), to)

    sets = {
        "Tatoeba's test set": table_rows(data / "parallel" / "tatoeba-test.tsv"),
        "field-dev, which it was fitted on": [row.text for row in held_out_rows("field-dev")],
    }
    for title, pairs in sets.items():
        words = [
            (each.confidence > 0.5, root(each.text) in set(map(root, pair[to].split())))
            for pair in pairs
            for each in typed(pair[language], language).translation.words
        ]
        figure = (
            f"{counted([taken == right for taken, right in words])}; {share([right for _, right in words])} are right"
        )
        yield f"target words told right from wrong, {title}", "82", figure


def fragment_score(bridge: Bridge) -> float:
    edges = ((calibrated(f"fragment-{edge}", bridge), fragment.features(bridge, edge)) for edge in fragment.EDGES)
    return max(model.probability(features) for model, features in edges)


def fragment_rows(language: str, heard: Heard) -> Iterator[Row]:
    cut = [bridge for take, bridge in heard if take.kind.startswith("cut")]
    whole = [fragment_score(bridge) for take, bridge in heard if take.is_whole]
    yield "cut audio at 5% false alarms", "85", at_false_alarms(list(map(fragment_score, cut)), whole, 5)
    yield "cut audio asked about as a fragment", "", counted([has(bridge, "fragment") for bridge in cut])
    abandoned = [has(bridge, "fragment") for take, bridge in heard if take.kind == "abandoned"]
    yield "speech abandoned at a random word, asked about", "", counted(abandoned)
    random, texts = Random(2), field_sentences(language, True)
    short = [" ".join(cut_short(text.split(), "end", random)) for text in texts if len(text.split()) > 3]
    yield "text cut at a random word, asked about", "", counted([has(typed(t, language), "fragment") for t in short])
    plain = [has(typed(text.lower().rstrip(".?!؟"), language), "fragment") for text in texts]
    yield "whole text without punctuation taken for a fragment", "at most 1", counted(plain)


def meeting_rows(data: Path) -> Iterator[Row]:
    turns = Random(0).sample(list(table_rows(data / "conversation" / "mrda_complete_vs_incomplete.tsv")), 2000)
    scores: dict[bool, list[float]] = {True: [], False: []}
    for turn in turns:
        bridge = typed(turn["text"], "en")
        if any(clue.tokens for clue in bridge.once(clues)):
            scores[turn["label"] != "complete"].append(fragment_score(bridge))
    yield "English: unfinished meeting turns (MRDA text) at 5% false alarms", "", at_false_alarms(*scores.values(), 5)


class Faulty(Translator):
    """The real translator, with a fault planted in the candidate that it chose."""

    def __init__(self, plant: Callable[[Contest], Contest | None]) -> None:
        real = built_in_translator()
        super().__init__(real.tables, real.weights, real.editor)
        self.plant, self.planted = plant, False

    def contest(self, *arguments) -> Contest:
        contest = built_in_translator().contest(*arguments)
        best = contest.candidates[self.ranked(contest, 1)[0][0]]
        contest = replace(contest, candidates=[best], opinions=())
        faulty = None if self.planted else self.plant(contest)
        self.planted |= faulty is not None
        return faulty or contest


def edited(contest: Contest, start: int, end: int, new: Sequence[str] = ()) -> Contest:
    best = contest.candidates[0]
    tokens = (*best.tokens[:start], *new, *best.tokens[end:])
    links = (*best.links[:start], *[-1] * len(new), *best.links[end:])
    return replace(contest, candidates=[replace(best, tokens=tokens, links=links)])


def text_of(contest: Contest) -> str:
    words = written(contest.valued(contest.candidates[0]), ".", side_of(contest.to), contest.tables.vocabulary)
    return " ".join(text for text, _ in words)


def plants(language: str) -> Iterator[tuple[str, str, Callable[[Contest], Contest | None]]]:
    """Facts are located by the test set's own patterns, and not by the lists that the detector reads."""
    target = "ar" if language == "en" else "en"
    stand_ins = {
        "en": {"number": "nine", "unit": "liters", "negation": "not", "side": "other"},
        "ar": {"number": "تسعة", "unit": "لتر", "negation": "لا", "side": "آخر"},
    }[target]

    def spoil(pattern: str, new: Sequence[str], contest: Contest) -> Contest | None:
        tries = (edited(contest, at, at + 1, new) for at in reversed(range(len(contest.candidates[0].tokens))))
        spoilt = (each for each in tries if each.candidates[0].tokens and not keeps(text_of(each), pattern))
        return next(spoilt, None) if keeps(text_of(contest), pattern) else None

    def lose_clause(contest: Contest) -> Contest | None:
        tokens = contest.candidates[0].tokens
        commas = [at for at, token in enumerate(tokens) if token == "," and 2 < at < len(tokens) - 3]
        return edited(contest, commas[-1], len(tokens)) if commas else None

    def negate(contest: Contest) -> Contest:
        at = 2 if target == "en" else 0
        return edited(contest, at, at, [stand_ins["negation"]])

    for row in held_out_rows("meaning-dev"):
        text, kind, pattern = row.text[language], row.text["kind"], row.text[f"keep_{target}"]
        lost = "a content word lost" if kind == "clause" else "a fact lost"
        yield lost, text, lambda contest, pattern=pattern: spoil(pattern, (), contest)
        if kind in stand_ins and kind != "negation":
            yield "a fact changed", text, lambda contest, p=pattern, k=kind: spoil(p, [stand_ins[k]], contest)
    for at, row in enumerate(held_out_rows("field-dev")):
        yield "a clause lost", row.text[language], lose_clause
        if at % 10 == 0:
            yield "a negation added", row.text[language], negate


def meaning_rows(language: str, whole: Heard) -> Iterator[Row]:
    caught: dict[str, list[Bridge]] = {}
    for kind, text, plant in plants(language):
        translator = Faulty(plant)
        bridge = Bridge(
            Hypothesis.typed(text, language), "ar" if language == "en" else "en", "man", translator, Memory()
        )
        if bridge.translation and translator.planted:
            caught.setdefault(kind, []).append(bridge)
    planted = [bridge for bridges in caught.values() for bridge in bridges]
    yield "planted faults with a meaning finding", "95", counted([has(bridge, "meaning") for bridge in planted])
    yield "planted faults with a question of any type", "95", counted([has(bridge) for bridge in planted])
    for kind, bridges in caught.items():
        yield f"planted faults with a meaning finding: {kind}", "", counted([has(each, "meaning") for each in bridges])
    sound = [
        typed(row.text[language], language) for each in ("field-dev", "meaning-dev") for row in held_out_rows(each)
    ]
    yield "meaning findings with no fault planted", "at most 2", counted([has(bridge, "meaning") for bridge in sound])
    wrong = [bridge for take, bridge in whole if has_misheard_fact(take, bridge)]
    yield "misheard facts that get a question", "", counted([has(bridge) for bridge in wrong])


def question_rows(language: str, whole: Heard) -> Iterator[Row]:
    texts = field_sentences(language, True)
    yield "ordinary typed sentences questioned", "under 1", counted([has(typed(text, language)) for text in texts])
    ordinary = [(take, bridge) for take, bridge in whole if take.kind == "whole" and not take.is_real]
    clear = [has(bridge) for take, bridge in ordinary if not take.noisy]
    yield "ordinary clear synthetic speech questioned", "at most 4", counted(clear)
    right = [(take, bridge) for take, bridge in whole if take.kind == "whole" and not misheard(take.said, bridge)]
    for kind, is_real in (("synthetic", False), ("real", True)):
        flags = [has(bridge) for take, bridge in right if take.is_real == is_real]
        yield f"rightly heard {kind} speech questioned", "at most 4", counted(flags)


if __name__ == "__main__":
    for row in rows(Path(sys.argv[1])):
        print(*row, sep="\t")
