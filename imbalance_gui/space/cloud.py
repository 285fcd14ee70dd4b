"""Rows as the neighbour search sees them, and the one definition of their distance."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from imbalance_gui.api import FloatArray, IntArray

RESOLUTION = 2.0**-32
"""Squared distances are rounded to this relative step.

Rows that are equally far in the table's own numbers then tie, whatever rounding the scaling
brought, and the tie goes to the earlier row in any unit.
"""
_DROPPED_BITS = 20
_CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Cloud:
    numbers: FloatArray
    codes: IntArray
    """Category codes from 0, a line per row."""

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, rows: IntArray | slice) -> Self:
        return type(self)(self.numbers[rows], self.codes[rows])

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

    def repeats(self) -> tuple[IntArray, IntArray] | None:
        """For each row, the first row identical to it and how many such come before it.

        None where identical rows are too few to matter.
        """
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
        return first, earlier
