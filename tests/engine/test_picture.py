import numpy as np
import pytest
from sklearn.decomposition import PCA

from imbalance_gui.engine import picture
from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.picture import Mark, Plotter
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.tables.features import Features


def drawn(numbers, labels, axes=None, **settings):
    problem = Problem(Features(labels=labels, classes=("a", "b"), numbers=numbers))
    outcome = balance(problem, Recipe(**settings), Registry.load())
    return problem, Plotter(problem.space).picture(outcome, axes)


@pytest.fixture
def noise():
    rng = np.random.default_rng(0)
    return {name: rng.standard_normal(2000) for name in "pqrstu"}, (np.arange(2000) < 200) * 1


def test_it_opens_on_the_columns_that_part_the_classes(noise):
    numbers, labels = noise
    numbers["q"] += 2 * labels
    numbers["t"] *= 1 + 3 * labels
    assert [scale.axis for scale in drawn(numbers, labels)[1].scales] == ["q", "t"]


def test_components_are_scikit_learns(noise):
    numbers, _ = noise
    numbers["q"] += 2 * numbers["p"] + numbers["r"]
    numbers["t"] += numbers["u"]
    problem, shown = drawn(numbers, np.arange(2000) % 2, (0, 1))
    for scale, expected in zip(
        shown.scales, PCA(2).fit_transform(problem.space.points).T, strict=True
    ):
        assert np.abs(scale.real) == pytest.approx(np.abs(expected), abs=1e-6)


def test_only_new_rows_are_ever_sampled_and_rare_rows_lie_on_top(noise, monkeypatch):
    monkeypatch.setattr(picture, "_NEW_CELLS", 10)
    monkeypatch.setattr(picture, "_LEAST_NEW_ROWS", 100)
    _, shown = drawn(*noise)
    assert [(layer.mark, len(layer.rows)) for layer in shown.after] == [
        (Mark.REAL, 1800),
        (Mark.NEW, 100),
        (Mark.REAL, 200),
    ]


def test_whole_numbers_are_spread_and_blanks_are_still_drawn(noise):
    numbers, labels = noise
    numbers["p"] = np.rint(3 * numbers["p"])
    numbers["q"][::10] = np.nan
    _, shown = drawn(numbers, labels, ("p", "q"))
    x, y = (scale.real for scale in shown.scales)
    assert (np.rint(x) == numbers["p"]).all()
    assert len(np.unique(x)) == 2000
    assert y[::10] == pytest.approx(np.nanmedian(numbers["q"]))


def test_a_copy_lies_under_its_source(noise):
    _, shown = drawn(*noise, method="random-over")
    _, copies, rare = shown.after
    assert copies.mark is Mark.COPY
    assert set(copies.x) == set(rare.x)


@pytest.mark.parametrize("with_numbers", [True, False])
def test_it_opens_on_a_category_that_parts_the_classes(noise, with_numbers):
    numbers, labels = noise
    rng = np.random.default_rng(1)
    categories = {name: rng.integers(-1, 3, 2000) for name in ("size", "shape", "damage")}
    categories["damage"][:150] = 0
    levels = dict.fromkeys(categories, ("x", "y", "z"))
    numbers = numbers if with_numbers else {}
    problem = Problem(
        Features(
            labels=labels, classes=("a", "b"), numbers=numbers, categories=categories, levels=levels
        )
    )
    shown = Plotter(problem.space).picture(balance(problem, Recipe(), Registry.load()))
    assert "damage" in [scale.axis for scale in shown.scales]


def test_thousands_of_real_rows_do_not_hide_the_new_ones():
    numbers = {"p": np.random.default_rng(0).standard_normal(12_000)}
    _, shown = drawn(numbers, (np.arange(12_000) < 4_000) * 1, method="smote")
    assert [layer.mark for layer in shown.after] == [Mark.REAL, Mark.REAL, Mark.NEW]
