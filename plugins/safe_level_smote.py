"""Safe-Level-SMOTE. Bunkhumpornpat, Sinapiromsaran and Lursinsap, 2009."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api

from .blending import blends, neighbors_option, outsiders, plain_smote


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option(
        "How many of a row's most similar rows decide how safe it is, and may be blended with it."
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    k, rng = options.neighbors, context.rng

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        rows = data.rows(label)
        others, m = outsiders(data, label, k)
        levels = np.zeros(len(data))
        levels[rows] = m - others
        sources, noise = rows[others < m], api.Tag("noise", rows[others == m])
        if not len(sources):
            reason = "Every row of {} is surrounded by other classes"
            return [plain_smote(data, context, label, count, k, reason), noise]
        neighbors = api.class_neighbors(data, context, label, k, sources)
        new = blends(sources, neighbors, api.share_evenly(count, len(sources), rng), rng)
        here, there = levels[new.source], levels[new.partner]
        # The step is measured from the safer end, and reaches as far as the other end is safe.
        reach = new.step * np.minimum(here, there) / np.maximum(here, there)
        return [
            api.Blends(new.source, new.partner, np.where(here >= there, reach, 1 - reach)),
            noise,
        ]

    return api.enlarged(data, context, grow)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="safe-level-smote",
            name="Safe-Level-SMOTE",
            family=api.Family.OVER,
            summary="Keeps new rows close to rare rows among their own kind; use it when labels "
            "are noisy.",
            options=Options,
            resample=resample,
        )
    ]
