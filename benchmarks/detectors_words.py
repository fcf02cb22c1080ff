"""Idioms and homophones, on held-out text: python benchmarks/detectors_words.py DATA"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from scoring import share

from s2s.detectors import homophone, idiom
from s2s.detectors.homophone_training import Slot, slots_in
from s2s.detectors.idiom_patterns import idioms
from s2s.detectors.idiom_training import magpie_uses
from s2s.detectors.logistic_training import bridge_for
from s2s.dialogue.ranking import policy, ranked
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.encoder import load_encoder
from s2s.translation.corpus import held_out_rows
from s2s.translation.tables import load_tables

Row = tuple[str, str, str]
# The two operating points for the paper's measures. Each was set on text that is not measured here.
FIGURATIVE = 3.0  # log odds
CORRECTED = -1.25  # log odds of a rival
SLOTS = 3000  # that are measured, at random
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
    for at, use in enumerate(use for use in magpie_uses(data) if use.part.startswith("new")):
        if not use.figurative or at % FIGURATIVE_STEP == 0:
            match = use.match()
            flagged, found = False, []
            if match:
                reading = load_encoder().read(use.words)
                flagged = idiom.figurative(match, reading) > FIGURATIVE
                found = ranked([idiom.finding_for(match, reading)], policy()["question_cost"])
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
    slots, random, by_word = slots_in(data, "test"), Random(0), defaultdict(list)
    for slot in slots:
        by_word[slot[2]].append(slot)
    samples = slots[:SLOTS], [slot for found in by_word.values() for slot in found[:MOST_FOR_A_WORD]]
    every, even = (list(zip(*(_outcomes(slot, random) for slot in sample), strict=True)) for sample in samples)
    yield "Homophone: classes", "300", str(len(homophone.classes()))
    yield "Homophone: corrected", "98%", share(every[0])
    yield "Homophone: falsely corrected", "0.6%", share(every[1])
    yield f"Homophone: corrected, at most {MOST_FOR_A_WORD} slots a word", "", share(even[0])
    yield f"Homophone: falsely corrected, at most {MOST_FOR_A_WORD} slots a word", "", share(even[1])
    yield "Homophone, in conversation: wrong word asked about or repaired", "", share(every[2])
    yield "Homophone, in conversation: right word asked about or changed", "", f"{sum(every[3])} of {len(every[3])}"
    yield "Homophone, in conversation: right word changed unasked", "", f"{sum(every[4])} of {len(every[4])}"


def _outcomes(slot: Slot, random: Random) -> tuple[bool, ...]:
    """Each slot is tried as written, and with a random other word of its class in its place."""
    (words, at, word), rivals = slot, homophone.rivals()
    wrong = random.choice(rivals[word])
    fits = homophone.fits_of(words, at, sorted({*rivals[word], *rivals[wrong]}))
    fixing, doubting = homophone.weighed(wrong, fits), homophone.weighed(word, fits)
    return (
        fixing.rivals[0] == word and fixing.log_odds[0] > CORRECTED,
        doubting.log_odds[0] > CORRECTED,
        fixing.log_odds[0] > homophone.LIKELY,
        doubting.log_odds[0] > homophone.LIKELY,
        homophone.is_overwhelming(doubting, load_tables().vocabulary),
    )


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
