"""Find the few columns of a matrix whose weighted sum gives another column almost exactly."""

import math
from collections.abc import Iterator

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray

_CLOSE = 0.02
"""The share of a column's variance that a fit may leave, and still be worth testing as a rule."""
_EXACT = 1e-22
_SPARE_ROWS = 6
_SHORTLIST = 48


class Regressions:
    """Forward selection by least squares. A fit uses the rows that have all of its columns."""

    def __init__(self, matrix: FloatArray) -> None:
        self._blank = ~np.isfinite(matrix)
        present = np.maximum((~self._blank).sum(axis=0), 1)
        values = np.where(self._blank, 0, matrix)
        sizes = np.abs(values).max(axis=0)
        values /= np.where(sizes > 0, sizes, 1)
        values = np.where(self._blank, 0, values - values.sum(axis=0) / present)
        spreads = np.sqrt((values**2).sum(axis=0) / present)
        self._scales = sizes * spreads
        self._values = values / np.where(spreads > 1e-14, spreads, np.inf)
        self._correlations = self._values.T @ self._values / np.sqrt(np.outer(present, present))

    def predictable(self) -> BoolArray | None:
        """The columns that all others together fit closely; None if the rows are too few to say."""
        values = self._values[~self._blank.any(axis=1)]
        rows, width = values.shape
        if rows < width + 8:
            return None
        values = values - values.mean(axis=0)
        inverse = np.linalg.inv(values.T @ values + 1e-8 * rows * np.eye(width))
        return 1 / np.diag(inverse) / (rows - width) <= _CLOSE

    def fits(
        self, target: int, allowed: BoolArray, most: int, patient: bool
    ) -> Iterator[tuple[IntArray, FloatArray]]:
        """Ever closer fits, as columns and weights. Unless patient, stop at a chance gain."""
        luck = 0 if patient else 2 * math.log(allowed.sum() + 1) + 3
        first = np.where(allowed, self._correlations[target] ** 2, 0)
        rows = np.flatnonzero(~self._blank[:, target])
        if not first.any() or first.max() * len(rows) < luck / 2:
            return
        places = np.append(self._shortlist(target, first), target)
        values, blank = self._values[np.ix_(rows, places)], self._blank[np.ix_(rows, places)]
        left = values - values.mean(axis=0)
        chosen: list[int] = []
        best = _CLOSE * 2
        while len(chosen) < most and len(left) > len(chosen) + _SPARE_ROWS:
            sizes = np.einsum("ij,ij->j", left, left)
            usable = sizes[:-1] > _EXACT * len(left)
            if blank.any():
                usable &= len(left) - blank[:, :-1].sum(axis=0) > len(chosen) + _SPARE_ROWS
            gains = np.where(usable, (left[:, -1] @ left[:, :-1]) ** 2 / sizes[:-1], 0)
            pick = int(gains.argmax())
            if gains[pick] * len(left) <= luck * sizes[-1] * (1 if chosen else 0.5):
                return
            chosen.append(pick)
            if blank[:, pick].any():
                values, blank = values[~blank[:, pick]], blank[~blank[:, pick]]
                basis = np.linalg.qr(np.column_stack([np.ones(len(values)), values[:, chosen]]))[0]
                left = values - basis @ (basis.T @ values)
            else:
                left -= np.outer(left[:, pick], left[:, pick] @ left / sizes[pick])
            error = left[:, -1] @ left[:, -1] / len(left)
            if error <= best / 2:
                best = error
                kept, weights = _pruned(values[:, chosen], values[:, -1])
                columns = places[chosen][kept]
                yield columns, weights * self._scales[target] / self._scales[columns]
            if error <= _EXACT:
                return

    def _shortlist(self, target: int, first: FloatArray) -> IntArray:
        """The columns that follow the target best, alone or once the best of them is taken out."""
        places = np.flatnonzero(first)
        if len(places) <= 2 * _SHORTLIST:
            return places
        best = first.argmax()
        shared = self._correlations[best, places]
        second = self._correlations[target, places] - self._correlations[target, best] * shared
        second = second**2 / np.maximum(1 - shared**2, 1e-12)
        tops = [np.argsort(-score, kind="stable")[:_SHORTLIST] for score in (first[places], second)]
        return places[np.union1d(*tops)]


def _pruned(columns: FloatArray, target: FloatArray) -> tuple[IntArray, FloatArray]:
    """Drop the columns that later picks made needless. Give those left, and their weights."""
    columns, target = columns - columns.mean(axis=0), target - target.mean()
    kept = np.arange(columns.shape[1])
    while True:
        inverse = np.linalg.pinv(columns[:, kept])
        weights = inverse @ target
        error = np.sum((target - columns[:, kept] @ weights) ** 2)
        losses = weights**2 / np.sum(inverse**2, axis=1)
        if len(kept) == 1 or losses.min() > max(error / 4, _EXACT * len(target)):
            return kept, weights
        kept = np.delete(kept, losses.argmin())
