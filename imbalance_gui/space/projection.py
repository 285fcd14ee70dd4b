"""Two dimensions to look at: principal components, or the columns that best part the classes."""

from itertools import combinations

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Progress, no_progress

from .space import Space

Axis = str | int
"""A column's name, or the number of a principal component, from 0."""

_SAMPLE_ROWS = 3_000
_CELLS_AT_ONCE = 1_000_000
_BINS = 6
_COLUMNS_PAIRED = 8
_MOST_LEVELS = 8
# Columns are easier to read than components, which must do this much better to be shown.
_COMPONENTS_MARGIN = 1.5


class Projection:
    """Fitted on a sample with even classes, so that the rare ones shape the view too."""

    def __init__(self, space: Space) -> None:
        self.space = space
        rng = np.random.default_rng(0)
        share = max(20, _SAMPLE_ROWS // len(space.classes))
        classes = [space.rows(label) for label in range(len(space.classes))]
        self._sample = np.concatenate(
            [rng.choice(rows, min(share, len(rows)), replace=False) for rows in classes]
        )
        points = space.points_of(self._sample)
        self._center = points.mean(axis=0)
        self._directions = _principal_directions(points - self._center, rng)

    def components(self, space: Space, progress: Progress = no_progress) -> FloatArray:
        """The first two components of all rows of a space on the same scale, one line each."""
        size = max(1, _CELLS_AT_ONCE // max(1, len(self._center)))
        found = np.empty((2, len(space)))
        for start in range(0, len(space), size):
            progress(start / len(space))
            rows = np.arange(start, min(start + size, len(space)))
            found[:, rows] = self._project(space, rows)
        return found

    def best_axes(self) -> tuple[Axis, Axis]:
        features = self.space.features
        labels = features.labels[self._sample]
        columns = {name: _binned(values[self._sample]) for name, values in features.numbers.items()}
        columns |= {
            name: _grouped(codes[self._sample])
            for name, codes in features.categories.items()
            if len(features.levels[name]) <= _MOST_LEVELS
        }
        alone = sorted(columns, key=lambda name: -_separation([columns[name]], labels))
        shortlist = [name for name in columns if name in alone[:_COLUMNS_PAIRED]]
        views: dict[tuple[Axis, Axis], float] = {
            (x, y): _separation([columns[x], columns[y]], labels)
            for x, y in combinations(shortlist, 2)
        }
        if len(features.numbers) + len(features.categories) > 2 or not views:
            # Components of a few categories look well filled, but only scatter the same clumps.
            most = max((fill for _, fill in columns.values()), default=1.0)
            found = map(_binned, self._project(self.space, self._sample))
            components = [(bins, min(fill, most)) for bins, fill in found]
            views[0, 1] = _separation(components, labels) / _COMPONENTS_MARGIN
        return max(views, key=views.__getitem__)

    def _project(self, space: Space, rows: IntArray) -> FloatArray:
        return ((space.points_of(rows) - self._center) @ self._directions).T


def _principal_directions(centered: FloatArray, rng: np.random.Generator) -> FloatArray:
    """Subspace iteration: exact for narrow tables, and linear in the width of wide ones."""
    directions = np.zeros((centered.shape[1], 2))
    if not centered.any():
        return directions
    centered = centered / np.abs(centered).max()
    basis = rng.standard_normal((centered.shape[1], min(16, centered.shape[1])))
    for _ in range(6):
        basis = np.linalg.qr(centered.T @ (centered @ basis))[0]
    inner = centered @ basis
    found = (basis @ np.linalg.eigh(inner.T @ inner)[1])[:, ::-1][:, :2]
    largest = found[np.abs(found).argmax(axis=0), np.arange(found.shape[1])]
    directions[:, : found.shape[1]] = found * np.sign(largest)
    return directions


def _binned(values: FloatArray) -> tuple[IntArray, float]:
    """Each value's quantile bin, and from 0 to 1 how well the values fill an axis."""
    ordered = np.sort(values)
    bins = np.searchsorted(ordered, values) * _BINS // len(values)
    return bins, _fill(values)


def _grouped(codes: IntArray) -> tuple[IntArray, float]:
    """The same for a category, whose values, blank included, each have a bin."""
    return codes.astype(np.intp) + 1, _fill(codes)


def _fill(values: FloatArray | IntArray) -> float:
    counts = np.unique(values, return_counts=True)[1]
    effective = counts.sum() ** 2 / (counts**2).sum()
    return min(1.0, float(np.log(effective) / np.log(20)))


def _separation(axes: list[tuple[IntArray, float]], labels: IntArray) -> float:
    """How far above chance the other rows in a row's cell point to its class."""
    cells = np.ravel_multi_index([bins for bins, _ in axes], [bins.max() + 1 for bins, _ in axes])
    weights = 1 / np.bincount(labels)[labels]
    pairs = cells * (labels.max() + 1) + labels
    own = np.bincount(pairs, weights)[pairs] - weights
    everyone = np.bincount(cells, weights)[cells] - weights
    chance = 1 / weights.sum()
    share = np.divide(own, everyone, out=np.full(len(own), chance), where=everyone > 1e-12)
    gain = max(0.0, float(np.average(share, weights=weights) - chance)) + 0.01
    return gain * float(np.prod([fill for _, fill in axes]))
