"""Cheap bounds on distances, from single-precision matrix products."""

import numpy as np

from imbalance_gui.api import FloatArray, IntArray, in_parallel
from imbalance_gui.messages import Progress

from .cloud import Cloud
from .scale import encode_categories, encoded_width

LOWER, UPPER = -1, 1

_MOST_LEVELS = 48
"""A category column with more values shares this many coordinates among them."""
_CELLS_AT_ONCE = 1 << 18
_TINY = 1e-30
"""Covers what single precision loses to underflow."""


class Screen:
    """Lays rows out so that the product of a query and a reference bounds their squared distance.

    A query is [−2q, 1, |q|²] and a reference [r, |r|², 1]. Both squared lengths are moved by more
    than rounding can move the product: down for a lower bound, up for an upper one.
    """

    def __init__(self, queries: Cloud, references: Cloud) -> None:
        sample = references.numbers[:: max(1, len(references) // 256)]
        self._center = np.sort(sample, axis=0)[len(sample) // 2]
        reach = max(queries.reach, references.reach)
        # A power of two, so that shrinking into single precision's range rounds nothing.
        self._factor = 2.0 ** min(0, 40 - int(np.frexp(reach)[1]))
        self.unit = self._factor**2
        """What a squared distance of 1 is in products."""
        sizes = np.maximum(queries.sizes, references.sizes)
        self._sizes = tuple(min(int(size), _MOST_LEVELS) for size in sizes)
        self.unseen = int(np.count_nonzero(sizes > _MOST_LEVELS)) * self.unit
        """The most by which shared coordinates understate a squared distance."""
        self.width = references.numbers.shape[1] + encoded_width(self._sizes)
        self._margin = (self.width + 8) * 2.0**-22

    def coordinates(self, cloud: Cloud) -> FloatArray:
        """Double-precision coordinates, in which distances are true but for `unseen`."""
        if not self._sizes:
            return cloud.numbers
        numeric = cloud.numbers.shape[1]
        lines = np.zeros((len(cloud), self.width))
        lines[:, :numeric] = cloud.numbers
        encode_categories(cloud.codes, self._sizes, lines[:, numeric:])
        return lines

    def references(
        self, cloud: Cloud, order: IntArray, side: int, progress: Progress
    ) -> FloatArray:
        """Lay out some rows, in the given order."""
        lines = np.zeros((len(order), self.width + 2), dtype=np.float32)
        step = max(64, _CELLS_AT_ONCE // lines.shape[1])

        def fill(start: int) -> None:
            part = lines[start : start + step]
            part[:, -2] = self._fill(cloud.take(order[start : start + step]), part, side)
            part[:, -1] = 1

        in_parallel(fill, range(0, len(order), step), lambda _: progress(0))
        return lines

    def queries(self, cloud: Cloud, side: int) -> FloatArray:
        lines = np.zeros((len(cloud), self.width + 2), dtype=np.float32)
        lengths = self._fill(cloud, lines, side)
        lines *= -2
        lines[:, -2], lines[:, -1] = 1, lengths
        return lines

    def slack(self, queries: FloatArray, products: FloatArray) -> FloatArray:
        """The most by which each query's product can differ from the true squared distance."""
        # A reference's squared length is at most twice the query's plus twice the distance's.
        return 8 * self._margin * (np.abs(queries[:, -1]) + np.abs(products)) + self.unseen + _TINY

    def _fill(self, cloud: Cloud, lines: FloatArray, side: int) -> FloatArray:
        numeric = cloud.numbers.shape[1]
        centered = cloud.numbers - self._center
        encode_categories(cloud.codes, self._sizes, lines[:, numeric:])
        if self._factor != 1:
            centered *= self._factor
            lines[:] = lines.astype(np.float64) * self._factor
        lines[:, :numeric] = centered
        return np.einsum("ij,ij->i", lines, lines) * (1 + side * self._margin) + side * _TINY
