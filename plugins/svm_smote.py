"""SVM-SMOTE. Nguyen, Cooper and Kamei, 2011."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from imbalance_gui import api

from .blending import blends, danger_neighbors_option, neighbors_option, outsiders, plain_smote

_MOST_ROWS = 3000
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option()
    danger_neighbors: int = danger_neighbors_option()
    out_step: float = api.number(
        0.5,
        low=0,
        high=1,
        label="Outward step",
        help="How far a safe row may step away from a neighbour, as a share of the way to it.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    k, rng = options.neighbors, context.rng

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        support = _support_vectors(data, context, label)
        others, m = outsiders(data, label, options.danger_neighbors, support)
        sources, safe = support[others < m], 2 * others[others < m] < m
        noise = api.Tag("noise", support[others == m])
        if not len(sources):
            reason = "No row of {} is on the boundary without being surrounded by other classes"
            return [plain_smote(data, context, label, count, k, reason), noise]
        shares = api.share_evenly(count, len(sources), rng)
        new = blends(sources, api.class_neighbors(data, context, label, k, sources), shares, rng)
        new.step[:] *= np.repeat(np.where(safe, -options.out_step, 1), shares)
        return [
            new,
            api.Tag("danger", sources[~safe]),
            noise,
            api.Tag("safe on the boundary", sources[safe]),
        ]

    return api.enlarged(data, context, grow)


def _support_vectors(data: api.Dataset, context: api.Context, label: int) -> api.IntArray:
    """The class's rows on or inside the margin of an SVM that parts it from all the others."""
    rows, rest = data.rows(label), np.flatnonzero(data.labels != label)
    if not len(rest):
        return rest
    own = rows
    if len(data) > _MOST_ROWS:
        context.notice(
            f"The boundary was found from a sample of {_MOST_ROWS:,} of the {len(data):,} rows."
        )
        size = min(len(rows), max(_MOST_ROWS // 3, _MOST_ROWS - len(rest)))
        own = context.rng.choice(rows, size, replace=False)
        rest = context.rng.choice(rest, _MOST_ROWS - size, replace=False)
    sample = np.sort(np.concatenate([own, rest]))
    points, inside = data.points_of(sample), data.labels[sample] == label
    gamma = 1 / (points.shape[1] * points.var() or 1)
    kernel = np.empty((len(points), len(points)))
    _in_pieces(lambda at: _kernel(points[at], points, gamma, kernel[at]), len(points), context)
    svm = api.interruptibly(lambda: _fitted(kernel, inside), context.progress)
    support = sample[svm.support_[inside[svm.support_]]]
    if len(own) == len(rows):
        return np.sort(support)
    unseen = np.setdiff1d(rows, own)
    places, vectors = data.points_of(unseen), points[svm.support_]
    margins = _in_pieces(
        lambda at: _kernel(places[at], vectors, gamma) @ svm.dual_coef_[0], len(unseen), context
    )
    return np.union1d(support, unseen[np.concatenate(margins) + svm.intercept_[0] <= 1])


def _fitted(kernel: api.FloatArray, inside: api.BoolArray) -> Any:
    from sklearn import config_context
    from sklearn.svm import SVC

    with config_context(assume_finite=True):
        return SVC(kernel="precomputed").fit(kernel, inside)


def _in_pieces(
    work: Callable[[slice], api.FloatArray], rows: int, context: api.Context
) -> list[api.FloatArray]:
    pieces = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, rows, _ROWS_AT_ONCE)]
    return api.in_parallel(work, pieces, lambda _: context.progress(0))


def _kernel(
    points: api.FloatArray, others: api.FloatArray, gamma: float, out: api.FloatArray | None = None
) -> api.FloatArray:
    """The Gaussian kernel by matrix product, which is far quicker than the SVM's own."""
    one, other = ((p - others[0]) * np.sqrt(gamma) for p in (points, others))
    left = np.column_stack([2 * one, -np.square(one).sum(axis=1), np.ones(len(one))])
    right = np.column_stack([other, np.ones(len(other)), -np.square(other).sum(axis=1)])
    # The SVM keeps its kernel in single precision anyway.
    return np.exp(left @ right.T, out=out, dtype=np.float32)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="svm-smote",
            name="SVM-SMOTE",
            family=api.Family.OVER,
            summary="Adds rows along the boundary that a model finds, and pushes it out where that "
            "is safe.",
            options=Options,
            resample=resample,
        )
    ]
