from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.evaluation.choices import BASELINES, GOALS, contenders
from imbalance_gui.evaluation.search import search
from imbalance_gui.evaluation.trial import Fold, Trial
from imbalance_gui.evaluation.verdict import Finding, judge


def repeated(frame, times):
    rows = frame.loc[frame.index.repeat(times)].sample(frac=1, random_state=0)
    return rows.assign(ticket_id=[f"T{n:05}" for n in range(len(rows))])


@pytest.mark.parametrize("times", [1, 3])
def test_on_noise_every_method_scores_chance_and_none_is_a_gain(table, compared, registry, times):
    frame = repeated(table((200, 50), shift=0, columns=3), times)
    every = [method.id for method in registry.methods if method.common or times == 1]
    comparison = compared(frame, every, ["neighbors"])
    assert len(comparison.scores) == 3 + len(every)
    error = np.sqrt((1 / 200 + 1 / 50) / 12)
    for score in comparison.scores:
        assert score.mean("roc_auc") == pytest.approx(0.5, abs=3 * error), score.contender.id
    assert comparison.verdict.headline == "No clear gain."


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("seed", range(3))
def test_noise_is_no_gain_for_any_goal(table, compared, goal, seed):
    frame = table((130, 20), shift=0, seed=seed)
    comparison = compared(frame, ["random-under"], ["tree"], goal, rules=False)
    assert comparison.verdict.finding is Finding.NO_CLEAR_GAIN


@pytest.mark.parametrize("times", [1, 3])
def test_a_search_of_noise_finds_no_gain(table, studied, registry, here, times):
    study = studied(repeated(table((240, 60), shift=0), times))
    found = search(study, Recipe(), registry, ["neighbors"], GOALS["balance"], 1, here)
    assert found.verdict.headline == "No clear gain."
    assert found.scores[-1].mean("roc_auc") == pytest.approx(0.5, abs=0.22)


def test_rose_on_its_own_source_rows_is_optimistic_and_not_ranked(table, compared):
    comparison = compared(table((280, 20), shift=0, columns=8), models=["neighbors"], method="rose")
    rose = comparison.scores[-1]
    assert rose.optimistic["roc_auc"] > 0.7 > rose.mean("roc_auc")
    assert [score.contender.id for score in comparison.scores[3:]] == ["rose"]


def test_nothing_about_one_unseen_row_changes_the_answer_for_another(table, studied, registry):
    """Any leak into scaling, rules, resampling, weights or the threshold would."""
    frame = table().assign(line=list("pqr") * 100)
    frame.loc[::7, "x1"] = np.nan
    study = studied(frame)
    unseen = np.flatnonzero(study.folds == 0)
    others, real = unseen[10:], study.features.take(np.arange(300))
    for values in real.numbers.values():
        values[others] = 1e3 + np.arange(len(others)) / 7
    real.categories["line"][others] = -1
    real.labels[others] = 1
    folds = [Fold(each, 0, registry) for each in (study, replace(study, features=real))]
    for contender in (*BASELINES, *contenders(Recipe(clean="enn"), registry)):
        one, other = (fold.run(Trial(contender, "logistic", GOALS["balance"], 0)) for fold in folds)
        assert one.probabilities[:10] == pytest.approx(other.probabilities[:10], abs=1e-12)
        assert np.array_equal(one.decisions[:10], other.decisions[:10])


def test_the_search_never_sees_the_rows_that_score_its_winner(table, studied, registry, here):
    seen = []

    class Watching:
        def run(self, study, trials, waiting):
            seen.append(study)
            return here.run(study, trials, waiting)

    study = studied(repeated(table(), 2))
    found = search(study, Recipe(), registry, ["tree"], GOALS["balance"], 0.5, Watching())
    held_out = found.study.features.numbers["x0"][found.study.folds == 0]
    (searched,) = (each for each in seen if each is not found.study)
    assert len(held_out) == 200
    assert not np.isin(searched.features.numbers["x0"], held_out).any()
    assert found.tried >= 1
    assert found.scores[-1].contender.settings in found.verdict.reason


def test_twins_and_groups_share_a_fold_and_identifiers_are_no_features(table, studied):
    frame = repeated(table(), 2).sort_values("x1")
    frame["ward"] = [f"W{n // 5}" for n in range(len(frame))]
    study = studied(frame, group="ward")
    for together in (frame["x0"], frame["ward"]):
        assert pd.Series(study.folds).groupby(together.to_numpy()).nunique().max() == 1
    assert "ticket_id" not in {*study.features.numbers, *study.features.categories}


def test_folds_are_stratified(table, studied):
    study = studied(table((203, 31)))
    counts = pd.crosstab(study.folds, study.features.labels)
    assert counts.shape == (5, 2)
    assert (counts.max() - counts.min()).tolist() == [1, 1]


def test_rows_of_the_test_file_take_no_part(table, studied):
    frame = table().assign(ward=[f"W{n // 2}" for n in range(300)])
    study = studied(frame, test_share=0.2, group="ward")
    assert len(study.features) == pytest.approx(240, abs=2)
    wards = frame.set_index("x0").loc[study.features.numbers["x0"], "ward"].to_numpy()
    assert pd.Series(study.folds).groupby(wards).nunique().max() == 1
    assert "took no part" in study.notices[0].text


class TestVerdict:
    @pytest.fixture
    def verdict(self, table, compared):
        """The verdict when some copies of SMOTE's score lead every baseline by given amounts."""
        comparison = compared(table((900, 100)))
        *baselines, smote = comparison.scores

        def scoring(score, values):
            by_fold = {**score.by_fold, "goal_score": 0.5 + np.array(values)}
            return replace(score, by_fold=by_fold, influence=smote.influence)

        def given(leads, copies=1):
            scores = [scoring(score, [0] * 5) for score in baselines]
            scores += [scoring(smote, leads)] * copies
            return judge(comparison.study, scores, GOALS["balance"])

        return given

    def test_a_steady_lead_is_a_gain(self, verdict):
        assert verdict([0.1, 0.11, 0.09, 0.1, 0.1]).headline == "Balancing helps: use SMOTE."

    def test_a_lead_within_the_noise_is_no_clear_gain(self, verdict):
        assert verdict([0.3, -0.1, 0.2, -0.1, 0.2]).headline == "No clear gain."

    def test_a_winning_baseline_is_said_plainly(self, verdict):
        assert verdict([-0.1] * 5).headline == "Balancing does not help here."

    def test_the_best_of_many_needs_a_larger_lead(self, verdict):
        leads = [0.04, 0.1, 0.16, 0.04, 0.16]
        assert verdict(leads).finding is Finding.GAIN
        assert verdict(leads, copies=20).finding is Finding.NO_CLEAR_GAIN
