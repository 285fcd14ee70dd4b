from dataclasses import dataclass

import numpy as np

from imbalance_gui import api


@dataclass(frozen=True)
class Options:
    neighbors: int = api.integer(3, low=1, high=20, label="Neighbours", help="Rows to pair with.")


def resample(data, options, context):
    def grow(label, count):
        rows = data.rows(label)
        nearest = api.class_neighbors(data, context, label, options.neighbors)
        line, place = context.rng.integers(nearest.shape, size=(count, 2)).T
        return [api.Blends(rows[line], nearest[line, place], np.full(count, 0.5))]

    return api.enlarged(data, context, grow)


@api.hookimpl
def resampling_methods():
    return [
        api.Method(
            id="midpoints",
            name="Midpoints",
            family=api.Family.OVER,
            summary="Adds rows half-way between similar rare rows.",
            options=Options,
            resample=resample,
        )
    ]
