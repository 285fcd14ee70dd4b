"""ProWSyn, proximity-weighted synthesis. Barua, Islam and Murase, 2013."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui import api

from .blending import neighbors_option, plain_smote, random_blends


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option(
        "How many rare rows each row of another class picks out for a level."
    )
    levels: int = api.integer(
        5,
        low=1,
        high=20,
        label="Levels",
        help="How many layers to sort the rare rows into, from the border inwards.",
    )
    theta: float = api.number(
        1.0,
        low=0,
        high=10,
        label="Preference for the border",
        help="How quickly the share of new rows falls with each level. At 0 all rows weigh alike.",
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        levels = _levels(data, label, options)
        sizes = [len(level) for level in levels]
        if max(sizes) < 2:
            reason = "No level of {} has two rows"
            return [plain_smote(data, context, label, count, options.neighbors, reason)]
        if 1 in sizes:
            name = api.quoted(data.classes[label])
            context.notice(f"A row of {name} that is alone in its level was not blended.")
        weights = np.exp(-options.theta * np.arange(len(levels))) * (np.array(sizes) > 1)
        shares = api.share_by_weight(count, np.repeat(weights, sizes), context.rng)
        new: list[api.NewRows | api.Tag] = [api.Tag("nearest to other classes", levels[0])]
        for level, own in zip(levels, np.split(shares, np.cumsum(sizes)[:-1]), strict=True):
            if len(level) > 1:
                new.append(random_blends(level, own, context.rng))
        return new

    return api.enlarged(data, context, grow)


def _levels(data: api.Dataset, label: int, options: Options) -> list[api.IntArray]:
    left, others = data.rows(label), np.flatnonzero(data.labels != label)
    levels: list[api.IntArray] = []
    while len(levels) < options.levels - 1 and len(left) > options.neighbors and len(others):
        picked = np.zeros(len(data), dtype=bool)
        picked[data.neighbors(others, options.neighbors, among=left).rows] = True
        levels.append(left[picked[left]])
        left = left[~picked[left]]
    return [*levels, left]


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="prowsyn",
            name="ProWSyn",
            family=api.Family.OVER,
            summary="Blends rare rows that lie equally near other classes, the nearest most; a "
            "good all-rounder.",
            options=Options,
            resample=resample,
        )
    ]
