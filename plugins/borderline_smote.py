"""Borderline-SMOTE 1 and 2. Han, Wang and Mao, 2005."""

from dataclasses import dataclass
from functools import partial

from imbalance_gui import api

from .blending import blends, danger_neighbors_option, neighbors_option, outsiders, plain_smote


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option()
    danger_neighbors: int = danger_neighbors_option()


def resample(
    data: api.Dataset, options: Options, context: api.Context, *, any_class: bool
) -> api.Plan:
    k, rng = options.neighbors, context.rng

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        rows = data.rows(label)
        others, m = outsiders(data, label, options.danger_neighbors)
        danger = (2 * others >= m) & (others < m)
        sources = rows[danger]
        tags = [api.Tag("danger", sources), api.Tag("noise", rows[others == m])]
        if not len(sources):
            reason = "No row of {} is on the border with another class (in danger)"
            return [plain_smote(data, context, label, count, k, reason), *tags]
        if any_class:
            neighbors = data.neighbors(sources, k).rows
        else:
            neighbors = api.class_neighbors(data, context, label, k, sources)
        new = blends(sources, neighbors, api.share_evenly(count, len(sources), rng), rng)
        if any_class:
            new.step[:] *= 1 - 0.5 * (data.labels.take(new.partner) != label)
        return [new, *tags]

    return api.enlarged(data, context, grow)


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="borderline-smote-1",
            name="Borderline-SMOTE 1",
            family=api.Family.OVER,
            summary="Adds rows only where the rare class borders on others, where models go wrong.",
            options=Options,
            resample=partial(resample, any_class=False),
            common=True,
        ),
        api.Method(
            id="borderline-smote-2",
            name="Borderline-SMOTE 2",
            family=api.Family.OVER,
            summary="Adds rows at the border and a little beyond it, to catch more rare cases.",
            options=Options,
            resample=partial(resample, any_class=True),
            common=True,
        ),
    ]
