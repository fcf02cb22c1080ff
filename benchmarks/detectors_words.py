"""Idioms and homophones, on held-out text: python benchmarks/detectors_words.py DATA"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from scoring import share

from s2s.detectors import homophone, idiom
from s2s.detectors.homophone_model import context_of, load_homophones
from s2s.detectors.homophone_training import texts
from s2s.detectors.idiom_patterns import idioms
from s2s.detectors.idiom_training import magpie_uses, vectors_of
from s2s.detectors.logistic_training import bridge_for
from s2s.dialogue.ranking import policy, ranked
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.corpus import held_out_rows
from s2s.translation.tables import load_tables

Row = tuple[str, str, str]
# The two operating points for the paper's measures. Each was set on text that is not measured here.
FIGURATIVE = 0.97
MARGIN = 1.25  # log odds by which a rival must beat the spelling heard
FIGURATIVE_STEP = 3  # one figurative use in so many is measured, and every literal one
MOST_FOR_A_WORD = 10  # slots, in the figures that weigh rare words like common ones


def rows(data: Path) -> Iterator[Row]:
    yield from idiom_rows(data)
    yield from homophone_rows(data)
    yield from ordinary_rows()


def idiom_rows(data: Path) -> Iterator[Row]:
    """An idiom that is not in our list, or a wording that its pattern misses, is not flagged."""
    flags: dict[tuple[str, bool], list[bool]] = defaultdict(list)
    listed_literal = []
    causes: dict[bool, list[str]] = defaultdict(list)
    for at, use in enumerate(use for use in magpie_uses(data) if use.part != "train"):
        if not use.figurative or at % FIGURATIVE_STEP == 0:
            match = use.match()
            flagged, found = False, []
            if match:
                vectors = vectors_of(use)
                flagged = idiom.figurative(match, use.words, vectors) > FIGURATIVE
                found = ranked([idiom.finding_for(match, use.words, vectors)], policy()["question_cost"])
            causes[use.figurative].append(found[0].cause if found else "")
            flags[use.part, use.figurative].append(flagged)
            listed_literal += [flagged] * bool(match and not use.figurative)
    yield "Idiom: patterns with a paraphrase", "1,500", str(len(idioms()))
    for part in ("new sentence", "new idiom"):
        yield f"Idiom: figurative uses found, {part}", "80%", share(flags[part, True])
        yield f"Idiom: literal uses flagged, {part}", "1.8%", share(flags[part, False])
    yield "Idiom: literal uses flagged, of those that a pattern matches", "", share(listed_literal)
    for name, figurative in (("figurative", True), ("literal", False)):
        for action, cause in (("asked about", "unclear"), ("replaced unasked", "figurative")):
            acted = [each == cause for each in causes[figurative]]
            yield f"Idiom, in conversation: {name} uses {action}", "", share(acted)


def homophone_rows(data: Path) -> Iterator[Row]:
    """Each slot is tried as written, and with a random other word of its class in its place."""
    vocabulary, random = load_tables().vocabulary, Random(0)
    outcomes: dict[str, list[tuple[bool, ...]]] = defaultdict(list)
    for text in texts(data, "test"):
        pieces, places = homophone.slots(text.split())
        for place in (place for place in places if pieces[place] in homophone.rivals()):
            word = pieces[place]
            wrong = random.choice(homophone.rivals()[word])
            words = sorted({*homophone.rivals()[word], *homophone.rivals()[wrong]})
            fits = load_homophones().scores(words, context_of(pieces, place, vocabulary), vocabulary)
            scores = dict(zip(words, fits, strict=True))
            fixing, doubting = homophone.weighed(place, wrong, scores), homophone.weighed(place, word, scores)
            noticed = fixing.log_odds[0] > 0
            spoiled = homophone.is_overwhelming(doubting, vocabulary)
            picks = _picked(wrong, scores) == word, _picked(word, scores) != word
            outcomes[word].append((*picks, noticed, doubting.log_odds[0] > 0, spoiled))
    every = list(zip(*(slot for found in outcomes.values() for slot in found), strict=True))
    even = list(zip(*(slot for found in outcomes.values() for slot in found[:MOST_FOR_A_WORD]), strict=True))
    yield "Homophone: classes", "300", str(len(load_homophones().classes))
    yield "Homophone: corrected", "98%", share(every[0])
    yield "Homophone: falsely corrected", "0.6%", share(every[1])
    yield f"Homophone: corrected, at most {MOST_FOR_A_WORD} slots a word", "", share(even[0])
    yield f"Homophone: falsely corrected, at most {MOST_FOR_A_WORD} slots a word", "", share(even[1])
    yield "Homophone, in conversation: wrong word asked about or repaired", "", share(every[2])
    yield "Homophone, in conversation: right word asked about or changed", "", f"{sum(every[3])} of {len(every[3])}"
    yield "Homophone, in conversation: right word changed unasked", "", f"{sum(every[4])} of {len(every[4])}"


def _picked(heard: str, scores: dict[str, float]) -> str:
    return max([heard, *homophone.rivals()[heard]], key=lambda word: scores[word] + MARGIN * (word == heard))


def ordinary_rows() -> Iterator[Row]:
    asked, repaired = [], []
    for row in held_out_rows("field-dev"):
        bridge = bridge_for(Hypothesis.typed(row.text["en"], "en"))
        found = ranked([*idiom.detect(bridge), *homophone.detect(bridge)], policy()["question_cost"])
        asked.append(any(finding.cause == "unclear" for finding in found))
        repaired.append(any(finding.cause != "unclear" for finding in found))
    yield "Idiom and homophone: ordinary sentences questioned", "1%", share(asked)
    yield "Idiom and homophone: ordinary sentences changed unasked", "", share(repaired)


if __name__ == "__main__":
    for line in rows(Path(sys.argv[1])):
        print(*line, sep="\t")
