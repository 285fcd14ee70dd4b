"""Exact nearest neighbours, ordered by distance and then by position."""

import numpy as np

from imbalance_gui.api import FloatArray, IntArray, Progress, in_parallel

from .cloud import Cloud
from .screen import Screen

Found = tuple[IntArray, FloatArray]
"""Positions among the references and squared distances, a line per query."""


def search(queries: Cloud, references: Cloud, k: int, progress: Progress) -> Found:
    """Find each query's k nearest references. There must be at least k."""
    screen = Screen(queries, references)
    everyone = np.arange(len(references))
    lines = screen.references(references, everyone, -1)

    def block(start: int) -> Found:
        part = queries.take(slice(start, start + step))
        asked, lengths = screen.queries(part, -1)
        products = asked @ lines.T
        guess = np.argpartition(products, k - 1, axis=1)[:, :k]
        own = np.repeat(np.arange(len(part)), k)
        limits = part.squared_distances(own, references, guess.ravel()).reshape(-1, k).max(axis=1)
        screen.limit(asked, lengths, limits, -1)
        own, other = np.nonzero(asked @ lines.T <= 0)
        squares = part.squared_distances(own, references, other)
        order = np.lexsort((squares, own))
        best = order[np.searchsorted(own, np.arange(len(part)))[:, None] + np.arange(k)]
        return other[best], squares[best]

    step = max(1, 2_000_000 // len(references))
    found = in_parallel(block, range(0, len(queries), step), progress)
    return np.concatenate([f[0] for f in found]), np.concatenate([f[1] for f in found])
