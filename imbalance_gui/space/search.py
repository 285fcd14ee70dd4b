"""Exact nearest neighbours, ordered by distance and then by position, by the quickest route."""

import sys

import numpy as np

from imbalance_gui.messages import Progress

from .cloud import Cloud, Found
from .scan import scan
from .screen import Screen
from .tree import walk

_WORTH_FOLDING = 1e6
"""Below this many pairs, looking for identical rows costs more than it can save."""


def search(queries: Cloud, references: Cloud, k: int, progress: Progress, sign: int = 1) -> Found:
    """Find each query's k nearest references, or with a sign of −1 its k farthest."""
    if not len(queries) or not k:
        return np.zeros((len(queries), k), dtype=np.intp), np.zeros((len(queries), k))
    kept = spread = None
    if len(queries) * len(references) > _WORTH_FOLDING:
        # Identical queries have one answer, and only the first k identical references can be in it.
        progress(0)
        if repeats := queries.repeats:
            first = repeats.earlier == 0
            spread = (np.cumsum(first) - 1)[repeats.first]
            queries = queries.take(np.flatnonzero(first))
        progress(0)
        if repeats := references.repeats:
            kept = np.flatnonzero(repeats.earlier < k)
            references = references.take(kept)
    progress(0)
    screen = Screen(queries, references)
    if sign > 0 and _suits_a_tree(queries, references, k, screen):
        found, squares = walk(queries, references, k, screen, progress)
    else:
        found, squares = scan(queries, references, k, screen, progress, sign)
    if kept is not None:
        found = kept[found]
    return (found, squares) if spread is None else (found[spread], squares[spread])


def query_costs(columns: Cloud, references: int, k: int) -> tuple[float, float]:
    """Roughly the nanoseconds that one query takes by scanning, and with a tree."""
    numeric = columns.numbers.shape[1]
    dimensions = min(40, numeric + float(np.log2(columns.sizes).sum()) / 2)
    scanning = 5000 + references * (0.9 + 0.05 * (numeric + int(columns.sizes.sum())))
    walking = 230 * k**0.45 * 1.7**dimensions * (references / 1e4) ** (0.05 * dimensions)
    return scanning, walking


def _suits_a_tree(queries: Cloud, references: Cloud, k: int, screen: Screen) -> bool:
    scanning, walking = query_costs(references, len(references), k)
    setup = 400 * len(references) + (1e6 if "scipy.spatial" in sys.modules else 5e8)
    return not screen.unseen and screen.width > 0 and len(queries) * (scanning - walking) > setup
