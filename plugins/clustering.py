"""k-means that reports progress, and gives the same clusters on any number of cores."""

from functools import partial

import numpy as np

from imbalance_gui import api

_CELLS_AT_ONCE = 1 << 17
_SEEDING_ROUNDS = 24
_MOST_PASSES = 40
_SETTLED = 0.002
"""Stop once a pass lowers the sum of squares by less than this share."""


def compact(
    points: api.FloatArray, progress: api.Progress
) -> tuple[api.FloatArray, api.FloatArray, float]:
    """Centre points and shrink them into single precision. Also gives the centre and the unit."""
    center = np.median(points[:: len(points) // 256 + 1], axis=0)
    unit = float(max(points.max(initial=0), -points.min(initial=0))) or 1.0
    lines = np.empty(points.shape, np.float32)
    step = _CELLS_AT_ONCE // (points.shape[1] + 1) + 1
    for start in range(0, len(points), step):
        progress(0)
        lines[start : start + step] = (points[start : start + step] - center) / unit
    return lines, center, unit


def assign(
    points: api.FloatArray, centers: api.FloatArray, progress: api.Progress
) -> tuple[api.IntArray, api.FloatArray]:
    """Each point's nearest centre, and its squared distance."""
    columns = np.ascontiguousarray(-2 * centers.T)
    lengths = np.einsum("ij,ij->i", centers, centers)
    nearest, squares = np.empty(len(points), np.intp), np.empty(len(points))
    step = max(32, _CELLS_AT_ONCE // len(centers))

    def block(first: int) -> None:
        for start in range(first, min(first + 8 * step, len(points)), step):
            at = slice(start, start + step)
            products = points[at] @ columns
            products += lengths
            nearest[at] = products.argmin(axis=1)
            squares[at] = products[np.arange(len(products)), nearest[at]]
            squares[at] += np.einsum("ij,ij->i", points[at], points[at])

    api.in_parallel(block, range(0, len(points), 8 * step), progress)
    return nearest, np.maximum(squares, 0)


def cluster_centers(
    points: api.FloatArray, count: int, rng: np.random.Generator, progress: api.Progress
) -> api.FloatArray:
    """Lloyd's algorithm on `compact` points. A centre that loses all its points stays put."""
    centers, nearest, squares = _seeded(points, count, rng, progress)
    for done in range(1, _MOST_PASSES + 1):
        sizes = np.bincount(nearest, minlength=count)
        for position, column in enumerate(points.T):
            progress(0)
            sums = np.bincount(nearest, column, count)
            np.divide(sums, sizes, out=centers[:, position], where=sizes > 0)
        before = squares.sum()
        nearest, squares = assign(points, centers, partial(_in_pass, progress, done))
        if squares.sum() >= before * (1 - _SETTLED):
            break
    return centers


def _in_pass(progress: api.Progress, passes: int, done: float) -> None:
    # Most runs settle in about ten passes.
    progress(1 - 0.85 ** (passes + done))


def _seeded(
    points: api.FloatArray, count: int, rng: np.random.Generator, progress: api.Progress
) -> tuple[api.FloatArray, api.IntArray, api.FloatArray]:
    """k-means++, drawing several centres a round so that many centres cost a single pass."""
    centers = np.empty((count, points.shape[1]), np.float32)
    nearest, squares = np.zeros(len(points), np.intp), np.full(len(points), np.inf)
    ends = np.unique(np.linspace(1, count, _SEEDING_ROUNDS).round().astype(int))
    for start, end in zip([0, *ends], ends, strict=False):
        # Whoever wins a race of exponential times is drawn in proportion to their weight.
        speeds = (squares + 1e-30 if start else 1) / rng.exponential(size=len(points))
        centers[start:end] = points[np.sort(np.argpartition(speeds, start - end)[start - end :])]
        found, gaps = assign(points, centers[start:end], lambda _: progress(0))
        nearer = gaps < squares
        nearest[nearer], squares[nearer] = found[nearer] + start, gaps[nearer]
        _in_pass(progress, 0, end / count)
    return centers, nearest, squares
