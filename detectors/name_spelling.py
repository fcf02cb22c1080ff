"""What a word's spelling and neighbours say of its being a name, in a language that has no encoder."""

import math
from collections.abc import Sequence
from dataclasses import replace

from s2s.text.vocabulary import loose

from .clues import Clue, follows_title
from .logistic import Features, models


def text_features(all_clues: Sequence[Clue], at: int, language: str) -> Features:
    def word(offset: int) -> str:
        if not 0 <= at + offset < len(all_clues):
            return "<>"
        other = all_clues[at + offset]
        return "#" if other.is_number else loose(other.bare) if other.is_common else "?"

    clue = all_clues[at]
    kind = "function" if clue.is_function else "common" if clue.is_common else "rare"
    kind += " seldom" * (kind == "common" and not clue.is_frequent)
    after_title = f"title={follows_title(all_clues, at, language)}"
    context = [f"-1={word(-1)}", f"+1={word(1)}", f"-2={word(-2)} {word(-1)}", f"+2={word(1)} {word(2)}"]
    names = [kind, after_title, f"{kind} {after_title}", f"0={word(0)}", f"~{word(-1)} {word(1)}", *context]
    found = dict.fromkeys([*names, *(f"{kind} {each}" for each in context[:3])], 1.0)
    if not clue.is_function and not (clue.is_common and clue.is_frequent):
        spelling = f"<{loose(clue.bare)[:20]}>"
        grams = [spelling[start : start + size] for size in (2, 3, 4) for start in range(len(spelling) - size + 1)]
        found |= dict.fromkeys(grams, 2 / math.sqrt(len(grams)))
    return found


def slot_score(all_clues: Sequence[Clue], at: int, language: str) -> float:
    """How well a name would fit here, whatever word the recognizer made of it."""
    blank = replace(all_clues[at], bare="", is_function=False, is_common=False)
    near = [*all_clues[max(at - 2, 0) : at], blank, *all_clues[at + 1 : at + 3]]
    model = models("name", language)["text"]
    return (model.log_odds(text_features(near, min(at, 2), language)) - model.bias) / 3
