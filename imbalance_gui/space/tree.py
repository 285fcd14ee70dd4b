"""Search with a k-d tree, which beats brute force where there are few columns."""

import numpy as np

from imbalance_gui.api import IntArray, Progress, in_parallel, interruptibly

from .cloud import RESOLUTION, Cloud, Found, best_pairs
from .screen import Screen

_CANDIDATES_AT_ONCE = 1 << 14


def walk(
    queries: Cloud, references: Cloud, k: int, screen: Screen, progress: Progress
) -> list[Found]:
    """Find each query's k nearest, block by block. The screen must have nothing unseen."""
    from scipy.spatial import KDTree

    tree = interruptibly(
        lambda: KDTree(screen.coordinates(references), leafsize=32, balanced_tree=False), progress
    )
    size = max(16, _CANDIDATES_AT_ONCE // k)

    def block(start: int) -> Found:
        part = queries.take(slice(start, start + size))
        places = screen.coordinates(part)
        found, squares = np.empty((len(part), k), dtype=np.intp), np.empty((len(part), k))

        def settle(lines: IntArray, fetch: int) -> None:
            fetch = min(fetch, len(references))
            reach, others = (a.reshape(-1, fetch) for a in tree.query(places[lines], fetch))
            own, others = np.repeat(np.arange(len(lines)), fetch), others.ravel()
            measured = part.squared_distances(lines[own], references, others)
            best = best_pairs(own, others, measured, k)
            found[lines], squares[lines] = others[best], measured[best]
            # The tree breaks ties its own way, so look further until the last row is beyond them.
            tied = lines[reach[:, -1] ** 2 <= squares[lines, -1] * (1 + 4 * RESOLUTION)]
            if fetch < len(references):
                step = max(1, _CANDIDATES_AT_ONCE // fetch)
                for first in range(0, len(tied), step):
                    settle(tied[first : first + step], 3 * fetch)

        settle(np.arange(len(part)), k + 1)
        return found, squares

    return in_parallel(block, range(0, len(queries), size), progress)
