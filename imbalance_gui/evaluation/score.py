"""A contender's answers in every fold, summed up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Notice, Refusal

from .choices import MODELS, Contender, Goal
from .measures import GOAL, Answers, Tally, measures, ranked_counts, share, tally, totals
from .study import Study

_RECALLS = np.linspace(0.02, 1, 50)
_CALIBRATION_BINS = 10


class Curve(NamedTuple):
    x: FloatArray
    y: FloatArray


@dataclass(frozen=True, kw_only=True, eq=False)
class Score:
    contender: Contender
    model: str
    by_fold: Mapping[str, FloatArray]
    caught: int
    missed: int
    false_alarms: int
    precision_recall: Curve
    calibration: Curve
    """The probability that the model gave a rare class, and how often it was that class."""
    influence: FloatArray
    """How far each bundle moves the goal's score. Their scatter is its sampling error."""
    optimistic: Mapping[str, float] | None
    notices: tuple[Notice, ...]
    """What the method said in the first fold."""

    @property
    def merit(self) -> float:
        return self.mean(GOAL)

    @property
    def is_baseline(self) -> bool:
        return self.contender.recipe is None

    def mean(self, measure: str) -> float:
        return float(self.by_fold[measure].mean())

    def spread(self, measure: str) -> float | None:
        """The standard deviation between folds, if there are several."""
        values = self.by_fold[measure]
        return float(values.std(ddof=1)) if len(values) > 1 else None

    def title(self, with_model: bool) -> str:
        return self.contender.name + f" ({MODELS[self.model].lower()})" * with_model


def summed_up(
    study: Study, contender: Contender, model: str, goal: Goal, answers: Sequence[Answers]
) -> Score:
    folds = [np.flatnonzero(study.folds == fold) for fold in range(len(answers))]
    measured = [
        measures(study, study.features.labels[rows], said, goal)
        for rows, said in zip(folds, answers, strict=True)
    ]
    if not any(measured):
        raise Refusal(
            "No fold has rows of more than one class, so nothing can be scored. "
            "Choose a group column with more groups, or none."
        )
    rows = np.concatenate(folds)
    labels, rare = study.features.labels[rows], list(study.rare)
    decisions = np.concatenate([said.decisions for said in answers])
    chances = np.concatenate([said.probabilities[:, rare] for said in answers])
    counts = tally(study, labels, decisions)
    caught, actual, flagged = (round(values[rare].sum()) for values in counts)
    optimistic = _by_measure([said.optimistic for said in answers])
    return Score(
        contender=contender,
        model=model,
        by_fold=_by_measure(measured),
        caught=caught,
        missed=actual - caught,
        false_alarms=flagged - caught,
        precision_recall=_precision_recall(study, labels, chances),
        calibration=_calibration(study, labels, chances),
        influence=totals(
            study.bundles[rows], _influence(study, labels, decisions, counts, goal.beta)
        ),
        optimistic={name: float(values.mean()) for name, values in optimistic.items()} or None,
        notices=answers[0].notices,
    )


def _by_measure(folds: Sequence[Mapping[str, float] | None]) -> dict[str, FloatArray]:
    filled = [fold for fold in folds if fold]
    return {name: np.array([fold[name] for fold in filled]) for name in (filled or [{}])[0]}


def _influence(
    study: Study, labels: IntArray, decisions: IntArray, counts: Tally, beta: float
) -> FloatArray:
    """The derivative of the mean F score by each row's weight, times that weight."""
    part: FloatArray = np.zeros(len(study.whole))
    part[list(study.scored)] = 1 / len(study.scored)
    part, scores = share(part, beta**2 * counts.actual + counts.flagged), counts.f_score(beta)
    as_actual = part[labels] * ((1 + beta**2) * (labels == decisions) - beta**2 * scores[labels])
    return study.weights[labels] * (as_actual - part[decisions] * scores[decisions])


def _precision_recall(study: Study, labels: IntArray, chances: FloatArray) -> Curve:
    precisions = []
    for column, label in zip(chances.T, study.rare, strict=True):
        _, caught, alarms = ranked_counts(column, labels == label, study.weights[labels])
        if caught[-1]:
            reached = np.searchsorted(caught / caught[-1], _RECALLS - 1e-9)
            precisions.append((caught / (caught + alarms))[reached])
    return Curve(_RECALLS, np.mean(precisions or [0 * _RECALLS], axis=0))


def _calibration(study: Study, labels: IntArray, chances: FloatArray) -> Curve:
    is_class = (labels[:, None] == np.array(study.rare)).ravel()
    weights, said = np.repeat(study.weights[labels], len(study.rare)), chances.ravel()
    # Bins of equal expected catch: equal counts would spend nearly all on probabilities near 0.
    ordered = np.sort(said)
    expected = np.cumsum(ordered)
    steps = expected[-1] * np.arange(1, _CALIBRATION_BINS) / _CALIBRATION_BINS
    bins = np.searchsorted(ordered[np.searchsorted(expected, steps)], said, side="right")
    sizes = totals(bins, weights)
    x, y = (share(totals(bins, weights * v), sizes)[sizes > 0] for v in (said, is_class))
    return Curve(x, y)
