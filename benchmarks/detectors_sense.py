"""Word senses: the classifier, the questions that it asks, and whether a translation keeps to a chosen sense.

python benchmarks/detectors_sense.py DATA

SemCor's keys are resolved by Debian's wordnet-sense-index.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from scoring import chrf_score, share

from s2s.detectors.sense import AGREED, detect, verdict_on
from s2s.detectors.sense_classifier import classifier
from s2s.detectors.sense_inventory import Sense, inventory, rendered, senses_by_form, token_texts, uses
from s2s.detectors.sense_labels import typed, use_of
from s2s.detectors.wordnet import semcor, synsets
from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.ranking import policy, ranked
from s2s.folders import data_path
from s2s.languages import side_of
from s2s.text.knowledge import table_rows
from s2s.translation.constraints import HasSense
from s2s.translation.corpus import held_out_rows
from s2s.translation.loading import built_in_translator

SEMCOR_SAMPLE = 1000
CONSTRAINED_SAMPLE = 200
DIRECTIONS = {"English to Standard": ("en", "ar"), "English to Iraqi": ("en", "acm"), "Arabic": ("ar", "en")}
_WORDNET_KINDS = {"noun": ("n", "noun"), "verb": ("v", "verb"), "adj": ("a", "adjective"), "adv": ("r", "other")}

Row = tuple[str, str, str]


def rows(data: Path) -> Iterator[Row]:
    for name, (language, to) in DIRECTIONS.items():
        yield from _held_out(name, language, to)
    texts = data_path("en", "senses", "ambiguous.txt").read_text(encoding="utf-8").splitlines()
    asked = [any(finding.cause != AGREED for finding in _findings(typed(text, "en"))) for text in texts]
    yield f"Sense: {len(texts)} truly ambiguous sentences, % asked about", "100", share(asked)
    yield from _ordinary()
    yield from _semcor(data)


def _findings(bridge: Bridge) -> list[Finding]:
    return ranked(detect(bridge), policy()["question_cost"])


def _shows(sense: Sense, bridge: Bridge) -> bool:
    """Judged by the inventory's own renderings, without those that were learned."""
    vocabulary, side = bridge.translator.tables.vocabulary, side_of(bridge.to)
    listed = {
        each: {*each.renderings[bridge.to], *each.renderings[side]} for each in inventory(sense.language)[sense.word]
    }
    tokens = token_texts(bridge.translation.text, side, vocabulary)
    return any(each is sense for each, _ in rendered(listed, tokens, side, vocabulary))


def _held_out(name: str, language: str, to: str) -> Iterator[Row]:
    """One sentence for each sense, so rare senses count as much as common ones."""
    bridges = ((each, typed(each.held_out, language, to)) for senses in inventory(language).values() for each in senses)
    cases = [(sense, use, bridge) for sense, bridge in bridges if (use := use_of(sense, bridge))]
    right = [verdict_on(use, bridge).best is sense for sense, use, bridge in cases]
    free, held = [], []
    for sense, use, bridge in random.Random(0).sample(cases, min(CONSTRAINED_SAMPLE, len(cases))):
        free.append(_shows(sense, bridge))
        bridge.constrain(HasSense(use.span, classifier(language).renderings(sense, to)))
        held.append(_shows(sense, bridge))
    size = f"{len(right)} held-out sentences, {len(inventory(language))} words"
    yield f"Sense, {name}: % right on {size}", "94" if language == "en" else "-", share(right)
    yield (
        f"Sense, {name}: % of translations that keep a chosen sense",
        "95",
        f"{share(held)}; unconstrained {share(free)}",
    )


def _ordinary() -> Iterator[Row]:
    references, drafts, repairs = [], [], []
    for source, to, target in (("en", "ar", "1.5"), ("en", "acm", "1.5"), ("ar", "en", "1"), ("acm", "en", "1")):
        asked = []
        for row in held_out_rows("field-dev"):
            bridge = typed(row.text[source], source, to)
            bridge.address(to, row.listener or "man")
            draft, findings = bridge.translation.text, _findings(bridge)
            asked.append(any(finding.cause != AGREED for finding in findings))
            for finding in (finding for finding in findings if finding.cause == AGREED):
                bridge.constrain(HasSense(finding.span, finding.choices[0].renderings))
            if bridge.constraints:
                references.append(row.text[to])
                drafts.append(draft)
                repairs.append(bridge.translation.text)
        yield f"Sense: % of ordinary sentences asked about, {source} to {to}", f"{target} at most", share(asked)
    if references:
        figure = f"{chrf_score(repairs, references)}; before {chrf_score(drafts, references)}"
        yield f"Sense: chrF++ of the {len(references)} ordinary translations constrained unasked", "no loss", figure


def _semcor(data: Path) -> Iterator[Row]:
    tagged = list(_semcor_uses(data))
    counts = defaultdict(Counter)
    for words, at, sense in tagged:
        counts[words[at].lower()][sense] += 1
    right, usual = [], []
    for words, at, sense in random.Random(0).sample(tagged, min(SEMCOR_SAMPLE, len(tagged))):
        bridge = typed(" ".join(words), "en")
        for use in (use for use in uses(bridge) if bridge.words[use.span.start].text == words[at]):
            right.append(verdict_on(use, bridge).best is sense)
            usual.append(counts[words[at].lower()].most_common(1)[0][0] is sense)
    yield f"Sense: % right on {len(right)} SemCor uses", "report", f"{share(right)}; most frequent sense {share(usual)}"


def _semcor_uses(data: Path) -> Iterator[tuple[list[str], int, Sense]]:
    """A WordNet sense is one of ours if its Arabic lemmas are renderings of that one alone, in its part of speech."""
    arabic = defaultdict(list)
    for row in table_rows(data / "wsd" / "wn30_synset_to_arabic.tsv"):
        arabic[row["synset"]] += row["arabic"].split("|")
    forms = senses_by_form("en")
    for words, keys in semcor(data, held_out=True):
        for place, key in keys.items():
            if (word := words[place]).lower() in forms and words.count(word) == 1:
                part_of_speech, offset = synsets()[key]
                letter, kind = _WORDNET_KINDS[part_of_speech]
                senses = [sense for sense in forms[word.lower()] if {kind, "other"} & set(sense.parts_of_speech)]
                if len(found := _rendered_by(senses, arabic[f"{offset}-{letter}"])) == 1:
                    yield [word.replace("_", " ") for word in words], place, found.pop()


def _rendered_by(senses: list[Sense], lemmas: list[str]) -> set[Sense]:
    vocabulary, listed = built_in_translator().tables.vocabulary, {sense: sense.renderings["ar"] for sense in senses}
    phrases = (token_texts(lemma, "ar", vocabulary) for lemma in lemmas)
    return {sense for tokens in phrases for sense, _ in rendered(listed, tokens, "ar", vocabulary)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    for row in rows(parser.parse_args().data):
        print(f"| {' | '.join(row)} |", flush=True)
