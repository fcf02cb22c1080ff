"""Arabic writes "and", "the", "with" and "your" as part of a word. Split off, they leave a stem that recurs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from s2s.text.knowledge import knowledge, word_set

# What a stem is, which decides the clitics that it can take. A word seen only in the corpus is a GUESS.
NOUN, VERB, PRESENT, HOST, WHOLE, GUESS = "n", "v", "p", "h", "w", "g"
ARTICLE = "ال+"

# In nats: how much likelier a stem must be before this much is split from it.
_COSTS = {"conjunction": 1.0, "preposition": 1.5, "rare prefix": 3.0, "pronoun": 0.8, "guess": 2.5}


class Split(NamedTuple):
    before: tuple[str, ...]
    stem: str
    after: tuple[str, ...]
    cost: float

    @property
    def tokens(self) -> tuple[str, ...]:
        return (*self.before, self.stem, *self.after)


def is_proclitic(token: str) -> bool:
    return token.endswith("+")


def is_enclitic(token: str) -> bool:
    return token.startswith("+")


def joined_word(tokens: Sequence[str]) -> str:
    """One written word from a stem and its clitics."""
    word, stem = "", ""
    for token in tokens:
        if is_enclitic(token):
            word = _with_pronoun(word, stem, token[1:])
            stem = ""
        else:
            merges = word in ("ل", "ول", "فل") and token == ARTICLE
            word += "ل" if merges else token.removesuffix("+")
            stem = token
    return word


def _with_pronoun(word: str, stem: str, pronoun: str) -> str:
    if word.endswith("ة"):
        word = word[:-1] + "ت"
    elif word.endswith("ى"):
        word = word[:-1] + ("ي" if stem in word_set("ar", "hosts") else "ا")
    elif word.endswith("وا"):
        word = word[:-1]
    elif word.endswith("اء") and stem not in ("جاء", "وراء"):
        word = word[:-1] + "ئ"
    return word if pronoun == "ي" and word.endswith("ي") else word + pronoun


@cache
def _fronts() -> dict[str, list[tuple[tuple[str, ...], str, float]]]:
    """By spelling: each run of proclitics, the kinds of stem that it can precede, and its cost."""
    lists = knowledge("ar", "words")
    article: list[tuple[tuple[str, ...], float]] = [((), 0.0), ((ARTICLE,), 0.0)]
    article += [((f"{letter}+", ARTICLE), _COSTS["preposition"]) for letter in lists["before_article"].split()]
    runs = [(tokens, NOUN if tokens else NOUN + VERB + PRESENT + HOST + WHOLE, cost) for tokens, cost in article]
    for letter in lists["prepositions"].split():
        price = _COSTS["rare prefix" if letter == "ك" else "preposition"]
        runs += [((f"{letter}+", *more), NOUN if more else NOUN + HOST + WHOLE, price) for more, _ in article]
    runs += [((f"{letter}+",), PRESENT, _COSTS["preposition"]) for letter in lists["verb_prefixes"].split()]
    for letter in lists["conjunctions"].split():
        price = _COSTS["conjunction" if letter == "و" else "preposition"]
        runs += [((f"{letter}+", *tokens), kinds, cost + price) for tokens, kinds, cost in runs if not _joins(tokens)]
    fronts = defaultdict(list)
    for run in runs:
        fronts[joined_word(run[0])].append(run)
    return dict(fronts)


def _joins(tokens: tuple[str, ...]) -> bool:
    return bool(tokens) and tokens[0][0] in word_set("ar", "conjunctions")


@cache
def _backs() -> dict[str, tuple[tuple[str, ...], str]]:
    """By spelling: each run of enclitics, and the kinds of stem that it can follow."""
    lists = knowledge("ar", "words")
    backs: dict[str, tuple[tuple[str, ...], str]] = {"": ((), NOUN + VERB + PRESENT + HOST + WHOLE)}
    for pronoun in lists["pronouns"].split():
        kinds = {"ي": NOUN + HOST, "ني": VERB + PRESENT + HOST}.get(pronoun, NOUN + VERB + PRESENT + HOST)
        backs[pronoun] = (f"+{pronoun}",), kinds
        if pronoun != "ني":
            backs[lists["dative"] + pronoun] = ("+" + lists["dative"], f"+{pronoun}"), VERB + PRESENT
    return backs


def splits(word: str, stems: Mapping[str, str]) -> Iterator[Split]:
    """Every way to read the word as a known stem with clitics that it can take. Each joins back to the word."""
    for front in range(min(6, len(word) - 1)):
        for before, front_kinds, front_cost in _fronts().get(word[:front], ()):
            for back in range(min(5, len(word) - front - 1)):
                after, back_kinds = _backs().get(word[len(word) - back :], ((), ""))
                if not back_kinds or (after and ARTICLE in before):
                    continue
                middle = word[front : len(word) - back]
                bound = {"ت": "ة", "ا": "ى", "ي": "ى", "و": "وا", "ئ": "ء"}.get(middle[-1]) if after else None
                for stem in (middle, middle[:-1] + bound) if bound else (middle,):
                    kinds = stems.get(stem, "")
                    cost = front_cost + _COSTS["pronoun"] * len(after)
                    if kinds == GUESS and (len(stem) > 2 or stem == word):
                        cost += _COSTS["guess"]
                    elif not any(kind in front_kinds and kind in back_kinds for kind in kinds):
                        continue
                    split = Split(before, stem, after, cost)
                    if joined_word(split.tokens) == word:
                        yield split


def likeliest_split(word: str, stems: Mapping[str, str], support: Mapping[str, float]) -> Split | None:
    if word in word_set("ar", "whole_words") or word in word_set("ar", "hosts"):
        return Split((), word, (), 0.0)
    return min(
        splits(word, stems), key=lambda split: split.cost - math.log(support.get(split.stem, 0) + 1), default=None
    )


def stem_support(words: Counter[str], stems: Mapping[str, str]) -> dict[str, float]:
    """How well the corpus attests each stem. The root of the count favours a stem seen with many different clitics."""
    support: dict[str, float] = defaultdict(float)
    for word, count in words.items():
        found: Iterable[Split] = splits(word, stems)
        if word in word_set("ar", "whole_words"):
            found = [Split((), word, (), 0.0)]
        weights = [(split.stem, math.exp(-split.cost)) for split in found]
        total = sum(weight for _, weight in weights)
        for stem, weight in weights:
            support[stem] += math.sqrt(count) * weight / total
    return {stem: round(value, 2) for stem, value in support.items()}
