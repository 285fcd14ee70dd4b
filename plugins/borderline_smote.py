"""Borderline-SMOTE 1 and 2. Han, Wang and Mao, 2005."""

from dataclasses import dataclass
from functools import partial

from imbalance_gui.api import (
    Context,
    Dataset,
    Family,
    Method,
    NewRows,
    Plan,
    Tag,
    class_neighbors,
    enlarged,
    hookimpl,
    share_evenly,
)

from .blending import blends, danger_neighbors_option, neighbors_option, outsiders, plain_smote


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option()
    danger_neighbors: int = danger_neighbors_option()


def resample(data: Dataset, options: Options, context: Context, *, any_class: bool) -> Plan:
    k, rng = options.neighbors, context.rng

    def grow(label: int, count: int) -> list[NewRows | Tag]:
        rows = data.rows(label)
        others, m = outsiders(data, label, options.danger_neighbors)
        danger = (2 * others >= m) & (others < m)
        sources = rows[danger]
        tags = [Tag("danger", sources), Tag("noise", rows[others == m])]
        if not len(sources):
            reason = "No row of {} is on the border with another class (in danger)"
            return [plain_smote(data, context, label, count, k, reason), *tags]
        if any_class:
            neighbors = data.neighbors(sources, k).rows
        else:
            neighbors = class_neighbors(data, context, label, k, sources)
        new = blends(sources, neighbors, share_evenly(count, len(sources), rng), rng)
        if any_class:
            new.step[:] *= 1 - 0.5 * (data.labels.take(new.partner) != label)
        return [new, *tags]

    return enlarged(data, context, grow)


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="borderline-smote-1",
            name="Borderline-SMOTE 1",
            family=Family.OVER,
            summary="Adds rows only where the rare class borders on others, where models go wrong.",
            options=Options,
            resample=partial(resample, any_class=False),
            common=True,
        ),
        Method(
            id="borderline-smote-2",
            name="Borderline-SMOTE 2",
            family=Family.OVER,
            summary="Adds rows at the border and a little beyond it, to catch more rare cases.",
            options=Options,
            resample=partial(resample, any_class=True),
            common=True,
        ),
    ]
