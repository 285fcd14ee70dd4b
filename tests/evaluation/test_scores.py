import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.preprocessing import StandardScaler

from imbalance_gui.api import Family, Refusal
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.evaluation import study as study_module
from imbalance_gui.evaluation.choices import BASELINES, GOALS, MODELS, NO_BALANCING
from imbalance_gui.evaluation.measures import GOAL, Answers, measures
from imbalance_gui.evaluation.score import summed_up
from imbalance_gui.evaluation.trial import Fold, Trial, scaled_to

SCORERS = {"recall": "recall", "f1": "f1", "roc_auc": "roc_auc", "pr_auc": "average_precision"}


def by_id(comparison):
    return {score.contender.id: score for score in comparison.scores}


def test_scores_agree_with_an_imbalanced_learn_pipeline(table, compared):
    frame = table((900, 100))
    comparison = compared(frame, ["random-under"])
    plain = LogisticRegression()
    for id, ending in {
        "none": [plain],
        "class-weights": [LogisticRegression(class_weight="balanced")],
        "smote": [SMOTE(random_state=0), plain],
        "random-under": [RandomUnderSampler(random_state=0), plain],
    }.items():
        theirs = cross_validate(
            make_pipeline(StandardScaler(), *ending),
            frame.drop(columns="status"),
            frame["status"] == "b",
            cv=PredefinedSplit(comparison.study.folds),
            scoring=SCORERS,
        )
        ours = by_id(comparison)[id]
        for name in SCORERS:
            allowed = 1e-6 if ours.is_baseline else ours.spread(name)
            assert ours.mean(name) == pytest.approx(theirs[f"test_{name}"].mean(), abs=allowed)


@pytest.mark.parametrize("sizes", [(900, 60), (700, 200, 40)])
def test_weighted_measures_with_ties_agree_with_scikit_learn(table, studied, sizes, monkeypatch):
    monkeypatch.setattr(study_module, "MOST_ROWS", 300)
    study = studied(table(sizes))
    labels = study.features.labels
    chances = np.random.default_rng(0).dirichlet(np.ones(len(sizes)), len(labels)).round(1)
    said = chances.argmax(axis=1)
    weights = {"sample_weight": study.weights[labels]}
    average = {"average": "binary" if len(sizes) == 2 else "macro", **weights}

    def ranked(metric):
        return np.mean([metric(labels == c, chances[:, c], **weights) for c in study.scored])

    assert study.weights[0] > 2
    assert measures(study, labels, Answers(chances, said), GOALS["find-most"]) == pytest.approx(
        {
            "recall": metrics.recall_score(labels, said, **average),
            "precision": metrics.precision_score(labels, said, **average),
            "f1": metrics.f1_score(labels, said, **average),
            GOAL: metrics.fbeta_score(labels, said, beta=2, **average),
            "balanced_accuracy": metrics.balanced_accuracy_score(labels, said, **weights),
            "roc_auc": ranked(metrics.roc_auc_score),
            "pr_auc": ranked(metrics.average_precision_score),
        }
    )


def test_counts_calibration_and_sampling_error_match_their_definitions(table, studied):
    study = studied(table((4000, 1000), shift=1))
    labels, rng = study.features.labels, np.random.default_rng(0)
    true = 1 / (1 + 4 * np.exp(0.5 - study.features.numbers["x0"]))
    chances, said = np.column_stack([1 - true, true]), (true > 0.3).astype(int)
    answers = [Answers(chances[study.folds == n], said[study.folds == n]) for n in range(5)]
    score = summed_up(study, NO_BALANCING, "logistic", GOALS["balance"], answers)

    (_, alarms), (missed, caught) = metrics.confusion_matrix(labels, said)
    assert (score.caught, score.missed, score.false_alarms) == (caught, missed, alarms)
    assert score.calibration.y == pytest.approx(score.calibration.x, abs=0.08)
    assert score.precision_recall.y.mean() == pytest.approx(score.mean("pr_auc"), abs=0.02)
    draws = rng.integers(0, len(labels), (400, len(labels)))
    resampled = 2 * (labels * said)[draws].sum(axis=1) / (labels + said)[draws].sum(axis=1)
    assert np.linalg.norm(score.influence) == pytest.approx(resampled.std(), rel=0.15)


def test_a_sample_keeps_rare_rows_and_describes_the_whole_table(table, compared, monkeypatch):
    frame = table((11_800, 200), shift=2.5, columns=2)
    whole = by_id(compared(frame, ["random-under"], ratio=0.2))
    monkeypatch.setattr(study_module, "MOST_ROWS", 3000)
    sampled = compared(frame, ["random-under"], ratio=0.2)
    assert "with every row of “b”" in sampled.notices[0].text
    assert len(sampled.study.features) < 3300
    for id in ("none", "class-weights", "smote", "random-under"):
        score = by_id(sampled)[id]
        assert score.caught + score.missed == 200
        assert score.mean("recall") == pytest.approx(whole[id].mean("recall"), abs=0.05)
        assert score.false_alarms == pytest.approx(whole[id].false_alarms, rel=0.25, abs=15)


@pytest.mark.parametrize(
    ("family", "counts", "expected"),
    [
        (Family.OVER, {"B": 100}, {"a": 216, "b": 80}),
        (Family.UNDER, {"a": 60}, {"a": 48, "b": 24}),
        (Family.REDRAW, {"a": 100, "b": 500}, {"a": 80, "b": 400}),
    ],
)
def test_typed_counts_are_scaled_to_the_fold(table, studied, family, counts, expected):
    recipe, weights = scaled_to(
        np.array([216, 24]), studied(table()), Recipe(counts=counts), family
    )
    assert recipe.counts == expected
    assert weights[0] == pytest.approx(weights[1])


def test_the_threshold_follows_the_goal(table, compared):
    frame = table((1800, 200))
    few, many = (by_id(compared(frame, goal=goal)) for goal in ("fewest-alarms", "find-most"))
    assert few["threshold"].false_alarms < many["threshold"].false_alarms / 2
    assert many["threshold"].merit > many["none"].merit + 0.1


@pytest.mark.parametrize("model", MODELS)
def test_every_model_learns_several_classes_and_heeds_weights(table, studied, registry, model):

    fold = Fold(studied(table((150, 30, 10), columns=2)), 0, registry)
    plain, weighted = (fold.run(Trial(each, model, GOALS["balance"], 0)) for each in BASELINES[:2])
    assert weighted.probabilities.sum(axis=1) == pytest.approx(1)
    assert weighted.probabilities[:, 0].mean() < plain.probabilities[:, 0].mean()


def test_a_one_row_class_only_trains_and_a_two_row_class_is_scored(table, compared):
    comparison = compared(table((80, 20, 2, 1), shift=3))
    assert comparison.study.scored == (0, 1, 2)
    assert comparison.notices[0].text.startswith("Not scored: “d”")
    assert all(score.caught + score.missed == 22 for score in comparison.scores)
    assert all(np.isfinite(score.merit) for score in comparison.scores)


def test_a_rare_class_of_one_row_is_refused_by_name(table, studied):
    with pytest.raises(Refusal, match="“b” has too few real rows"):
        studied(table((50, 1)))
