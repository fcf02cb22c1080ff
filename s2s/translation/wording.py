"""A chosen candidate as written words, each with its source and its confidence."""

from collections.abc import Mapping

import numpy as np

from s2s.languages import side_of
from s2s.text.tokens import NAME, QUESTION, WordSpan
from s2s.text.writing import written
from s2s.translation.reranking import CONFIDENCE_FEATURES, Contest
from s2s.translation.result import TargetWord, Translation


def worded(contest: Contest, at: int, score: float, weights: Mapping[str, float], opens_sentence: bool) -> Translation:
    """`weights` are those of CONFIDENCE_FEATURES."""
    candidate, source = contest.candidates[at], contest.source
    taught = tuple(token.span for token in source.tokens if token.text in source.terms)
    confidence = 1 / (1 + np.exp(-contest.confidence_features(at) @ [weights[name] for name in CONFIDENCE_FEATURES]))
    tokens = contest.valued(candidate)
    words: list[TargetWord] = []
    for text, parts in written(tokens, source.mark, side_of(contest.to), contest.tables.vocabulary):
        names = [tokens[part] for part in parts if tokens[part].text == NAME]
        stems = [part for part in parts if "+" not in tokens[part].text and tokens[part].text != ","] or parts
        span = (names[0] if names else tokens[stems[0]]).span
        text = text[0].upper() + text[1:] if opens_sentence and not words else text
        words.append(
            TargetWord(
                text,
                span if span.indexes else None,
                1.0 if span in taught else float(confidence[stems].min()),
                names[0].value if names else "",
            )
        )

    def words_behind(start: int, end: int) -> WordSpan:
        return (
            WordSpan(source.tokens[start].span.start, source.tokens[end - 1].span.end)
            if end > start
            else WordSpan(0, 0)
        )

    derivation = tuple(
        (words_behind(option.start, option.end), " ".join(token for token in option.tokens if token != QUESTION))
        for option in candidate.derivation
    )
    dropped = tuple(source.tokens[place].span for place in contest.dropped(candidate))
    return Translation(
        contest.to,
        tuple(words),
        score,
        derivation,
        dropped=dropped,
        faults=tuple(contest.faults(candidate)),
        readings=source.readings,
        unknown=source.unknown,
        guessed=source.guessed,
        taught=taught,
    )
