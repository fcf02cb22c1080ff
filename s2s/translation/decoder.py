"""The phrase decoder: a sentence in, its best derivations out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from s2s.errors import InputError
from s2s.text.tokens import QUESTION
from s2s.translation.alignment import Doubles, Ragged
from s2s.translation.demands import Demands, contains
from s2s.translation.option import OPTION_FEATURES, Option
from s2s.translation.options import options_for
from s2s.translation.search import MOST_POSITIONS, PATH_FEATURES, Lattice, path_features, search
from s2s.translation.source import Source
from s2s.translation.tables import Tables

DECODER_FEATURES = (*OPTION_FEATURES, *PATH_FEATURES)
_BEAM = 24
_INSERTION = (1e-4, 1e-4)  # the chances of a required word that translates nothing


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
    options, masks = _with_required(options_for(source, to, listener, demands, tables), len(source.tokens), demands)
    vector = np.array([weights[name] for name in DECODER_FEATURES])
    features = np.array([option.features for option in options])
    lattice = _lattice(source, options, masks, features @ vector[: len(OPTION_FEATURES)], len(demands.required), tables)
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
        if demands.allow(tokens):
            values = np.concatenate([features[path].sum(0), path_features(lattice, model, path)])
            candidates.append(
                Candidate(tokens, tuple(link for _, link in pairs), derivation, values, float(values @ vector))
            )
    return sorted(candidates, key=lambda candidate: -candidate.score)[:count]


def _with_required(options: list[Option], length: int, demands: Demands) -> tuple[list[Option], list[int]]:
    """Each option with the positions that it covers. A required phrase is one more position."""
    if length + len(demands.required) > MOST_POSITIONS:
        raise InputError(f"One sentence can be required to hold at most {MOST_POSITIONS - length} words or phrases.")
    masks = [(1 << option.end) - (1 << option.start) for option in options]
    for bit, phrase in enumerate(demands.required, length):
        holders = [at for at, option in enumerate(options) if contains(option.tokens, phrase)]
        options = [
            *options,
            *(options[at] for at in holders),
            Option.made(0, 0, phrase, (-1,) * len(phrase), _INSERTION),
        ]
        masks += [*(masks[at] | 1 << bit for at in holders), 1 << bit]
    return options, masks


def _lattice(
    source: Source, options: Sequence[Option], masks: list[int], scores: Doubles, required: int, tables: Tables
) -> Lattice:
    length = len(source.tokens)
    # Nothing moves across a comma, so a clause keeps its own words, its "not" among them.
    stops = np.array([*(at for at, text in enumerate(source.texts) if text in (",", QUESTION)), length])
    unseen: dict[str, int] = {}
    numbers = tables.numbers
    spelt = Ragged.of(
        [
            [numbers.get(token) or unseen.setdefault(token, len(numbers) + len(unseen)) for token in option.tokens]
            for option in options
        ]
    )
    return Lattice(
        length,
        length + required,
        stops[stops.searchsorted(np.arange(length + 1))],
        np.array([option[:2] for option in options], np.int64),
        np.array(masks, np.int64),
        scores,
        np.array([option.turns for option in options]),
        spelt.words,
        spelt.starts,
    )
