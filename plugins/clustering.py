"""k-means that reports progress, and gives the same clusters on any number of cores."""

from functools import partial

import numpy as np

from imbalance_gui.api import FloatArray, IntArray, Progress, in_parallel

_CELLS_AT_ONCE = 1 << 17
_SEEDING_ROUNDS = 24
_MOST_PASSES = 40
_SETTLED = 0.002
"""Stop once a pass lowers the sum of squares by less than this share."""


def compact(points: FloatArray) -> tuple[FloatArray, FloatArray, float]:
    """Centre points and shrink them into single precision. Also gives the centre and the unit."""
    center = points.mean(axis=0)
    lines = points - center
    unit = float(max(lines.max(initial=0), -lines.min(initial=0))) or 1.0
    return np.divide(lines, unit, out=np.empty(lines.shape, np.float32)), center, unit


def assign(
    points: FloatArray, centers: FloatArray, progress: Progress
) -> tuple[IntArray, FloatArray]:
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

    in_parallel(block, range(0, len(points), 8 * step), progress)
    return nearest, np.maximum(squares, 0)


def cluster_centers(
    points: FloatArray, count: int, rng: np.random.Generator, progress: Progress
) -> FloatArray:
    """Lloyd's algorithm on `compact` points. A centre that loses all its points stays put."""
    centers, nearest, squares = _seeded(points, count, rng, progress)
    columns = np.ascontiguousarray(points.T)
    for done in range(1, _MOST_PASSES + 1):
        sizes = np.bincount(nearest, minlength=count)
        for position, column in enumerate(columns):
            progress(0)
            sums = np.bincount(nearest, column, count)
            np.divide(sums, sizes, out=centers[:, position], where=sizes > 0)
        before = squares.sum()
        nearest, squares = assign(points, centers, partial(_in_pass, progress, done))
        if squares.sum() >= before * (1 - _SETTLED):
            break
    return centers


def _in_pass(progress: Progress, passes: int, done: float) -> None:
    # Most runs settle in about ten passes.
    progress(1 - 0.85 ** (passes + done))


def _seeded(
    points: FloatArray, count: int, rng: np.random.Generator, progress: Progress
) -> tuple[FloatArray, IntArray, FloatArray]:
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
