"""Search with a k-d tree, which beats brute force where there are few columns."""

from typing import Any

import numpy as np

from imbalance_gui.api import FloatArray, IntArray, in_parallel, interruptibly
from imbalance_gui.messages import Progress

from .cloud import RESOLUTION, Cloud, Found, best_pairs
from .screen import Screen

_CANDIDATES_AT_ONCE = 1 << 13


def walk(queries: Cloud, references: Cloud, k: int, screen: Screen, progress: Progress) -> Found:
    """Find each query's k nearest. The screen must have nothing unseen."""
    tree = interruptibly(lambda: _tree(screen.coordinates(references)), progress)
    # Queries that lie close together visit the same leaves, which then stay in the cache.
    order = tree.indices
    if queries is not references:
        order = interruptibly(lambda: _tree(screen.coordinates(queries)), progress).indices
    found, squares = np.empty((len(queries), k), dtype=np.intp), np.empty((len(queries), k))
    size = max(16, _CANDIDATES_AT_ONCE // k)

    def block(start: int) -> None:
        rows = order[start : start + size]
        part = queries.take(rows)
        places = screen.coordinates(part)

        def settle(lines: IntArray, fetch: int) -> None:
            fetch = min(fetch, len(references))
            reach, others = (a.reshape(-1, fetch) for a in tree.query(places[lines], fetch))
            own, others = np.repeat(np.arange(len(lines)), fetch), others.ravel()
            measured = part.squared_distances(lines[own], references, others)
            best = best_pairs(own, others, measured, k)
            found[rows[lines]], squares[rows[lines]] = others[best], measured[best]
            # The tree breaks ties its own way, so look further until the last row is beyond them.
            tied = lines[reach[:, -1] ** 2 <= measured[best[:, -1]] * (1 + 4 * RESOLUTION)]
            if fetch < len(references):
                step = max(1, _CANDIDATES_AT_ONCE // fetch)
                for first in range(0, len(tied), step):
                    settle(tied[first : first + step], 3 * fetch)

        settle(np.arange(len(part)), k + 1)

    in_parallel(block, range(0, len(queries), size), progress)
    return found, squares


def _tree(points: FloatArray) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)
