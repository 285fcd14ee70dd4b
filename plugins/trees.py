"""What the methods that fit decision trees share."""

from typing import Any

import numpy as np

from imbalance_gui import api

_ROWS_AT_ONCE = 1 << 14


def tree_points(data: api.Dataset, context: api.Context) -> api.FloatArray:
    """The points as trees take them: in single precision, and with at least one column."""
    width = data.points.shape[1]
    points = np.zeros((len(data), max(1, width)), dtype=np.float32)
    for start in range(0, len(data), _ROWS_AT_ONCE):
        context.progress(0)
        at = slice(start, start + _ROWS_AT_ONCE)
        # Centring keeps the digits that tell large, close numbers apart.
        points[at, :width] = np.clip(data.points[at] - data.points[0], -1e30, 1e30)
    return points


def stratified_parts(
    labels: api.IntArray, parts: int, rng: np.random.Generator
) -> list[api.IntArray]:
    """Deal positions out at random, so that each part has its share of every class."""
    order = rng.permutation(len(labels))
    order = order[np.argsort(labels[order].astype(np.int16), kind="stable")]
    return [np.sort(order[part::parts]) for part in range(min(parts, len(labels)))]


def fitted_tree(
    points: api.FloatArray,
    labels: api.IntArray,
    weights: api.IntArray | None = None,
    **settings: object,
) -> Any:
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(**settings)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return tree.fit(points, labels, sample_weight=weights, check_input=False)
