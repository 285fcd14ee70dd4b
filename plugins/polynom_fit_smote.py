"""Polynomial-fitting SMOTE. Gazzah and Essoukri Ben Amara, 2008."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import (
    Context,
    Dataset,
    Family,
    Method,
    NewRows,
    Plan,
    Points,
    Tag,
    choice,
    enlarged,
    hookimpl,
    share_evenly,
)

from .blending import (
    random_blends,
)

_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True, kw_only=True)
class Options:
    topology: str = choice(
        "star",
        choices={"star": "Star: towards the class's mean", "mesh": "Mesh: between any two rows"},
        label="Pattern",
        help="The lines along which new rows are placed.",
    )


def resample(data: Dataset, options: Options, context: Context) -> Plan:
    def grow(label: int, count: int) -> list[NewRows | Tag]:
        rows = data.rows(label)
        shares = share_evenly(count, len(rows), context.rng)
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
        return [Points(values, np.full(count, label), rows[lines])]

    return enlarged(data, context, grow)


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="polynom-fit-smote",
            name="Polynomial-fit SMOTE",
            family=Family.OVER,
            summary="Fills in the rare class towards its middle; use it when that class is one "
            "compact group.",
            options=Options,
            resample=resample,
        )
    ]
