"""Rows as the neighbour search sees them, and the one definition of their distance."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from imbalance_gui.api import FloatArray, IntArray

RESOLUTION = 2.0**-32
"""Squared distances are rounded to this relative step.

Rows that are equally far in the table's own numbers then tie, whatever rounding the scaling
brought, and the tie goes to the earlier row in any unit.
"""
_DROPPED_BITS = 20
_CELLS_AT_ONCE = 1 << 16


Found = tuple[IntArray, FloatArray]
"""Positions among the references and squared distances, a line per query."""


class Repeats(NamedTuple):
    first: IntArray
    """For each row, the first row that is identical to it."""
    earlier: IntArray
    """For each row, how many identical rows come before it."""


@dataclass(frozen=True, eq=False)
class Cloud:
    numbers: FloatArray
    codes: IntArray
    """Category codes from 0, a line per row."""

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: IntArray | slice) -> Self:
        if isinstance(rows, slice):
            return type(self)(self.numbers[rows], self.codes[rows])
        return type(self)(self.numbers.take(rows, axis=0), self.codes.take(rows, axis=0))

    @cached_property
    def reach(self) -> float:
        """The largest coordinate, whatever its sign."""
        return float(max(self.numbers.max(initial=1), -self.numbers.min(initial=0)))

    @cached_property
    def sizes(self) -> IntArray:
        """How many codes each category column runs to."""
        return self.codes.max(axis=0, initial=0) + 1

    def squared_distances(self, rows: IntArray, other: Self, others: IntArray) -> FloatArray:
        """The squared distance from each of `rows` to its counterpart in `others`."""
        squares = np.empty(len(rows))
        step = max(16, _CELLS_AT_ONCE // max(1, self.numbers.shape[1] + self.codes.shape[1]))
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            gaps = self.numbers.take(rows[part], axis=0)
            gaps -= other.numbers.take(others[part], axis=0)
            squares[part] = np.einsum("ij,ij->i", gaps, gaps)
            if self.codes.shape[1]:
                differ = self.codes.take(rows[part], 0) != other.codes.take(others[part], 0)
                squares[part] += np.einsum("ij->i", differ.view(np.uint8), dtype=np.int32)
        bits = squares.view(np.int64)
        bits += 1 << (_DROPPED_BITS - 1)
        bits &= -1 << _DROPPED_BITS
        return squares

    @cached_property
    def repeats(self) -> Repeats | None:
        """None where identical rows are too few to matter."""
        rng = np.random.default_rng(0)
        hashes = np.einsum("ij,j->i", self.numbers, rng.random(self.numbers.shape[1]))
        if self.codes.shape[1]:
            hashes += np.einsum("ij,j->i", self.codes, rng.random(self.codes.shape[1]))
        ordered = np.sort(hashes)
        if np.count_nonzero(ordered[1:] == ordered[:-1]) <= len(self) // 50:
            return None
        order = np.argsort(hashes, kind="stable")
        suspects = np.flatnonzero(ordered[1:] == ordered[:-1])
        starts = np.ones(len(self), dtype=bool)
        starts[suspects + 1] = (
            self.squared_distances(order[suspects], self, order[suspects + 1]) > 0
        )
        places = np.arange(len(self))
        heads = np.maximum.accumulate(np.where(starts, places, 0))
        first, earlier = np.empty_like(order), np.empty_like(order)
        first[order], earlier[order] = order[heads], places - heads
        return Repeats(first, earlier)


def best_pairs(
    own: IntArray, others: IntArray, squares: FloatArray, k: int, sign: int = 1
) -> IntArray:
    """Rank measured pairs, and give the places of each query's best k. Each must have k."""
    keys = (own << 64 - _DROPPED_BITS) + sign * (squares.view(np.int64) >> _DROPPED_BITS)
    order = np.argsort(keys)
    ranked = keys.take(order)
    if (ranked[1:] == ranked[:-1]).any():
        order = np.lexsort((others, keys))
    counts = np.bincount(own)
    return order.take((np.cumsum(counts) - counts)[:, None] + np.arange(k))
