"""The encoder's lessons in word senses: uses of a word, each with the gloss that fits it and those that do not."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from s2s.translation.corpus import Row

from .clues import bare
from .encoder_exercises import SenseUse
from .sense_inventory import Sense, inventory
from .sense_labels import CALIBRATING, Labelled, corpus_uses, example_uses, key_phrase_uses, neutral_uses
from .wordnet import definitions, semcor, sense_keys, synsets

Tagged = tuple[str, list[SenseUse]]
_LONGEST = 32  # words
_LONGEST_GLOSS = 14
_MOST_ROWS = 60  # of the corpus, for one sense


class SenseLessons:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._numbers: dict[str, int] = {}
        self._rows: dict[Sense, list[Tagged]] = defaultdict(list)
        for each in corpus_uses(rows, "en"):
            if each.fold != CALIBRATING and len(self._rows[each.senses[0]]) < _MOST_ROWS:
                self._rows[each.senses[0]].append(self._tagged(each, each.senses[0]))

    def glosses(self) -> list[str]:
        """Of all the lessons given so far."""
        return list(self._numbers)

    def corpus(self) -> list[Tagged]:
        return [row for rows in self._rows.values() for row in rows]

    def inventory(self) -> list[list[Tagged]]:
        """A neutral sentence is a use of each sense, which teaches it to be unsure."""
        found = {sense: self._rows[sense][:12] for senses in inventory("en").values() for sense in senses}
        for uses, weight in ((example_uses("en"), 3), (key_phrase_uses("en"), 1), (neutral_uses("en"), 1)):
            for each in (each for each in uses if each.fold != CALIBRATING):
                for sense in each.senses:
                    found[sense] += [self._tagged(each, sense)] * weight
        return [uses for uses in found.values() if uses]

    def semcor(self, data: Path) -> Iterator[Tagged]:
        for words, keys in semcor(data, held_out=False):
            for start in range(0, len(words), _LONGEST):
                part = [word.replace("_", "-") for word in words[start : start + _LONGEST]]
                uses = [self._use(at - start, key) for at, key in keys.items() if 0 <= at - start < len(part)]
                if len(part) > 3 and (uses := [use for use in uses if use[2]]):
                    yield " ".join(part), uses

    def wordnet(self, counts: Mapping[str, int]) -> Iterator[Tagged]:
        """The examples of the words that conversation uses."""
        for lemma, keys in sense_keys().items():
            for key in keys if len(keys) > 1 and counts.get(lemma, 0) > 5 else ():
                for text in definitions()[synsets()[key]][1]:
                    places = [at for at, word in enumerate(text.split()) if bare(word).startswith(lemma.rstrip("ey"))]
                    if len(places) == 1 and len(text.split()) <= _LONGEST and (use := self._use(places[0], key))[2]:
                        yield text, [use]

    def _number(self, gloss: str) -> int:
        return self._numbers.setdefault(gloss, len(self._numbers))

    def _tagged(self, labelled: Labelled, sense: Sense) -> Tagged:
        others = [self._number(other.description) for other in labelled.use.senses if other is not sense]
        return labelled.bridge.hypothesis.text, [(labelled.use.span.start, self._number(sense.description), others)]

    def _use(self, at: int, key: str) -> SenseUse:
        lemma = key.partition("%")[0]
        if not lemma.isalpha() or lemma == "be" or len(sense_keys()[lemma]) == 1:
            return at, 0, []

        def number(key: str) -> int:
            return self._number(" ".join([f"{lemma}:", *definitions()[synsets()[key]][0].split()[:_LONGEST_GLOSS]]))

        return at, number(key), sorted(set(map(number, sense_keys()[lemma])) - {number(key)})
