"""Brute-force search: screen every pair in single precision, then measure the few that remain."""

import numpy as np

from imbalance_gui.api import FloatArray, IntArray, in_parallel
from imbalance_gui.messages import Progress

from .cloud import Cloud, Found, best_pairs
from .screen import LOWER, UPPER, Screen

TILE_CELLS = 96 * 1024
"""Products are made in tiles of this many, which stay in the processor's cache."""

_QUERIES_AT_ONCE = 256
_FIRST_LOOK = 2048
_GROWTH = 6
_MOST_CANDIDATES = 100_000


def scan(
    queries: Cloud, references: Cloud, k: int, screen: Screen, progress: Progress, sign: int = 1
) -> Found:
    """Find each query's k nearest, or with a sign of −1 its k farthest."""
    # In a sorted file each tile would beat the last, and the limits would screen out nothing.
    order = np.random.default_rng(0).permutation(len(references))
    lines = screen.references(references, order, LOWER if sign > 0 else UPPER, progress)
    size = int(np.clip(2e10 // lines.size, 32, _QUERIES_AT_ONCE))
    if len(references) <= _FIRST_LOOK:
        size = max(size, min(2048, 4 * TILE_CELLS // len(references)))

    def block(start: int) -> Found:
        part = queries.take(slice(start, start + size))
        return _Block(part, references, order, k, screen, sign).search(lines)

    found, squares = zip(*in_parallel(block, range(0, len(queries), size), progress), strict=True)
    return np.concatenate(found), np.concatenate(squares)


class _Block:
    """Some queries, each with a shrinking limit and the references that are still within it.

    Products are multiplied by the sign, so that smaller is always better.
    """

    def __init__(
        self, queries: Cloud, references: Cloud, order: IntArray, k: int, screen: Screen, sign: int
    ) -> None:
        self._queries, self._references, self._order = queries, references, order
        self._k, self._screen, self._sign = k, screen, sign
        self._lines = sign * screen.queries(queries, LOWER if sign > 0 else UPPER)
        self._limits = np.full(len(queries), np.inf, dtype=np.float32)
        self._cells: list[IntArray] = []
        """Each candidate's place in the order × the number of queries + its query."""
        self._products: list[FloatArray] = []
        self._held = 0

    def search(self, references: FloatArray) -> Found:
        k, count = self._k, len(self._queries)
        columns = np.ascontiguousarray(self._lines.T)
        seen = min(len(references), max(_FIRST_LOOK, 16 * k))
        products = references[:seen] @ columns
        # The k-th best of some groups' best is no better than the k-th best of all, and is cheap.
        groups = min(seen, max(32, 4 * k))
        best = products[: seen - seen % groups].reshape(-1, groups, count).min(axis=0)
        self._tighten(np.partition(best.T, k - 1, axis=1)[:, k - 1])
        self._collect(products, self._limits, 0)
        step = max(TILE_CELLS // count, 256)
        tile = np.empty((step, count), dtype=np.float32)
        # Comparing two whole tiles is twice as quick as broadcasting a line over one.
        limits = np.tile(self._limits, (step, 1))
        pruned = seen
        for start in range(seen, len(references), step):
            if start > _GROWTH * pruned or self._held > _MOST_CANDIDATES + 2 * k * count:
                self._prune()
                # Ties and shared coordinates can only be settled by measuring.
                if self._screen.unseen or self._held > 2 * k * count:
                    self._measure()
                limits[:], pruned = self._limits, start
            part = references[start : start + step]
            self._collect(
                np.matmul(part, columns, out=tile[: len(part)]), limits[: len(part)], start
            )
        if self._held > 1.5 * k * count:
            self._prune()
        return self._measure()

    def _collect(self, products: FloatArray, limits: FloatArray, start: int) -> None:
        cells = (products <= limits).ravel().nonzero()[0]
        self._products.append(products.take(cells))
        self._cells.append(cells + start * len(self._queries))
        self._held += len(cells)

    def _tighten(self, products: FloatArray) -> None:
        """Lower the limits, given that k references have products no worse than these."""
        limits = products + self._screen.slack(self._lines, products)
        np.minimum(self._limits, limits, out=self._limits)

    def _hold(self, cells: IntArray, products: FloatArray) -> None:
        self._cells, self._products, self._held = [cells], [products], len(cells)

    def _prune(self) -> None:
        cells, products = np.concatenate(self._cells), np.concatenate(self._products)
        own = cells % len(self._queries)
        keys = np.sort((own << 32) + _sortable(products.view(np.int32)))
        firsts = np.searchsorted(keys, (np.arange(len(self._queries)) << 32) - (1 << 31))
        self._tighten(_sortable(keys[firsts + self._k - 1].astype(np.int32)).view(np.float32))
        within = np.flatnonzero(products <= self._limits.take(own))
        self._hold(cells.take(within), products.take(within))

    def _measure(self) -> Found:
        cells, products = np.concatenate(self._cells), np.concatenate(self._products)
        places, own = np.divmod(cells, len(self._queries))
        others = self._order.take(places)
        squares = self._queries.squared_distances(own, self._references, others)
        best = best_pairs(own, others, squares, self._k, self._sign)
        self._hold(cells[best].ravel(), products[best].ravel())
        worst = self._sign * squares[best[:, -1]] * self._screen.unit
        worst += self._screen.unseen * (self._sign < 0) + np.abs(worst) * 1e-6
        np.minimum(self._limits, worst, out=self._limits)
        return others[best], squares[best]


def _sortable(bits: IntArray) -> IntArray:
    """Turn floats' bits into integers that sort like the floats, or back."""
    return bits ^ ((bits >> 31) & 0x7FFFFFFF)
