"""When OPUS-MT translates a sentence in the place of the built-in engines."""

from collections.abc import Sequence
from dataclasses import replace

from s2s.languages import side_of
from s2s.recognition.hypothesis import Hypothesis
from s2s.text.tokens import END_MARKS
from s2s.translation.constraints import Constraint
from s2s.translation.decoder import Candidate
from s2s.translation.demands import Demands
from s2s.translation.keeping import admitted
from s2s.translation.opus import Opus
from s2s.translation.reranking import Contest
from s2s.translation.source import with_placeholders
from s2s.translation.substitution import with_terms_put_in


def by_opus(
    opus: Opus, contest: Contest, hypothesis: Hypothesis, listener: str, constraints: Sequence[Constraint]
) -> Contest | None:
    """Its best translation that keeps every fact, constraint and lesson, where it is the better engine."""
    source, to, tables = contest.source, contest.to, contest.tables
    # It cannot be told who is listening, so it only goes first where the usual "you" will do.
    if not (source.unknown or source.guessed or (hypothesis.language in opus.wins and listener == "man")):
        return None
    words = [word.text for word in hypothesis.words]
    demands = Demands.on(source, to, constraints, tables.vocabulary)
    # An unknown word is its to translate, unless it is written like a name.
    handed = {span for span in source.unknown if not (span.start and words[span.start][0].isupper())}
    values = {at: token.value for at, token in enumerate(source.tokens) if token.value and token.span not in handed}
    plain = replace(source, unknown=tuple(span for span in source.unknown if span not in handed), guessed=())
    for output in opus.translations(" ".join(words[source.tokens[0].span.start : source.tokens[-1].span.end])):
        written = with_terms_put_in(output, words, [source], to, tables).split()
        tokens = [
            each for each in tables.vocabulary.tokens(written, side_of(to), respell=False) if each.text not in END_MARKS
        ]
        placed = with_placeholders(tokens, values, side_of(to), tables.vocabulary)
        texts = tuple(source.tokens[link].text if link >= 0 else word for word, link in placed)
        candidate = Candidate(texts, tuple(link for _, link in placed))
        if placed and (found := admitted(candidate, contest.draft, source, demands)):
            own = Contest(plain, to, tables, [found], contest.draft, ())
            if not any(own.faults(found)):
                return own
    return None
