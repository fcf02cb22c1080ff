"""The search for a network's likeliest outputs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from s2s.network.tree import Floats, Tree

MARGIN = 4.5  # an output this far behind in log probability is not followed, so an easy step costs one row


class Branch(NamedTuple):
    tokens: tuple[int, ...]
    score: float
    """Its log probability."""
    finished: bool = False


class Beam(NamedTuple):
    width: int
    allowed: Floats
    """Added to the scores of the first so many tokens. No later token is written."""
    end: int

    def best_paths(
        self, tree: Tree, first: Floats, longest: int, is_wanted: Callable[[Branch], bool] = lambda path: True
    ) -> list[Branch]:
        """Grow the tree from its last node, after which tokens score `first`. Best first, by score a token."""
        growing, nodes, scores = [Branch((), 0.0)], [len(tree) - 1], first[None]
        finished: list[Branch] = []
        for _ in range(longest):
            so_far = np.array([[path.score] for path in growing], np.float32)
            totals = scores[:, : len(self.allowed)] + self.allowed + so_far
            best_finished = max((path.score for path in finished), default=-np.inf)
            close = np.flatnonzero(totals > max(totals.max(), best_finished) - MARGIN)
            grown, parents = [], []
            for place in close[np.argsort(-totals.flat[close], kind="stable")].tolist():
                row, token = divmod(place, len(self.allowed))
                path = Branch((*growing[row].tokens, token), float(totals[row, token]))
                if token == self.end:
                    finished.append(Branch(growing[row].tokens, path.score, finished=True))
                elif is_wanted(path):
                    grown.append(path)
                    parents.append(nodes[row])
                if len(grown) == self.width:
                    break
            if not grown or (len(finished) >= self.width and grown[0].score < max(path.score for path in finished)):
                break
            growing, nodes = grown, list(range(len(tree), len(tree) + len(grown)))
            scores = tree.grow([path.tokens[-1] for path in growing], parents)
        return _ranked(finished or growing)


def _ranked(paths: Sequence[Branch]) -> list[Branch]:
    return sorted(paths, key=lambda path: -path.score / (len(path.tokens) + 1))
