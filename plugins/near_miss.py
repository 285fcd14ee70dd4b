"""NearMiss 1, 2 and 3. Zhang and Mani, 2003."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api


@dataclass(frozen=True, kw_only=True)
class Options:
    version: str = api.choice(
        "1",
        choices={
            "1": "1: closest to the nearest rare rows",
            "2": "2: closest to the farthest rare rows",
            "3": "3: some around every rare row",
        },
        label="Version",
        help="Which rows of the larger classes stay.",
    )
    neighbors: int = api.integer(
        3,
        low=1,
        high=50,
        label="Neighbours",
        help="How many rare rows a distance is averaged over.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    k, smallest = options.neighbors, api.smallest_classes(data)[0]
    rare = data.rows(smallest)

    def choose(label: int, count: int) -> api.IntArray:
        rows = data.rows(label)
        if len(rare) < k:
            context.notice(
                f"{api.quoted(data.classes[smallest])} has only {api.counted(len(rare), 'row')}, "
                f"so distances were averaged over {len(rare)} instead of {k}."
            )
        if options.version == "2":
            return _lowest(rows, data.farthest(rows, k, rare).distances, count)
        pool = rows[:0]
        if options.version == "3":
            pool = np.unique(data.neighbors(rare, k, among=rows).rows)
        if len(pool) >= count:
            return _lowest(pool, -data.neighbors(pool, k, among=rare).distances, count)
        rest = np.setdiff1d(rows, pool, assume_unique=True)
        nearest = _lowest(rest, data.neighbors(rest, k, among=rare).distances, count - len(pool))
        return np.concatenate([pool, nearest])

    return api.reduced(data, context, choose)


def _lowest(rows: api.IntArray, distances: api.FloatArray, count: int) -> api.IntArray:
    return rows[np.argsort(distances.sum(axis=1), kind="stable")[:count]]


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="near-miss",
            name="NearMiss",
            family=api.Family.UNDER,
            summary="Keeps the common rows that look most like rare ones, to study the hard cases.",
            options=Options,
            resample=resample,
        )
    ]
