"""Exact nearest neighbours, ordered by distance and then by position, by the quickest route."""

import numpy as np

from imbalance_gui.api import Progress

from .cloud import Cloud, Found
from .scan import scan
from .screen import Screen
from .tree import walk

_WORTH_FOLDING = 1e6
"""Below this many pairs, looking for identical rows costs more than it can save."""
_WORTH_A_TREE = 4e8
"""Below this many pairs, importing scipy does."""


def search(queries: Cloud, references: Cloud, k: int, progress: Progress, sign: int = 1) -> Found:
    """Find each query's k nearest references, or with a sign of −1 its k farthest."""
    if not len(queries) or not k:
        return np.zeros((len(queries), k), dtype=np.intp), np.zeros((len(queries), k))
    kept = spread = None
    if len(queries) * len(references) > _WORTH_FOLDING:
        # Identical queries have one answer, and only the first k identical references can be in it.
        if repeats := queries.repeats:
            first = repeats.earlier == 0
            spread = (np.cumsum(first) - 1)[repeats.first]
            queries = queries.take(np.flatnonzero(first))
        progress(0)
        if repeats := references.repeats:
            kept = np.flatnonzero(repeats.earlier < k)
            references = references.take(kept)
    screen = Screen(queries, references)
    if sign > 0 and _suits_a_tree(queries, references, screen):
        blocks = walk(queries, references, k, screen, progress)
    else:
        blocks = scan(queries, references, k, screen, progress, sign)
    found, squares = (np.concatenate(arrays) for arrays in zip(*blocks, strict=True))
    if kept is not None:
        found = kept[found]
    return (found, squares) if spread is None else (found[spread], squares[spread])


def tree_cost(cloud: Cloud) -> float:
    """A tree answers a query in about the time that scanning this many rows takes."""
    return 600 * 2.0 ** min(40, cloud.numbers.shape[1] + float(np.log2(cloud.sizes).sum()) / 2)


def _suits_a_tree(queries: Cloud, references: Cloud, screen: Screen) -> bool:
    pairs = len(queries) * len(references)
    building = 800 * len(references)
    return (
        not screen.unseen
        and screen.width > 0
        and pairs > _WORTH_A_TREE + building + len(queries) * tree_cost(references)
    )
