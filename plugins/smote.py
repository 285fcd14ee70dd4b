"""SMOTE. Chawla, Bowyer, Hall and Kegelmeyer, 2002."""

from dataclasses import dataclass, replace

import numpy as np

from imbalance_gui import api

from .blending import blends, neighbors_option


@dataclass(frozen=True, kw_only=True)
class Options:
    neighbors: int = neighbors_option()
    source_share: float = api.number(
        1.0,
        low=0.01,
        high=1,
        label="Share of rows used",
        help="The share of the class's rows, drawn at random, from which new rows start.",
    )
    categories: str = api.choice(
        "parent",
        choices={"parent": "From the nearer parent", "vote": "By the neighbours' vote"},
        label="Categories",
        help="Taking them all from one real row keeps combinations possible. A vote, as in "
        "SMOTE-NC, can invent combinations and lose rare values.",
        advanced=True,
    )


def resample(data: api.Dataset, options: Options, context: api.Context) -> api.Plan:
    rng = context.rng

    def grow(label: int, count: int) -> list[api.NewRows | api.Tag]:
        rows = data.rows(label)
        neighbors = api.class_neighbors(data, context, label, options.neighbors)
        sources = max(1, int(options.source_share * len(rows) + 0.5))
        if sources < len(rows):
            drawn = np.sort(rng.choice(len(rows), sources, replace=False))
            rows, neighbors = rows[drawn], neighbors[drawn]
        shares = api.share_evenly(count, len(rows), rng)
        new = blends(rows, neighbors, shares, rng)
        if options.categories == "vote":
            new = replace(new, donors=np.repeat(_voted(data, neighbors, context), shares, axis=0))
        return [new]

    return api.enlarged(data, context, grow)


def _voted(data: api.Dataset, neighbors: api.IntArray, context: api.Context) -> api.IntArray:
    """For each line and category column, the nearest neighbour that has the commonest value."""
    donors = np.empty((len(neighbors), data.categories.shape[1]), dtype=np.intp)
    for position, column in enumerate(data.categories.T):
        context.progress(0)
        codes = column[neighbors]
        votes = np.zeros_like(codes)
        for voter in codes.T:
            votes += codes == voter[:, None]
        donors[:, position] = neighbors[np.arange(len(neighbors)), votes.argmax(axis=1)]
    return donors


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="smote",
            name="SMOTE",
            family=api.Family.OVER,
            summary="Makes new rows between similar rare rows; a good first choice.",
            options=Options,
            resample=resample,
            common=True,
        )
    ]
