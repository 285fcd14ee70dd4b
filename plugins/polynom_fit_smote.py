"""Polynomial-fitting SMOTE. Gazzah and Essoukri Ben Amara, 2008."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api

from .blending import random_blends

_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True, kw_only=True)
class Options:
    topology: str = api.choice(
        "star",
        choices={"star": "Star: towards the class's mean", "mesh": "Mesh: between any two rows"},
        label="Pattern",
        help="The lines along which new rows are placed.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        rows = data.rows(label)
        shares = api.share_evenly(count, len(rows), context.rng)
        if options.topology == "mesh":
            return [random_blends(rows, shares, context.rng)]
        points = data.points_of(rows)[:, : data.numeric]
        inward = points.mean(axis=0) - points
        lines = np.repeat(np.arange(len(rows)), shares)
        steps = (np.arange(1, count + 1) - (np.cumsum(shares) - shares)[lines]) / (
            shares[lines] + 1
        )
        values = np.empty((count, data.numeric))
        size = _CELLS_AT_ONCE // (data.numeric + 1) + 1
        for start in range(0, count, size):
            context.progress(start / count)
            at = slice(start, start + size)
            values[at] = points[lines[at]] + steps[at, None] * inward[lines[at]]
        return [api.Points(values, np.full(count, label), rows[lines])]

    return api.enlarged(data, context, grow)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="polynom-fit-smote",
            name="Polynomial-fit SMOTE",
            family=api.Family.OVER,
            summary="Fills in the rare class towards its middle; use it when that class is one "
            "compact group.",
            options=Options,
            resample=resample,
        )
    ]
