"""The translator with the users' lessons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from s2s.languages import side_of
from s2s.learning.glossary import current_glossary
from s2s.learning.keys import text_key
from s2s.learning.reuse import span_of
from s2s.learning.taught import Taught, current_lessons, untaught
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.knowledge import word_set
from s2s.text.tokens import Token, WordSpan
from s2s.text.writing import written
from s2s.translation.constraints import Constraint, IsName, IsNumber
from s2s.translation.demands import Demands
from s2s.translation.result import TargetWord, Translation
from s2s.translation.source import Source
from s2s.translation.substitution import with_terms_put_in
from s2s.translation.translator import Translator, check_direction, joined

_SPARE = 3  # more translations to choose from, when some have been marked bad


class LearningTranslator(Translator):
    def best(
        self, count: int, hypothesis: Hypothesis, to: str, constraints: Sequence[Constraint] = (), listener: str = "man"
    ) -> list[Translation]:
        check_direction(hypothesis.language, to)
        taught, glossary = current_lessons(self.tables, to)(), current_glossary(self.tables.vocabulary, to)()
        if not (taught or glossary):
            return super().best(count, hypothesis, to, constraints, listener)
        taught = taught or untaught(self.tables, to)
        sources = taught.sources(hypothesis, glossary, constraints)
        rejected = taught.sentences.rejected(hypothesis.text)
        wanted = count + (len(rejected) + _SPARE if rejected else 0)
        found = joined(self._choices(taught, sources, wanted, hypothesis, constraints, listener), to, wanted)
        if rejected:
            found.sort(key=lambda each: (len(each.faults), text_key(each.text, side_of(to)) in rejected))
        settled = tuple(span for source in sources for span in _settled(source))
        return [replace(each, taught=each.taught + settled) for each in found[:count]]

    def _choices(
        self,
        taught: Taught,
        sources: Sequence[Source],
        count: int,
        hypothesis: Hypothesis,
        constraints: Sequence[Constraint],
        listener: str,
    ) -> Iterator[list[Translation]]:
        """For each corrected sentence its translation, and for each other sentence the engines' best."""
        to, words = taught.to, [word.text for word in hypothesis.words]
        reused = {}
        for run, text in taught.sentences.found(words, sources, listener).items():
            own = sources[run.start : run.stop]
            text = with_terms_put_in(text, words, own, to, self.tables)
            if text and self._keeps_to(text, own, to, constraints):
                reused[run] = self._reused(text, own, to, is_last=run.stop == len(sources))
        covered = {at for run in reused for at in run}
        others = [source for at, source in enumerate(sources) if at not in covered]
        decoded = self.decoded(others, count, hypothesis, to, constraints, listener)
        starts = {run.start: translation for run, translation in reused.items()}
        for at in range(len(sources)):
            if at in starts or at not in covered:
                yield [starts[at]] if at in starts else next(decoded)

    def _keeps_to(self, text: str, run: Sequence[Source], to: str, constraints: Sequence[Constraint]) -> bool:
        """What is said of this utterance goes before what was taught of an earlier one."""
        if not constraints:
            return True
        vocabulary, side = self.tables.vocabulary, side_of(to)
        tokens = [token.value or token.text for token in vocabulary.tokens(text.split(), side, respell=False)]
        carried = (
            each for each in constraints if isinstance(each, IsName | IsNumber) and each.span.overlaps(span_of(run))
        )
        has_values = all(
            each.digits in tokens
            if isinstance(each, IsNumber)
            else text_key(each.spelling or "", side) in text_key(text, side)
            for each in carried
        )
        return has_values and all(Demands.on(source, to, constraints, vocabulary).are_met(tokens) for source in run)

    def _reused(self, text: str, run: Sequence[Source], to: str, *, is_last: bool) -> Translation:
        span, words = span_of(run), text.split()
        if not is_last and text[-1].isalnum():
            # Without its end mark it would run into the next sentence.
            words[-1] = written([Token("", span, words[-1])], run[-1].mark, side_of(to), self.tables.vocabulary)[0][0]
        return Translation(
            to, tuple(TargetWord(word, span, 1.0) for word in words), derivation=((span, text),), taught=(span,)
        )


def _settled(source: Source) -> Iterator[WordSpan]:
    """More words that need no question: the "a" of an idiom that is a term, and a name that the lessons have."""
    tokens, texts, adaptation = source.tokens, source.texts, source.adaptation
    for at, text in enumerate(texts):
        start, end = at, at + 1
        if text in source.terms and " " in text and at and texts[at - 1] in word_set(source.language, "function_words"):
            start -= 1
        elif adaptation and adaptation.examples.is_new(text):
            while start and adaptation.examples.has(texts[start - 1 : end]):
                start -= 1
            while end < len(texts) and adaptation.examples.has(texts[start : end + 1]):
                end += 1
        else:
            continue
        yield WordSpan(tokens[start].span.start, tokens[end - 1].span.end)
