"""Constraints on target words, in the tokens of one sentence."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from typing import NamedTuple

from s2s.languages import side_of
from s2s.text.clitics import ARTICLE
from s2s.text.tokens import END_MARKS
from s2s.text.vocabulary import Vocabulary
from s2s.translation.constraints import Constraint, HasSense, MustContain, MustNotContain
from s2s.translation.source import Source

Phrase = tuple[str, ...]


class Sense(NamedTuple):
    start: int
    end: int
    """Its source tokens."""
    renderings: tuple[Phrase, ...]


def contains(tokens: Sequence[str], phrase: Sequence[str]) -> bool:
    return any(tuple(tokens[at : at + len(phrase)]) == tuple(phrase) for at in range(len(tokens) - len(phrase) + 1))


@dataclass(frozen=True)
class Demands:
    vocabulary: Vocabulary
    language: str
    """Of the target: `en` or `ar`."""
    required: tuple[Phrase, ...] = ()
    forbidden: tuple[Phrase, ...] = ()
    senses: tuple[Sense, ...] = ()
    ordered: int = 0
    """How many of `required`, from the first, must keep their order."""
    soft: frozenset[Phrase] = frozenset()
    """Those of `required` that may be left out."""

    @classmethod
    def on(cls, source: Source, to: str, constraints: Sequence[Constraint], vocabulary: Vocabulary) -> "Demands":
        def phrase(text: str) -> Phrase:
            tokens = vocabulary.tokens(text.split(), side_of(to), respell=False)
            return tuple(token.value or token.text for token in tokens if token.text not in END_MARKS)

        senses = []
        for sense in (constraint for constraint in constraints if isinstance(constraint, HasSense)):
            inside = [
                at for at, token in enumerate(source.tokens) if token.span.overlaps(sense.span) and token.text != ","
            ]
            stems = [at for at in inside if "+" not in source.tokens[at].text] or inside
            if stems and source.terms.keys().isdisjoint(source.texts[stems[0] : stems[-1] + 1]):
                senses.append(Sense(stems[0], stems[-1] + 1, tuple(filter(None, map(phrase, sense.renderings)))))
        forbidden = {phrase(each.text): None for each in constraints if isinstance(each, MustNotContain)}
        carried = {"", *(token.value for token in source.tokens)}
        given = [(phrase(each.text), each) for each in constraints if isinstance(each, MustContain)]
        given = [(words, each) for words, each in given if " ".join(words) not in carried]
        ordered = [words for words, each in given if each.in_order]
        required = (*ordered, *dict.fromkeys(words for words, _ in given if words not in ordered))
        soft = frozenset(required) - {words for words, each in given if not each.soft}
        return cls(vocabulary, side_of(to), required, tuple(filter(None, forbidden)), tuple(senses), len(ordered), soft)

    def renders(self, tokens: Sequence[str], sense: Sense) -> bool:
        """Whether they hold one of its renderings, in any inflection."""

        def lemmas(words: Sequence[str]) -> list[set[str]]:
            return [{word} | self.vocabulary.lemmas(word, self.language) for word in words if word != ARTICLE]

        have = lemmas(tokens)
        return any(
            all(word & other for word, other in zip(wanted, have[at:], strict=False))
            for wanted in map(lemmas, sense.renderings)
            for at in range(len(have) - len(wanted) + 1)
        )

    def allow(self, tokens: Sequence[str]) -> bool:
        return not any(contains(tokens, phrase) for phrase in self.forbidden)

    def lacked(self, tokens: Sequence[str]) -> set[Phrase]:
        """The required phrases that are missing or out of order."""
        missing, place = {phrase for phrase in self.required if not contains(tokens, phrase)}, 0
        for phrase in self.required[: self.ordered]:
            ends = (
                at + len(phrase) for at in range(place, len(tokens)) if tuple(tokens[at : at + len(phrase)]) == phrase
            )
            end = next(ends, None)
            missing |= set() if end else {phrase}
            place = end or place
        return missing

    def are_met(self, tokens: Sequence[str], excused: AbstractSet[Phrase] = frozenset()) -> bool:
        has_words = self.lacked(tokens) <= excused
        return has_words and self.allow(tokens) and all(self.renders(tokens, sense) for sense in self.senses)
