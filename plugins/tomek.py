"""Tomek links. Tomek, 1976."""

import numpy as np

from imbalance_gui.api import (
    BoolArray,
    Context,
    Dataset,
    Family,
    IntArray,
    Method,
    NoOptions,
    Plan,
    Tag,
    cleaned,
    hookimpl,
)


def linked(data: Dataset, among: IntArray) -> BoolArray:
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


def resample(data: Dataset, options: NoOptions, context: Context) -> Plan:
    marks = linked(data, np.arange(len(data)))
    return cleaned(data, context, marks, Tag("in a Tomek link", np.flatnonzero(marks)))


@hookimpl
def resampling_methods() -> list[Method]:
    return [
        Method(
            id="tomek",
            name="Tomek links",
            family=Family.CLEAN,
            summary="Parts pairs of different classes that are each other's closest match; the "
            "gentlest cleaning.",
            resample=resample,
        )
    ]
