import numpy as np
import pytest
from scipy.stats import ks_2samp

from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.shift import column_shifts
from imbalance_gui.tables.features import Features


def outcome(method="rose-oversample", **settings):
    rng = np.random.default_rng(0)
    features = Features(
        labels=np.repeat([0, 1, 2], [600, 200, 100]),
        classes=("ok", "fault", "worn"),
        numbers={
            "even": np.where(rng.random(900) < 0.1, np.nan, rng.normal(size=900)),
            "skewed": rng.lognormal(0, 3, 900),
            "tiny": rng.normal(size=900) * 1e-100,
            "same": np.full(900, 7.0),
            "blank": np.full(900, np.nan),
        },
        categories={"few": rng.integers(-1, 2, 900), "many": rng.integers(0, 50, 900)},
        levels={"few": ("tin", "oak"), "many": tuple(f"v{n}" for n in range(50))},
    )
    return balance(Problem(features), Recipe(method=method, **settings), Registry.load())


def shift_of(made, column):
    return next(s for s in column_shifts(made) if (s.column, s.label) == (column, 1))


def test_each_class_with_new_rows_gets_a_plot_per_column_the_most_distorted_first():
    shifts = column_shifts(outcome())
    columns = ["even", "skewed", "tiny", "same", "few", "many"]
    assert {(s.column, s.label) for s in shifts} == {
        (c, label) for c in columns for label in (1, 2)
    }
    assert shifts[0].column == "skewed"
    distortions = [shift.distortion for shift in shifts]
    assert distortions == sorted(distortions, reverse=True)


def test_a_number_s_distortion_is_the_kolmogorov_smirnov_distance():
    made = outcome()
    real = made.features.numbers["even"][600:800]
    new = made.numbers(["even"], np.flatnonzero(made.labels == 1))["even"]
    expected = ks_2samp(real, new, nan_policy="omit").statistic
    assert shift_of(made, "even").distortion == pytest.approx(expected)


@pytest.mark.parametrize("column", ["even", "skewed", "tiny"])
def test_curves_are_densities_centred_on_the_values(column):
    made = outcome()
    shift = shift_of(made, column)
    assert shift.levels is None
    assert np.trapezoid(shift.real, shift.x) == pytest.approx(1, abs=0.01)
    assert np.trapezoid(shift.new, shift.x) == pytest.approx(1, abs=0.01)
    error = np.average(shift.x, weights=shift.real) - np.nanmean(
        made.features.numbers[column][600:800]
    )
    assert abs(error) < np.ptp(shift.x) / 100


@pytest.mark.parametrize("column", ["even", "skewed", "tiny", "same"])
def test_curves_end_at_the_lowest_and_the_highest_value(column):
    made = outcome("smote")
    real, shift = made.features.numbers[column][600:800], shift_of(made, column)
    assert (shift.x[0], shift.x[-1]) == (np.nanmin(real), np.nanmax(real))
    assert np.isfinite([shift.real, shift.new]).all()


def test_bars_are_shares_with_blanks_shown():
    made = outcome()
    shift = shift_of(made, "few")
    assert shift.levels == ("(blank)", "tin", "oak")
    assert shift.real == pytest.approx(
        np.bincount(made.features.categories["few"][600:800] + 1) / 200
    )
    assert shift.distortion == pytest.approx(np.abs(shift.real - shift.new).max())


def test_the_rarer_of_many_values_share_a_bar():
    shift = shift_of(outcome(), "many")
    assert len(shift.x) == len(shift.levels) == 20
    assert shift.levels[-1] == "(all others)"
    assert (shift.real.sum(), shift.new.sum()) == pytest.approx((1, 1))


def test_there_is_nothing_to_plot_without_new_rows():
    assert column_shifts(outcome("random-under")) == []
