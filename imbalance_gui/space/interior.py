"""Proving that a row's nearest rows are all of its own class, without finding them."""

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray, in_parallel
from imbalance_gui.messages import Progress

from .cloud import Cloud
from .scan import TILE_CELLS
from .screen import LOWER, UPPER, Screen
from .search import query_costs

_QUERIES_AT_ONCE = 2048
_WORTH_TRYING = 2e7


def worth_proving(cloud: Cloud, queries: int, friends: int, strangers: int, k: int) -> bool:
    """Whether `interior` and a search from the rows it leaves should beat a search from all."""
    proving = 2 * query_costs(cloud, strangers, 1)[0]
    if queries * friends < _WORTH_TRYING or proving > min(query_costs(cloud, friends, k)):
        return False
    return not cloud.repeats or 2 * int(np.count_nonzero(cloud.repeats.earlier)) < len(cloud)


def interior(
    cloud: Cloud, rows: IntArray, friends: IntArray, strangers: IntArray, k: int, progress: Progress
) -> BoolArray:
    """Mark rows with k other friends nearer than any stranger. Some such rows may be missed."""
    screen = Screen(cloud, cloud)
    outer = screen.references(cloud, strangers, LOWER, progress)
    inner = screen.references(cloud, friends, UPPER, progress)
    if screen.width > 12:
        # With many columns, the rows near the middle are everyone's near neighbours.
        inner = inner.take(np.argsort(inner[:, -2]), axis=0)
    else:
        inner = inner.take(np.random.default_rng(0).permutation(len(inner)), axis=0)
    size = int(np.clip(2e10 // outer.size, 64, _QUERIES_AT_ONCE))

    def block(start: int) -> BoolArray:
        part = cloud.take(rows[start : start + size])
        radii = _smallest_products(screen.queries(part, LOWER), outer) - screen.unseen
        # One more than k, since the row itself may be among those counted.
        return _surrounded(screen.queries(part, UPPER), inner, radii, k + 1)

    return np.concatenate(in_parallel(block, range(0, len(rows), size), progress))


def _smallest_products(queries: FloatArray, references: FloatArray) -> FloatArray:
    smallest = np.full(len(queries), np.inf, dtype=np.float32)
    columns, step = np.ascontiguousarray(queries.T), max(128, TILE_CELLS // len(queries))
    for start in range(0, len(references), step):
        np.minimum(smallest, (references[start : start + step] @ columns).min(axis=0), out=smallest)
    return smallest


def _surrounded(
    queries: FloatArray, references: FloatArray, radii: FloatArray, needed: int
) -> BoolArray:
    """Count references within each radius, in doubling stages, retiring the rows that are done."""
    counts = np.zeros(len(queries), dtype=np.intp)
    active = np.flatnonzero(radii > 0)
    seen = 0
    while len(active) and seen < len(references):
        stage = references[seen : max(2 * seen, 128)]
        columns, limits = np.ascontiguousarray(queries[active].T), radii[active]
        step = int(np.clip(TILE_CELLS // len(active), 128, 1 << 15))
        for start in range(0, len(stage), step):
            within = stage[start : start + step] @ columns < limits
            counts[active] += np.add.reduce(within.view(np.uint8), axis=0, dtype=np.uint16)
        seen += len(stage)
        left = active[counts[active] < needed]
        saved = (len(active) - len(left)) * len(references)
        if seen > 512 * needed and saved < 2 * len(left) * seen:
            break
        active = left
    return counts >= needed
