"""Random over-sampling."""

import numpy as np

from imbalance_gui.api import (
    Context,
    Copies,
    Dataset,
    Family,
    Method,
    NoOptions,
    Plan,
    hookimpl,
    share_evenly,
    shortfalls,
)


def resample(data: Dataset, options: NoOptions, context: Context) -> Plan:
    new = []
    for label, count in shortfalls(data, context):
        rows = data.rows(label)
        new.append(Copies(np.repeat(rows, share_evenly(count, len(rows), context.rng))))
    return Plan(new=new)


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="random-over",
            name="Random over-sampling",
            family=Family.OVER,
            summary="Repeats rare rows as they are; use it when no value may be made up.",
            resample=resample,
            common=True,
        )
    ]
