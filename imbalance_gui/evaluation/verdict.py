"""One plain answer, which allows for noise and for having picked the best of many."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np

from imbalance_gui.api import FloatArray

from .choices import NO_BALANCING, Goal
from .measures import GOAL
from .score import Score
from .study import Study, separate_rows

_FALSE_CLAIMS = 0.025
_SMALLEST_GAIN = 0.01
_UNSEEN_NOISE = 1.25
"""An allowance for the noise of training, which a single fold cannot show."""


class Finding(StrEnum):
    GAIN = "gain"
    NO_CLEAR_GAIN = "no-clear-gain"
    BASELINE_WINS = "baseline-wins"
    UNFIT = "unfit"
    NOTHING_COMPARED = "nothing-compared"


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    headline: str
    reason: str

    @property
    def text(self) -> str:
        return f"{self.headline} {self.reason}"


def judge(study: Study, scores: Sequence[Score], goal: Goal) -> Verdict:
    if study.unfit:
        return Verdict(
            Finding.UNFIT,
            "This file is unfit for scoring.",
            "It appears to have been balanced already, so these scores are too good and show "
            "no clear gain from any method. Compare on the original file.",
        )
    baselines = [score for score in scores if score.is_baseline]
    methods = [score for score in scores if not score.is_baseline]
    if not methods or not baselines:
        return Verdict(
            Finding.NOTHING_COMPARED,
            "Nothing could be compared.",
            f"No {'method' if baselines else 'baseline'} could be scored. The notices say why.",
        )
    if not any(_beats_chance(study, score, len(scores)) for score in scores):
        return Verdict(
            Finding.NO_CLEAR_GAIN,
            "No clear gain.",
            "With or without balancing, the model does not tell the classes apart clearly better "
            "than chance. More rows, more telling columns or another model may do more.",
        )

    method, baseline = (max(among, key=lambda s: s.merit) for among in (methods, baselines))
    several = len({score.model for score in scores}) > 1
    ours, theirs = method.title(several), baseline.title(several).lower()
    figures = (
        f"{goal.measure} {method.merit:.2f}, against {baseline.merit:.2f} for the best "
        f"baseline, {theirs}"
    )
    if _beats_chance(study, method, len(scores)) and all(
        _clearly_ahead(study, method, other, len(methods)) for other in baselines
    ):
        return Verdict(
            Finding.GAIN,
            f"Balancing helps: use {ours}.",
            f"It scores {figures}. That is more than the noise. It catches {method.caught:,} "
            f"with {method.false_alarms:,} false alarms, against {baseline.caught:,} with "
            f"{baseline.false_alarms:,}.",
        )

    reason = f"The best method, {ours}, scores {figures}."
    if all(_clearly_ahead(study, baseline, other, len(baselines)) for other in methods):
        finding, headline = Finding.BASELINE_WINS, "Balancing does not help here."
    else:
        reason += " The difference is within the noise."
        finding, headline = Finding.NO_CLEAR_GAIN, "No clear gain."
        if baseline.merit >= method.merit:
            headline = "No clear gain: balancing does not help here."
    for plain in baselines:
        is_plain = plain.contender is NO_BALANCING and plain.model == method.model
        if is_plain and _clearly_ahead(study, method, plain, len(methods)):
            reason += (
                f" Balancing does beat doing nothing ({plain.merit:.2f}), so it is of use if "
                "your modelling tool cannot set weights or a threshold."
            )
    return Verdict(finding, headline, reason)


def _clearly_ahead(study: Study, one: Score, other: Score, picked_from: int) -> bool:
    differences = one.by_fold[GOAL] - other.by_fold[GOAL]
    # Which rows were tested is one source of noise. Only the folds show the other, which rows
    # trained the model, and a few folds can agree by luck. So the larger estimate counts.
    # A handful of rows can all fare alike, so each class is allowed one row that went otherwise.
    one_row = 1 / (len(study.scored) * np.maximum(_tested(study)[list(study.scored)], 1))
    sampling = float(np.linalg.norm(np.append(one.influence - other.influence, one_row)))
    error = max(sampling, _fold_error(differences))
    if len(differences) == 1:
        error *= _UNSEEN_NOISE
    return bool(differences.mean() > max(_SMALLEST_GAIN, _critical(study, picked_from) * error))


def _beats_chance(study: Study, score: Score, picked_from: int) -> bool:
    separate = _tested(study)
    scored = separate[list(study.scored)]
    # The variance of ROC AUC when the classes do not differ (Mann and Whitney 1947).
    variances = (1 / np.maximum(scored, 1) + 1 / np.maximum(separate.sum() - scored, 1)) / 12
    # Cross-validation widens that, since each pair of rows meets twice, with roles exchanged.
    overlap = 1 if study.fold_count == 1 else 1.5
    error = np.sqrt(overlap * variances.sum()) / len(scored)
    return bool(score.mean("roc_auc") - 0.5 > _normal(min(picked_from, 3)) * error)


def _fold_error(differences: FloatArray) -> float:
    """The standard error of a mean over folds that share training rows (Nadeau and Bengio 2003)."""
    folds = len(differences)
    if folds < 2:
        return 0.0
    return float(differences.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1)))


def _critical(study: Study, picked_from: int) -> float:
    """Student's t, to first order, with as many degrees of freedom as rare rows allow."""
    normal = _normal(picked_from)
    return normal * (1 + (normal**2 + 1) / (4 * max(1, _tested(study)[list(study.rare)].sum() - 1)))


def _normal(picked_from: int) -> float:
    return NormalDist().inv_cdf(1 - _FALSE_CLAIMS / picked_from)


def _tested(study: Study) -> FloatArray:
    """Each class's independent test rows."""
    tested = study.folds >= 0
    labels = study.features.labels[tested]
    return separate_rows(study.bundles[tested], labels, len(study.whole)).astype(float)
