"""NearMiss 1, 2 and 3. Zhang and Mani, 2003."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import (
    Context,
    Dataset,
    Family,
    FloatArray,
    IntArray,
    Method,
    Plan,
    choice,
    counted,
    hookimpl,
    integer,
    quoted,
    reduced,
    smallest_classes,
)


@dataclass(frozen=True, kw_only=True)
class Options:
    version: str = choice(
        "1",
        choices={
            "1": "1: closest to the nearest rare rows",
            "2": "2: closest to the farthest rare rows",
            "3": "3: some around every rare row",
        },
        label="Version",
        help="Which rows of the larger classes stay.",
    )
    neighbors: int = integer(
        3,
        low=1,
        high=50,
        label="Neighbours",
        help="How many rare rows a distance is averaged over.",
    )


def resample(data: Dataset, options: Options, context: Context) -> Plan:
    k, smallest = options.neighbors, smallest_classes(data)[0]
    rare = data.rows(smallest)

    def choose(label: int, count: int) -> IntArray:
        rows = data.rows(label)
        if len(rare) < k:
            context.notice(
                f"{quoted(data.classes[smallest])} has only {counted(len(rare), 'row')}, so "
                f"distances were averaged over {len(rare)} instead of {k}."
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

    return reduced(data, context, choose)


def _lowest(rows: IntArray, distances: FloatArray, count: int) -> IntArray:
    return rows[np.argsort(distances.sum(axis=1), kind="stable")[:count]]


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="near-miss",
            name="NearMiss",
            family=Family.UNDER,
            summary="Keeps the common rows that look most like rare ones, to study the hard cases.",
            options=Options,
            resample=resample,
        )
    ]
