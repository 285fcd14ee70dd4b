"""The models, and the matrix that they learn from."""

from typing import Any

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.space.scale import Scale
from imbalance_gui.tables.features import Features

from .study import MOST_CATEGORY_VALUES

_FARTHEST = 1e6
"""In standard deviations. An unseen row can lie farther out than a tree's float32 holds."""


class Encoder:
    """Standardised numbers and a flag for each category value, all learnt from training rows."""

    def __init__(self, training: Features) -> None:
        self._scale = Scale(training, standardize=True)
        self._width = len(training.numbers)
        self._places: dict[str, IntArray] = {}
        for name, codes in training.categories.items():
            counts = np.bincount(codes + 1, minlength=len(training.levels[name]) + 1)
            seen = min(int(np.count_nonzero(counts)), MOST_CATEGORY_VALUES)
            common = np.argsort(-counts, kind="stable")[:seen]
            self._places[name] = np.full(len(counts), -1)
            self._places[name][common] = self._width + np.arange(seen)
            self._width += seen

    def matrix(self, rows: Features) -> FloatArray:
        # The spare line at the end takes the values that have no flag.
        columns = np.zeros((self._width + 1, len(rows)))
        for column, (name, values) in zip(columns, rows.numbers.items(), strict=False):
            np.clip(self._scale.axis(name).coordinates(values), -_FARTHEST, _FARTHEST, out=column)
        everyone = np.arange(len(rows))
        for name, codes in rows.categories.items():
            columns[self._places[name][codes + 1], everyone] = 1
        return columns[:-1].T


class Model:
    """One of `MODELS`, fitted with a weight for each class."""

    def __init__(
        self, name: str, matrix: FloatArray, labels: IntArray, weights: FloatArray, seed: int
    ) -> None:
        self._seen = np.unique(labels)
        self._classes = len(weights)
        self._votes: FloatArray = np.ones(len(weights))
        self._estimator = estimator(name, len(labels), seed)
        if len(self._seen) == 1:
            return
        if name == "neighbors":
            self._votes = weights
        if name == "neighbors" or np.ptp(weights[self._seen]) == 0:
            self._estimator.fit(matrix, labels)
        else:
            each = weights[labels]
            self._estimator.fit(matrix, labels, sample_weight=each / each.mean())

    def probabilities(self, matrix: FloatArray) -> FloatArray:
        """A column for every class, those that training never saw included."""
        found = np.zeros((len(matrix), self._classes))
        found[:, self._seen] = self._estimator.predict_proba(matrix) if len(self._seen) > 1 else 1
        if np.ptp(self._votes):
            found *= self._votes
            found /= found.sum(axis=1, keepdims=True)
        return found


def estimator(name: str, rows: int, seed: int) -> Any:
    if name == "logistic":
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(max_iter=1000)
    if name == "tree":
        from sklearn.tree import DecisionTreeClassifier

        # A tree grown to single rows gives only the probabilities 0 and 1.
        return DecisionTreeClassifier(min_samples_leaf=5 if rows >= 50 else 1, random_state=seed)
    if name == "forest":
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(random_state=seed)
    if name == "boosting":
        from sklearn.ensemble import HistGradientBoostingClassifier

        # Stopping early would be judged on new rows made from the training rows.
        return HistGradientBoostingClassifier(
            early_stopping=False, min_samples_leaf=min(20, max(1, rows // 10)), random_state=seed
        )
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(min(5, rows))
