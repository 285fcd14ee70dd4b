"""k-means SMOTE. Douzas, Bacao and Last, 2018."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from imbalance_gui import api

from .blending import blends, neighbors_option, plain_smote
from .clustering import assign, cluster_centers, compact

_ROWS_A_CLUSTER = 200
"""The centres of a large table are found from a sample of this many rows for each."""
_MOST_COMPARED = 200


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option()
    clusters: int = api.integer(
        20,
        low=1,
        high=500,
        label="Clusters",
        help="How many groups of similar rows to look for. More finds smaller pockets.",
    )
    threshold: float = api.number(
        0.5,
        low=0,
        high=1,
        label="Least share of a cluster",
        help="Rows are added only in clusters where the class has at least this share of the rows.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    k, rng = options.neighbors, context.rng
    clustered = cache(lambda: _clusters(data, options.clusters, context))

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        rows, name = data.rows(label), api.quoted(data.classes[label])
        homes, sizes = clustered()[rows], np.bincount(clustered())
        own = np.bincount(homes, minlength=len(sizes))
        shares = np.where(own > 1, own / np.maximum(sizes, 1), -1)
        if shares.max() < 0:
            return [plain_smote(data, context, label, count, k, "No cluster has two rows of {}")]
        threshold = options.threshold
        if shares.max() < threshold:
            threshold *= shares.max()
            context.notice(
                f"{name} is under {options.threshold:.0%} of every cluster, so the clusters where "
                f"it is at least {threshold:.1%} were used instead."
            )
        groups = [rows[homes == cluster] for cluster in np.flatnonzero(shares >= threshold)]
        sparsity = np.array([_log_sparsity(data, group, rng) for group in groups])
        quotas = api.share_by_weight(count, np.exp(sparsity - sparsity.max()), rng)
        new: list[api.NewRows | api.Tag] = [api.Tag("in a chosen cluster", np.concatenate(groups))]
        for group, quota in zip(groups, quotas, strict=True):
            if not quota:
                continue
            if len(group) <= k:
                context.notice(f"Fewer than {k} neighbours were used in small clusters of {name}.")
            neighbors = data.neighbors(group, k, among=group).rows
            new.append(blends(group, neighbors, api.share_evenly(quota, len(group), rng), rng))
        return new

    return api.enlarged(data, context, grow)


def _clusters(data: api.Dataset, most: int, context: api.Context) -> api.IntArray:
    count = max(1, min(most, len(data) // 5))
    if count < most:
        context.notice(f"The table is small, so it was split into {api.counted(count, 'cluster')}.")
    sample = points = compact(data.points, context.progress)[0]
    if len(points) > _ROWS_A_CLUSTER * count:
        sample = points[context.rng.choice(len(points), _ROWS_A_CLUSTER * count, replace=False)]
    centers = cluster_centers(sample, count, context.rng, lambda done: context.progress(done / 4))
    return assign(points, centers, lambda _: context.progress(0))[0]


def _log_sparsity(data: api.Dataset, rows: api.IntArray, rng: np.random.Generator) -> float:
    """The log of (mean distance between the rows) ^ columns ÷ their number."""
    some = rows if len(rows) <= _MOST_COMPARED else rng.choice(rows, _MOST_COMPARED, replace=False)
    # A mean needs no exact distances, so one matrix product gives them all.
    points = data.points[some] - data.points[some[0]]
    [products] = api.in_parallel(lambda lines: lines @ lines.T, [points], lambda _: None)
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    mean = np.sqrt(np.maximum(squares, 0)).sum() / (len(some) * (len(some) - 1))
    columns = data.numeric + data.categories.shape[1]
    return columns * np.log(max(mean, 1e-300)) - np.log(len(rows))


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="kmeans-smote",
            name="k-means SMOTE",
            family=api.Family.OVER,
            summary="Adds rows inside clusters of rare rows; for when they form separate groups.",
            options=Options,
            resample=resample,
        )
    ]
