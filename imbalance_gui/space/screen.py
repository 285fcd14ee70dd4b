"""Cheap bounds on distances, from single-precision matrix products."""

import numpy as np

from imbalance_gui.api import FloatArray, IntArray

from .cloud import Cloud
from .scale import encode_categories, encoded_width

_MOST_LEVELS = 48
"""A category column with more values shares this many coordinates among them."""
_ROWS_AT_ONCE = 4096
_TINY = 1e-30
"""Covers what single precision loses to underflow."""


class Screen:
    """Lays rows out so that one product of a query and a reference bounds their distance.

    A query is [−2q, 1, |q|² − limit] and a reference [r, |r|², 1], so their product is the squared
    distance less the limit. Both squared lengths are moved by more than rounding can move the
    product: down for a lower bound, up for an upper one.
    """

    def __init__(self, queries: Cloud, references: Cloud) -> None:
        sample = references.numbers[:: max(1, len(references) // 256)]
        self._center = np.sort(sample, axis=0)[len(sample) // 2]
        reach = max(
            max(cloud.numbers.max(initial=1), -cloud.numbers.min(initial=0))
            for cloud in (queries, references)
        )
        # A power of two, so that shrinking into single precision's range rounds nothing.
        self._factor = 2.0 ** min(0, 40 - int(np.frexp(reach)[1]))
        sizes = np.maximum(*(c.codes.max(axis=0, initial=0) for c in (queries, references))) + 1
        self._sizes = tuple(min(int(size), _MOST_LEVELS) for size in sizes)
        self.unseen = int(np.count_nonzero(sizes > _MOST_LEVELS))
        """The most by which shared coordinates understate a squared distance."""
        self.width = references.numbers.shape[1] + encoded_width(self._sizes)
        self._margin = (self.width + 8) * 2.0**-22

    def coordinates(self, cloud: Cloud) -> FloatArray:
        """Double-precision coordinates, in which distances are true but for `unseen`."""
        lines = np.zeros((len(cloud), self.width))
        self._fill(cloud, lines, 1.0)
        return lines

    def references(self, cloud: Cloud, order: IntArray, side: int) -> FloatArray:
        """Lay out rows in the given order. `side` is −1 for lower bounds and 1 for upper ones."""
        lines = np.zeros((len(order), self.width + 2), dtype=np.float32)
        for start in range(0, len(order), _ROWS_AT_ONCE):
            part = lines[start : start + _ROWS_AT_ONCE]
            rows = cloud.take(order[start : start + _ROWS_AT_ONCE])
            part[:, -2] = self._lengths(rows, part, side)
        lines[:, -1] = 1
        return lines

    def queries(self, cloud: Cloud, side: int) -> tuple[FloatArray, FloatArray]:
        """Lay out rows with no limit yet, and give the squared lengths that `limit` needs."""
        lines = np.zeros((len(cloud), self.width + 2), dtype=np.float32)
        lengths = self._lengths(cloud, lines, side)
        lines *= -2
        lines[:, -2] = 1
        return lines, lengths

    def limit(self, lines: FloatArray, lengths: FloatArray, squares: FloatArray, side: int) -> None:
        """Set the squared distance that each query's products are measured against."""
        limits = squares * self._factor**2
        lines[:, -1] = lengths - limits + side * (np.abs(limits) * self._margin + _TINY)

    def _lengths(self, cloud: Cloud, lines: FloatArray, side: int) -> FloatArray:
        self._fill(cloud, lines, self._factor)
        squares = np.einsum("ij,ij->i", lines, lines).astype(np.float64)
        return squares * (1 + side * self._margin)

    def _fill(self, cloud: Cloud, lines: FloatArray, factor: float) -> None:
        numeric = cloud.numbers.shape[1]
        centered = cloud.numbers - self._center
        encode_categories(cloud.codes, self._sizes, lines[:, numeric:])
        if factor != 1:
            centered *= factor
            lines *= factor
        lines[:, :numeric] = centered
