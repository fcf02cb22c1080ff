"""The phrase decoder: a sentence in, its best derivations out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from s2s.errors import InputError
from s2s.text.tokens import QUESTION
from s2s.translation.adaptation import LESSONS
from s2s.translation.alignment import Doubles, Ragged
from s2s.translation.demands import Demands, Phrase, contains
from s2s.translation.given_words import given_options
from s2s.translation.ngrams import Trie
from s2s.translation.option import OPTION_FEATURES, Option
from s2s.translation.options import options_for
from s2s.translation.search import MOST_POSITIONS, PATH_FEATURES, Lattice, path_features, search
from s2s.translation.source import Source
from s2s.translation.tables import Tables

DECODER_FEATURES = (*OPTION_FEATURES, *PATH_FEATURES)
_BEAM = 24
_LEFT_OUT = (1e-5, 1e-5)  # the chances of doing without a softly required word
_NO_LESSONS = Trie.empty()


@dataclass(frozen=True, eq=False)
class Candidate:
    """A translation of one sentence, in tokens."""

    tokens: tuple[str, ...]
    links: tuple[int, ...]
    """For each token, the source token behind it, or -1."""
    derivation: tuple[Option, ...] = ()
    """Empty where a neural model proposed it."""
    features: Doubles = field(default_factory=lambda: np.zeros(0))
    """The DECODER_FEATURES of the derivation."""
    score: float = 0.0


def decode(
    source: Source, to: str, listener: str, demands: Demands, tables: Tables, weights: Mapping[str, float], count: int
) -> list[Candidate]:
    """Up to `count` different translations that meet the demands, best first."""
    options, masks = _with_required(options_for(source, to, listener, demands, tables), source, to, demands, tables)
    weights = source.adaptation.weights(weights) if source.adaptation else weights
    vector = np.array([weights[name] for name in DECODER_FEATURES])
    features = np.array([option.features for option in options])
    bonuses = np.array([option.bonus for option in options]) * weights.get(LESSONS, 1)
    lattice = _lattice(source, options, masks, features @ vector[: len(OPTION_FEATURES)] + bonuses, demands, tables)
    model = tables.directions[to].language_model
    # A forbidden phrase can still form across two options, and only shows in the result.
    wanted = count + 50 * any(len(phrase) > 1 for phrase in demands.forbidden)
    candidates = []
    for row in search(lattice, model, vector[len(OPTION_FEATURES) :], _BEAM, wanted):
        path = row[row >= 0]
        derivation = tuple(options[number] for number in path.tolist())
        pairs = [
            (token, option.start + link if link >= 0 else -1)
            for option in derivation
            for token, link in zip(option.tokens, option.links, strict=True)
            if token != QUESTION
        ]
        tokens = tuple(token for token, _ in pairs)
        if demands.allow(tokens) and demands.lacked(tokens) <= demands.soft:
            values = np.concatenate([features[path].sum(0), path_features(lattice, model, path)])
            score = float(values @ vector + bonuses[path].sum())
            candidates.append(Candidate(tokens, tuple(link for _, link in pairs), derivation, values, score))
    return sorted(candidates, key=lambda candidate: -candidate.score)[:count]


def _with_required(
    options: list[Option], source: Source, to: str, demands: Demands, tables: Tables
) -> tuple[list[Option], list[int]]:
    """Each option with the positions that it covers. A required phrase is one more position."""
    length, usual = len(source.tokens), options
    if length + len(demands.required) > MOST_POSITIONS:
        raise InputError(f"One sentence can be required to hold at most {MOST_POSITIONS - length} words or phrases.")
    masks = [(1 << option.end) - (1 << option.start) for option in options]
    held = {at for sense in demands.senses for at in range(sense.start, sense.end)}
    for bit, phrase in enumerate(demands.required, length):
        holders = [at for at, option in enumerate(options) if _holds(option, masks[at] >> length, phrase, demands)]
        own = given_options(source, to, usual, demands, bit - length, tables)
        own = [option for option in own if held.isdisjoint(range(option.start, option.end))]
        own += [Option.made(0, 0, (), (), _LEFT_OUT)] * (phrase in demands.soft)
        options = [*options, *(options[at] for at in holders), *own]
        masks += [masks[at] | 1 << bit for at in holders]
        masks += [(1 << option.end) - (1 << option.start) | 1 << bit for option in own]
    return options, masks


def _holds(option: Option, bits: int, phrase: Phrase, demands: Demands) -> bool:
    """Whether it has the phrase, after any ordered ones that it stands for already."""
    if not contains(option.tokens, phrase):
        return False
    earlier = [words for bit, words in enumerate(demands.required[: demands.ordered]) if bits >> bit & 1]
    return not earlier or not replace(demands, required=(*earlier, phrase), ordered=len(earlier) + 1).lacked(
        option.tokens
    )


def _lattice(
    source: Source, options: Sequence[Option], masks: list[int], scores: Doubles, demands: Demands, tables: Tables
) -> Lattice:
    length = len(source.tokens)
    # Nothing moves across a comma, so a clause keeps its own words, its "not" among them.
    stops = np.array([*(at for at, text in enumerate(source.texts) if text in (",", QUESTION)), length])
    unseen: dict[str, int] = {}
    adaptation = source.adaptation
    numbers = adaptation.examples.numbers if adaptation else tables.numbers
    spelt = Ragged.of(
        [
            [numbers.get(token) or unseen.setdefault(token, len(numbers) + len(unseen)) for token in option.tokens]
            for option in options
        ]
    )
    return Lattice(
        length,
        length + len(demands.required),
        stops[stops.searchsorted(np.arange(length + 1))],
        np.array([option[:2] for option in options], np.int64),
        np.array(masks, np.int64),
        scores,
        np.array([option.turns for option in options]),
        spelt.words,
        spelt.starts,
        demands.ordered,
        adaptation.examples.targets.trie if adaptation else _NO_LESSONS,
        adaptation.fluency_share if adaptation else 0.0,
    )
