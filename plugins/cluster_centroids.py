"""Under-sampling to the centres of k-means clusters."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api

from .clustering import cluster_centers, compact

_MOST_CANDIDATES = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Options:
    keep: str = api.choice(
        "rows",
        choices={"rows": "A real row near each centre", "centers": "The centres themselves"},
        label="Keep",
        help="A centre is the average of a group of rows, so it is a new row and not a real one.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    new: list[api.Points] = []
    work = np.where(context.targets < data.counts, context.targets * data.counts, 0)

    def choose(label: int, count: int) -> api.IntArray:
        def progress(done: float) -> None:
            context.progress((work[:label].sum() + done * work[label]) / work.sum())

        rows = data.rows(label)
        points, middle, unit = compact(data.points_of(rows), progress)
        centers = (
            cluster_centers(points, count, context.rng, progress).astype(float) * unit + middle
        )
        if options.keep == "rows":
            return _distinct_nearest(data, centers, rows)
        new.append(api.Points(centers, np.full(count, label)))
        return rows[:0]

    return api.Plan(keep=api.reduced(data, context, choose).keep, new=new)


def _distinct_nearest(
    data: api.Dataset, centers: api.FloatArray, rows: api.IntArray
) -> api.IntArray:
    """Give each centre its nearest row; one that finds that row taken gets its next nearest."""
    taken = np.zeros(len(data), dtype=bool)
    k = 1
    while len(centers):
        found = data.nearest(centers, k, among=rows[~taken[rows]]).rows
        waiting = np.arange(len(centers))
        for choices in found.T:
            wanted, first = np.unique(choices[waiting], return_index=True)
            waiting = np.delete(waiting, first[~taken[wanted]])
            taken[wanted] = True
        centers = centers[waiting]
        k = min(8 * k, _MOST_CANDIDATES // (len(centers) + 1) + 1)
    return np.flatnonzero(taken)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="cluster-centroids",
            name="Cluster centroids",
            family=api.Family.UNDER,
            summary="Keeps one typical row from each group of similar rows, to shrink a class but "
            "keep its variety.",
            options=Options,
            resample=resample,
        )
    ]
