"""Scores of one fold's answers. A sampled row counts for all the rows that it stands for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.messages import Notice

from .choices import Goal
from .study import Study

MEASURES = {
    "recall": "Recall",
    "precision": "Precision",
    "f1": "F1",
    "pr_auc": "PR AUC",
    "roc_auc": "ROC AUC",
    "balanced_accuracy": "Balanced accuracy",
}
GOAL = "goal_score"
"""The key of the goal's F score, beside those of `MEASURES`."""


@dataclass(frozen=True, eq=False)
class Answers:
    """What a model said of a fold's unseen rows."""

    probabilities: FloatArray
    decisions: IntArray
    notices: tuple[Notice, ...] = ()
    optimistic: Mapping[str, float] | None = None
    """For a method that replaces every row: the scores on the rows that it replaced."""


class Tally(NamedTuple):
    """For each class: its rows that were named right, its rows, and the rows given its name."""

    caught: FloatArray
    actual: FloatArray
    flagged: FloatArray

    def f_score(self, beta: float) -> FloatArray:
        return share((1 + beta**2) * self.caught, beta**2 * self.actual + self.flagged)


def share(part: FloatArray, whole: FloatArray) -> FloatArray:
    """The part over the whole, and 0 of nothing."""
    return part / np.where(whole > 0, whole, np.inf)


def totals(keys: IntArray, weights: FloatArray, count: int = 0) -> FloatArray:
    return np.bincount(keys, weights, count).astype(float)


def tally(study: Study, labels: IntArray, decisions: IntArray) -> Tally:
    weights, classes = study.weights[labels], len(study.whole)
    return Tally(
        totals(labels, weights * (labels == decisions), classes),
        totals(labels, weights, classes),
        totals(decisions, weights, classes),
    )


def ranked_counts(
    chances: FloatArray, is_class: BoolArray, weights: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Each threshold from the highest down, with the rows caught and the false alarms at it."""
    order = np.argsort(-chances, kind="stable")
    ends = np.flatnonzero(np.diff(chances[order], append=-1))
    caught = np.cumsum((weights * is_class)[order])[ends]
    alarms = np.cumsum((weights * ~is_class)[order])[ends]
    return chances[order[ends]], caught, alarms


def measures(study: Study, labels: IntArray, answers: Answers, goal: Goal) -> dict[str, float]:
    """Every measure, averaged over the scored classes. Empty if the fold cannot show them."""
    counts = tally(study, labels, answers.decisions)
    present = counts.actual > 0
    scored = [label for label in study.scored if present[label]]
    if not scored or np.count_nonzero(present) < 2:
        return {}
    pr_auc, roc_auc = [], []
    for label in scored:
        chances = answers.probabilities[:, label]
        _, caught, alarms = ranked_counts(chances, labels == label, study.weights[labels])
        recall = np.append(0, caught / caught[-1])
        pr_auc.append(np.diff(recall) @ (caught / (caught + alarms)))
        roc_auc.append(np.trapezoid(recall, np.append(0, alarms / alarms[-1])))
    recalls = share(counts.caught, counts.actual)
    found = {
        "recall": recalls[scored],
        "precision": share(counts.caught, counts.flagged)[scored],
        "f1": counts.f_score(1)[scored],
        "pr_auc": np.array(pr_auc),
        "roc_auc": np.array(roc_auc),
        "balanced_accuracy": recalls[present],
        GOAL: counts.f_score(goal.beta)[scored],
    }
    return {name: float(values.mean()) for name, values in found.items()}
