"""The rows on which rules are screened before they are confirmed on all rows."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.tables.features import Features

_MOST_ROWS, _FEWEST_ROWS = 4000, 600
_PAIR_BUDGET = 20_000_000
_ROWS_PER_VALUE = 20
_ORDINARY_REPEATS = 4


def fingerprints(columns: Iterable[NDArray[Any]], rows: int) -> NDArray[np.uint64]:
    """A 64-bit hash of each row, the same in every process. Blanks equal one another."""
    hashes = np.zeros(rows, dtype=np.uint64)
    for column in columns:
        values = column + np.float64(0)
        values[np.isnan(values)] = np.inf
        hashes ^= values.view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return hashes


class Sample:
    """Rows in a random order.

    A repeated row is no further evidence for a rule, unless the table has so few possible rows
    that they all repeat.
    """

    def __init__(self, real: Features) -> None:
        self.real = real
        drawn = _drawn(real)
        part = real.take(drawn)
        hashes = fingerprints([*part.numbers.values(), *part.categories.values()], len(part))
        firsts = np.sort(np.unique(hashes, return_index=True)[1])
        self.rows = drawn if len(firsts) * _ORDINARY_REPEATS <= len(drawn) else drawn[firsts]
        self.features = real.take(self.rows)
        self.weight = len(real) / max(len(drawn), 1)
        """How many real rows each row stands for."""
        self.ordered = {
            name: np.sort(values[~np.isnan(values)])
            for name, values in self.features.numbers.items()
        }
        self.ranges = {
            name: (float(np.fmin.reduce(values)), float(np.fmax.reduce(values)))
            for name, values in real.numbers.items()
            if len(values)
        }
        """Each column's range over all rows; NaN for a blank column."""
        self.names = [name for name, (low, high) in self.ranges.items() if low < high]
        """The number columns that vary, which are the columns of `matrix`."""

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def matrix(self) -> FloatArray:
        return np.column_stack([self.features.numbers[name] for name in self.names])

    def share_within(self, name: str, low: FloatArray, high: FloatArray) -> FloatArray:
        """The share of a column's values that lies in each range."""
        ordered = self.ordered[name]
        inside = np.searchsorted(ordered, high, "right") - np.searchsorted(ordered, low)
        return np.maximum(inside, 1) / max(len(ordered), 1)


def _drawn(real: Features) -> IntArray:
    """Random rows, fewer for a wide table, and some more of each rare value of a category."""
    rng = np.random.default_rng(0)
    width = len(real.numbers) + len(real.categories)
    size = int(np.clip(_PAIR_BUDGET // max(width, 1) ** 2, _FEWEST_ROWS, _MOST_ROWS))
    if len(real) <= 2 * size:
        return rng.permutation(len(real))
    rows = rng.choice(len(real), size, replace=False)
    extra = [np.empty(0, dtype=np.intp)]
    for name, codes in real.categories.items():
        seen = np.bincount(codes[rows] + 1, minlength=len(real.levels[name]) + 1)
        if seen[1:].min(initial=_ROWS_PER_VALUE) < _ROWS_PER_VALUE:
            rare = np.flatnonzero((seen < _ROWS_PER_VALUE)[codes + 1])
            levels = codes[rare] + 1
            extra.append(
                rare[rng.random(len(rare)) * np.bincount(levels)[levels] < _ROWS_PER_VALUE]
            )
    return np.concatenate([rows, rng.permutation(np.setdiff1d(np.concatenate(extra), rows))[:size]])
