"""The search for Whisper's likeliest readings."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from s2s.recognition.whisper_network import Floats, Tree

BEAM = 5
MARGIN = 4.5  # a reading this far behind in log probability is not followed, so clear speech costs one row a step


class Path(NamedTuple):
    tokens: tuple[int, ...]
    score: float
    """Its log probability."""
    finished: bool = False


def best_paths(tree: Tree, first: Floats, allowed: Floats, sound_of: Callable[[int], str], longest: int) -> list[Path]:
    """Grow the tree from its last node, after which tokens score `first`. Best first, by score a token.

    `allowed` is added to the scores, and its last token ends a path. `sound_of` is empty for punctuation.
    """
    end = len(allowed) - 1
    growing, nodes, scores = [Path((), 0.0)], [len(tree) - 1], first[None]
    finished: list[Path] = []
    best_for: dict[tuple[str, ...], float] = {}
    for _ in range(longest):
        totals = scores[:, : end + 1] + allowed + np.array([[path.score] for path in growing], np.float32)
        floor = max([totals.max(), *(path.score for path in finished)]) - MARGIN
        close = np.flatnonzero(totals > floor)
        grown, parents = [], []
        for place in close[np.argsort(-totals.flat[close], kind="stable")].tolist():
            row, token = divmod(place, end + 1)
            path = Path((*growing[row].tokens, token), float(totals[row, token]))
            if token == end:
                finished.append(Path(growing[row].tokens, path.score, finished=True))
            elif not sound_of(token) or _is_best_spelling(path, sound_of, best_for):
                grown.append(path)
                parents.append(nodes[row])
            if len(grown) == BEAM:
                break
        if not grown or (len(finished) >= BEAM and grown[0].score < max(path.score for path in finished)):
            return _ranked(finished or growing)
        growing, nodes = grown, list(range(len(tree), len(tree) + len(grown)))
        scores = tree.grow([path.tokens[-1] for path in growing], parents)
    return _ranked(finished or growing)


def _is_best_spelling(path: Path, sound_of: Callable[[int], str], best_for: dict[tuple[str, ...], float]) -> bool:
    """Readings that differ only in case or punctuation would fill the beam, and hide those that differ in words."""
    sounds = tuple(filter(None, map(sound_of, path.tokens)))
    best_for[sounds] = max(path.score, best_for.get(sounds, -np.inf))
    return best_for[sounds] == path.score


def _ranked(paths: Sequence[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: -path.score / (len(path.tokens) + 1))
