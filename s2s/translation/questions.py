"""Telling a question from a statement."""

import math
from collections.abc import Sequence

_OVERRULES = 4.5  # log odds


def _cues(tokens: Sequence[str]) -> list[str]:
    # A question may open after a comma, as in "sir, are you hurt".
    opens = [0, *(at + 1 for at, token in enumerate(tokens) if token == ",")][-1]
    return [
        *set(tokens),
        "^" + tokens[0],
        "^" + " ".join(tokens[:2]),
        "," + " ".join(tokens[opens : opens + 2]),
        tokens[-1] + "$",
    ]


def train_question_weights(sentences: Sequence[Sequence[str]], is_question: Sequence[bool]) -> dict[str, float]:
    """A sparse logistic regression. The empty key holds its intercept."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    counter = CountVectorizer(analyzer=_cues, min_df=2)
    model = LogisticRegression(C=3, solver="liblinear", random_state=0).fit(
        counter.fit_transform(sentences), is_question
    )
    weights = zip(counter.get_feature_names_out(), model.coef_[0], strict=True)
    return {cue: round(float(weight), 2) for cue, weight in weights if abs(weight) > 0.1} | {
        "": float(model.intercept_[0])
    }


def end_mark(tokens: Sequence[str], written: str, weights: dict[str, float]) -> str:
    """A recognizer often ends a question with a full stop, so that yields to strong evidence."""
    log_odds = weights[""] + sum(weights.get(cue, 0) for cue in _cues(tokens))
    return "?" if log_odds > {"": 0.0, ".": _OVERRULES}.get(written, math.inf) else written or "."
