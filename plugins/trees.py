"""What the methods that fit decision trees share."""

from typing import Any

import numpy as np

from imbalance_gui.api import (
    Dataset,
    FloatArray,
    IntArray,
)


def tree_points(data: Dataset) -> FloatArray:
    """The points as trees take them: in single precision, and with at least one column."""
    if not data.points.shape[1]:
        return np.zeros((len(data), 1), dtype=np.float32)
    # Centring keeps the digits that tell large, close numbers apart.
    return np.clip(data.points - data.points[0], -1e30, 1e30).astype(np.float32)


def stratified_parts(labels: IntArray, parts: int, rng: np.random.Generator) -> list[IntArray]:
    """Deal positions out at random, so that each part has its share of every class."""
    order = rng.permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    return [np.sort(order[part::parts]) for part in range(min(parts, len(labels)))]


def fitted_tree(
    points: FloatArray, labels: IntArray, weights: IntArray | None = None, **settings: object
) -> Any:
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(**settings)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return tree.fit(points, labels, sample_weight=weights, check_input=False)
