"""The corrections and marks for one target language, ready to be applied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from s2s.learning.analysis import Analysis, analysed, examples_of
from s2s.learning.current import Current
from s2s.learning.glossary import Glossary
from s2s.learning.lessons import Correction, Mark, Stored, Tuning
from s2s.learning.reuse import Sentences
from s2s.learning.term_forms import noun_splits
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.adaptation import Adaptation
from s2s.translation.constraints import Constraint, IsName, IsNumber
from s2s.translation.examples import Examples
from s2s.translation.source import Glossed, Source, prepared
from s2s.translation.tables import Tables

_OWN_WEIGHT = 40  # a correction made on its own counts as this many rows of a large file


class Taught:
    def __init__(self, tables: Tables, to: str) -> None:
        self.tables, self.to = tables, to
        self.sentences, self.examples = Sentences(to), Examples(tables, to)
        self.tuning = Tuning(to, {}, {})
        self._capitals: dict[str, str] = {}

    def learn(self, new: Sequence[Stored]) -> None:
        examples, sizes = [], Counter(each.batch for each in new)
        for _, batch, lesson, stored in new:
            if isinstance(lesson, Tuning) and lesson.key == self.to:
                self.tuning = lesson
            elif isinstance(lesson, Correction) and applies(lesson, self.to):
                analysis: Analysis = stored or analysed([lesson], self.tables)[0]
                self.sentences.add(lesson, analysis)
                if isinstance(lesson, Mark) and not lesson.good:
                    self.examples.dislike(examples_of(analysis, self.to))
                else:
                    weight = max(_OWN_WEIGHT // sizes[batch], 1)
                    examples += [each._replace(weight=weight) for each in examples_of(analysis, self.to)]
                    self._capitals.update((word.lower(), word) for word in analysis["capitals"] if self.to == "en")
        if examples:
            self.examples.add(examples)

    def sources(
        self, hypothesis: Hypothesis, glossary: Glossary | None, constraints: Sequence[Constraint] = ()
    ) -> list[Source]:
        """A term goes before a sense or a name, but not a number or a spelling that the speaker has just given."""
        given = [
            each.span
            for each in constraints
            if isinstance(each, IsNumber) or (isinstance(each, IsName) and each.spelling)
        ]
        words = [word.text for word in hypothesis.words]
        glossed = glossary.glossed(words, given) if glossary else None
        if glossed:
            spans = [token.span for token in glossed.tokens if token.text in glossed.terms]
            constraints = [
                each for each in constraints if not (isinstance(each, IsName) and any(map(each.span.overlaps, spans)))
            ]
        if not self.examples.counts and not self.examples.disliked:
            return prepared(hypothesis, self.to, constraints, self.tables, glossed)
        glossed = self._with_taught_stems(
            glossed or Glossed(self.tables.vocabulary.tokens(words, self.examples.language), {})
        )
        return [
            replace(
                source,
                adaptation=Adaptation(self.examples, source.texts, self.tuning.weights, self.tuning.edits),
                capitals=self._capitals,
            )
            for source in prepared(hypothesis, self.to, constraints, self.tables, glossed, self.examples)
        ]

    def _with_taught_stems(self, glossed: Glossed) -> Glossed:
        """The corpus cannot take the clitics off a word that only the lessons know."""
        if self.to != "en":
            return glossed
        tokens, counts = [], self.examples.counts
        for token in glossed.tokens:
            known = token.value or token.text in counts or token.text in glossed.terms
            splits = () if known or self.tables.vocabulary.knows(token.text, "ar") else noun_splits(token.text)
            split = next((each.tokens for each in splits if each.stem in counts and len(each.stem) > 3), [token.text])
            tokens += [token._replace(text=text) for text in split]
        return Glossed(tokens, glossed.terms)


def applies(lesson: Correction, to: str) -> bool:
    """Arabic is written in one variety and understood in both. A mark judged one direction only."""
    if isinstance(lesson, Mark) and (lesson.side == "ar") != (to == "en"):
        return False
    return to in ("en", lesson.variety)


@cache
def current_lessons(tables: Tables, to: str) -> Current[Taught]:
    return Current(partial(Taught, tables, to), Correction, Mark, Tuning)


@cache
def untaught(tables: Tables, to: str) -> Taught:
    return Taught(tables, to)
