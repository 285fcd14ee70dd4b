"""The neighbourhood cleaning rule. Laurikkala, 2001."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api

from .enn import outvoted, voters_option


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = voters_option()


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    remove = outvoted(data, np.arange(len(data)), options.neighbors)
    crowded = np.flatnonzero(remove & np.isin(data.labels, api.smallest_classes(data)))
    around = data.neighbors(crowded, options.neighbors).rows
    remove[around[data.labels[around] != data.labels[crowded, None]]] = True
    return api.cleaned(data, context, remove, api.Tag("outvoted rare row", crowded))


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="ncr",
            name="Neighbourhood cleaning rule",
            family=api.Family.CLEAN,
            summary="Removes outvoted rows and those that crowd rare ones, to give the rare class "
            "room.",
            options=Options,
            resample=resample,
        )
    ]
