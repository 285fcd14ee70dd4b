"""One contender with one model on one fold. Everything is learnt from the training rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from imbalance_gui.api import Family, FloatArray, IntArray
from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.targets import class_targets

from .choices import CLASS_WEIGHTS, THRESHOLD, Contender, Goal
from .measures import Answers, measures, ranked_counts, tally
from .models import Encoder, Model
from .study import Study, deal

_TUNING_FOLDS = 3
_MOST_GROWTH = 4


@dataclass(frozen=True, eq=False)
class Trial:
    contender: Contender
    model: str
    goal: Goal
    fold: int


class Fold:
    """What a fold's trials share: its rows, scaling, rules and neighbours."""

    def __init__(self, study: Study, fold: int, registry: Registry) -> None:
        self._study, self._registry = study, registry
        self._rows = np.flatnonzero(study.folds != fold)
        self._training = study.features.take(self._rows)
        self._counts = np.bincount(self._training.labels, minlength=len(study.whole))
        self._problem = Problem(self._training, study.scale)
        self._encoder = Encoder(self._training)
        self._unseen = self._encoder.matrix(
            study.features.take(np.flatnonzero(study.folds == fold))
        )
        self._plain: dict[str, FloatArray] = {}

    def run(self, trial: Trial) -> Answers:
        study, contender = self._study, trial.contender
        if contender.recipe is not None:
            return self._balanced(contender.recipe, trial)
        if contender.id == CLASS_WEIGHTS.id:
            return _answers(self._real(trial.model, 1 / np.maximum(self._counts, 1)))
        if trial.model not in self._plain:
            self._plain[trial.model] = self._real(trial.model, study.weights)
        probabilities = self._plain[trial.model]
        if contender.id == THRESHOLD.id:
            return Answers(probabilities, self._tuned(trial, probabilities))
        return _answers(probabilities)

    @cached_property
    def _matrix(self) -> FloatArray:
        return self._encoder.matrix(self._training)

    def _real(self, name: str, weights: FloatArray) -> FloatArray:
        model = Model(name, self._matrix, self._training.labels, weights, self._study.seed)
        return model.probabilities(self._unseen)

    def _balanced(self, recipe: Recipe, trial: Trial) -> Answers:
        study, family = self._study, self._registry.method(recipe.method).family
        recipe, weights = scaled_to(self._counts, study, recipe, family)
        outcome = balance(self._problem, recipe, self._registry)
        rows = outcome.as_features()
        model = Model(trial.model, self._encoder.matrix(rows), rows.labels, weights, study.seed)
        answers = _answers(model.probabilities(self._unseen))
        answers = replace(answers, notices=outcome.notices)
        if family is Family.REDRAW:
            own = _answers(model.probabilities(self._matrix))
            optimistic = measures(study, self._training.labels, own, trial.goal)
            return replace(answers, optimistic=optimistic)
        return answers

    def _tuned(self, trial: Trial, probabilities: FloatArray) -> IntArray:
        """Decide by the rule that does best on training rows, each judged while left out."""
        study, labels = self._study, self._training.labels
        folds = deal(study.bundles[self._rows], labels, _TUNING_FOLDS, study.seed)
        if folds.max() < 1:
            return probabilities.argmax(axis=1)
        rehearsed = np.zeros((len(labels), len(study.whole)))
        for fold in range(folds.max() + 1):
            out = folds == fold
            model = Model(trial.model, self._matrix[~out], labels[~out], study.weights, study.seed)
            rehearsed[out] = model.probabilities(self._matrix[out])
        rehearsed, labels, beta = rehearsed[folds >= 0], labels[folds >= 0], trial.goal.beta

        if len(study.scored) == 1:
            (rare,) = study.scored
            cuts, caught, alarms = ranked_counts(
                rehearsed[:, rare], labels == rare, study.weights[labels]
            )
            best = np.argmax(caught / (beta**2 * caught[-1] + caught + alarms))
            cut = (cuts[best] + cuts[best + 1]) / 2 if best + 1 < len(cuts) else 0
            others = np.where(np.arange(len(study.whole)) == rare, -1, probabilities)
            return np.where(probabilities[:, rare] >= cut, rare, others.argmax(axis=1))

        # With more classes, one number says how far to favour each for being small.
        def decided(chances: FloatArray, favor: float) -> IntArray:
            return (chances / np.maximum(self._counts * study.weights, 1) ** favor).argmax(axis=1)

        def merit(favor: float) -> float:
            counts = tally(study, labels, decided(rehearsed, favor))
            return float(counts.f_score(beta)[list(study.scored)].mean())

        return decided(probabilities, max(np.linspace(0, 1.5, 16).tolist(), key=merit))


def scaled_to(
    counts: IntArray, study: Study, recipe: Recipe, family: Family
) -> tuple[Recipe, FloatArray]:
    """The recipe for a part of the table, and class weights for training on what it makes.

    The weights give each class the share that it would have if the whole table were balanced.
    """
    if family is Family.CLEAN:
        return recipe, study.weights
    if not recipe.counts and (study.weights <= 1).all():
        return recipe, np.ones(len(counts))
    classes, whole = study.features.classes, np.maximum(study.whole, 1)
    full, _ = class_targets(study.whole, classes, family, recipe.ratio, recipe.counts)
    if family is Family.OVER:
        ceiling = counts.max() * min(_MOST_GROWTH, full.max() / whole.max())
        wanted = np.minimum(full * counts / whole, ceiling)
    elif family is Family.UNDER:
        wanted = np.where(full < whole, np.minimum(full * (counts / whole).max(), counts), counts)
    else:
        wanted = full * counts.sum() / max(whole.sum(), full.sum() / _MOST_GROWTH)
    targets = np.maximum(np.rint(wanted), 1).astype(np.int64)
    exact = {classes[label]: int(targets[label]) for label in np.flatnonzero(counts)}
    return replace(recipe, counts=exact), full / targets


def _answers(probabilities: FloatArray) -> Answers:
    return Answers(probabilities, probabilities.argmax(axis=1))
