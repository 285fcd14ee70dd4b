"""Working out where an outside sampler's rows came from, given only their numbers."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from imbalance_gui.messages import Progress

from .arrays import BoolArray, FloatArray, IntArray
from .dataset import Dataset
from .plan import Blends, Copies, NewRows, Points
from .threads import in_parallel

_TOLERANCE = 1e-6
"""Relative to a row's length. It lets through a sampler that works in single precision."""
_MOST_ANCHORS = 32
_TRIAL_ROWS = 64
_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Traced:
    """One class's returned rows: the real ones, and the rest."""

    kept: IntArray
    copies: IntArray
    values: FloatArray


def matched(data: Dataset, label: int, values: FloatArray) -> Traced:
    """Tell the returned rows of a class that are real from those that are new.

    Neither their order nor a sampler's own `sample_indices_` can be relied on for that.
    """
    rows = data.rows(label)
    real = data.points_of(rows)
    weights = np.random.default_rng(0).random(real.shape[1])
    keys, wanted = (np.einsum("ij,j->i", lines, weights) for lines in (real, values))
    order = np.argsort(keys, kind="stable")
    twins = order.take(np.searchsorted(keys[order], wanted), mode="clip")
    same = (real[twins] == values).all(axis=1)
    if len(rest := np.flatnonzero(~same)):
        nearest = data.nearest(values[rest], 1, among=rows)
        twins[rest] = np.searchsorted(rows, nearest.rows[:, 0])
        same[rest] = _negligible(values[rest] - real[twins[rest]], values[rest])
    # A row returned n times stands for the first n real rows identical to it; more are copies.
    heads = np.searchsorted(keys[order], keys)
    first, earlier = order[heads], np.argsort(order) - heads
    apart = (real[first] != real).any(axis=1)
    first[apart], earlier[apart] = np.flatnonzero(apart), 0
    returned = np.bincount(first[twins[same]], minlength=len(rows))
    kept = earlier < returned[first]
    surplus = returned - np.bincount(first[kept], minlength=len(rows))
    return Traced(rows[kept], np.repeat(rows, surplus), values[~same])


def explained(
    data: Dataset, label: int, copies: IntArray, values: FloatArray, progress: Progress
) -> list[NewRows]:
    """Describe new rows as blends where they lie between two real rows, and as points if not."""
    new: list[NewRows] = [Copies(copies)]
    rows = data.rows(label)
    for pool in (rows, np.arange(len(data))):
        if not len(values) or len(rows) < 2:
            break
        # A trial spares the search where the sampler does not interpolate within this pool.
        trial = values[:: max(1, len(values) // _TRIAL_ROWS)]
        if len(_segments(data, trial, rows, pool, progress)[0]):
            lines, blends = _segments(data, values, rows, pool, progress)
            new.append(blends)
            values = np.delete(values, lines, axis=0)
    return [*new, Points(values, np.full(len(values), label))]


def _negligible(gaps: FloatArray, values: FloatArray) -> BoolArray:
    return np.logical_and.reduce(np.abs(gaps) <= _TOLERANCE * (np.abs(values) + 0.01), axis=1)


def _segments(
    data: Dataset, values: FloatArray, rows: IntArray, pool: IntArray, progress: Progress
) -> tuple[IntArray, Blends]:
    """Find the values that lie between one of `rows` and one of `pool`."""
    anchors = data.nearest(values, _MOST_ANCHORS, among=rows).rows
    ends = data.points_of(pool)
    source, partner, step = anchors[:, 0].copy(), np.full(len(values), -1), np.zeros(len(values))
    size = max(1, _CELLS_AT_ONCE // len(pool))
    for candidates in anchors.T:
        lines = np.flatnonzero(partner < 0)
        if not len(lines):
            break
        starts, places = data.points_of(candidates[lines]), values[lines]
        pieces = [slice(start, start + size) for start in range(0, len(lines), size)]
        beyond = partial(_beyond, starts, places, ends)
        far = np.concatenate(in_parallel(beyond, pieces, lambda _: progress(0)))
        spans = ends[far] - starts
        lengths = np.maximum(np.einsum("ij,ij->i", spans, spans), 1e-300)
        steps = np.einsum("ij,ij->i", places - starts, spans) / lengths
        sizes = np.abs(starts) + np.abs(spans)
        hit = (steps <= 1) & _negligible(starts + steps[:, None] * spans - places, sizes)
        lines = lines[hit]
        source[lines], partner[lines], step[lines] = candidates[lines], pool[far[hit]], steps[hit]
    lines = np.flatnonzero(partner >= 0)
    return lines, Blends(source[lines], partner[lines], step[lines])


def _beyond(starts: FloatArray, places: FloatArray, ends: FloatArray, at: slice) -> IntArray:
    """For each ray from a start through a place, the nearest end of those that lie on it."""
    origins, ends = starts[at] - ends[0], ends - ends[0]
    ways = places[at] - starts[at]
    reach = np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-150)
    ways /= reach
    along = ways @ ends.T - np.einsum("ij,ij->i", ways, origins)[:, None]
    squares = np.einsum("ij,ij->i", ends, ends) - 2 * origins @ ends.T
    squares += np.einsum("ij,ij->i", origins, origins)[:, None]
    # The slight preference for short segments settles rows that lie in one line.
    off = squares * (1 + 1e-10) - along**2
    return np.where(along >= reach, off, np.inf).argmin(axis=1)
