"""Tomek links. Tomek, 1976."""

import numpy as np

from imbalance_gui import api


def linked(data: api.Dataset, among: api.IntArray) -> api.BoolArray:
    """Mark each row that, among these, is the nearest of its own nearest, of another class."""
    marks = np.zeros(len(data), dtype=bool)
    labels = data.labels
    # Every link has an end outside the largest class, so few rows need a search.
    ends = among[labels[among] != np.bincount(labels[among]).argmax()]
    nearest = data.neighbors(ends, 1, among).rows.ravel()
    crossing = labels[nearest] != labels[ends]
    ends, nearest = ends[crossing], nearest[crossing]
    mutual = data.neighbors(nearest, 1, among).rows.ravel() == ends
    marks[ends[mutual]] = marks[nearest[mutual]] = True
    return marks


def resample(data: api.Dataset, options: api.NoOptions, context: api.Context) -> api.Plan:
    marks = linked(data, np.arange(len(data)))
    return api.cleaned(data, context, marks, api.Tag("in a Tomek link", np.flatnonzero(marks)))


@api.hookimpl
def resampling_methods() -> list[api.Method]:
    return [
        api.Method(
            id="tomek",
            name="Tomek links",
            family=api.Family.CLEAN,
            summary="Parts pairs of different classes that are each other's closest match; the "
            "gentlest cleaning.",
            resample=resample,
        )
    ]
