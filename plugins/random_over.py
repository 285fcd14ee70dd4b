"""Random over-sampling."""

import numpy as np

from imbalance_gui import api


def resample(data: api.Dataset, options: api.NoOptions, context: api.Context) -> api.Plan:
    new = []
    for label, count in api.shortfalls(data, context):
        rows = data.rows(label)
        new.append(api.Copies(np.repeat(rows, api.share_evenly(count, len(rows), context.rng))))
    return api.Plan(new=new)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="random-over",
            name="Random over-sampling",
            family=api.Family.OVER,
            summary="Repeats rare rows as they are; use it when no value may be made up.",
            resample=resample,
            common=True,
        )
    ]
