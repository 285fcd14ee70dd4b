"""The neighbourhood cleaning rule. Laurikkala, 2001."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import (
    Context,
    Dataset,
    Family,
    Method,
    Plan,
    Tag,
    cleaned,
    hookimpl,
    smallest_classes,
)

from .enn import outvoted, voters_option


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = voters_option()


def resample(data: Dataset, options: Options, context: Context) -> Plan:
    remove = outvoted(data, np.arange(len(data)), options.neighbors)
    crowded = np.flatnonzero(remove & np.isin(data.labels, smallest_classes(data)))
    around = data.neighbors(crowded, options.neighbors).rows
    remove[around[data.labels[around] != data.labels[crowded, None]]] = True
    return cleaned(data, context, remove, Tag("outvoted rare row", crowded))


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="ncr",
            name="Neighbourhood cleaning rule",
            family=Family.CLEAN,
            summary="Removes outvoted rows and those that crowd rare ones, to give the rare class "
            "room.",
            options=Options,
            resample=resample,
        )
    ]
