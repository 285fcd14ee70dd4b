import numpy as np
import pytest

from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.checks import outcome_checks, table_checks
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.messages import Fix, Level
from imbalance_gui.rules import Rulebook
from imbalance_gui.tables.features import Features
from imbalance_gui.tables.options import Role


def table(sizes=(300, 60), seed=0, **extra):
    """Two overlapping classes. `extra` columns are functions of the labels and a generator."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    columns = {name: (rng.normal(size=len(labels)) + labels).round(3) for name in ("x", "y")}
    columns |= {name: make(labels, rng) for name, make in extra.items()}
    columns = {name: values for name, values in columns.items() if values is not None}
    categories = {name: v for name, v in columns.items() if v.dtype.kind == "i"}
    return Features(
        labels=labels,
        classes=("ok", "fault", "worn")[: len(sizes)],
        numbers={name: v for name, v in columns.items() if name not in categories},
        categories=categories,
        levels={name: tuple(f"v{n}" for n in range(v.max() + 1)) for name, v in categories.items()},
    )


def outcome(features, **settings):
    return balance(Problem(features), Recipe(**settings), Registry.load())


def saying(notices, words):
    return [notice for notice in notices if words in notice.text]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sizes", [(40, 12), (300, 60), (20_000, 2000)])
def test_an_ordinary_table_raises_no_alarm(sizes, seed):
    features = table(sizes, seed, kind=lambda labels, rng: rng.integers(0, 30, len(labels)))
    notices = table_checks(features) + outcome_checks(outcome(features))
    assert [n.text for n in notices if n.level is Level.WARNING or "spread" in n.text] == []


@pytest.mark.parametrize("sizes", [(100, 12), (50_000, 40), (200, 50, 30)])
@pytest.mark.parametrize(
    "leak",
    [
        lambda labels, rng: labels * 2 + rng.integers(0, 2, len(labels)),
        lambda labels, rng: labels + rng.random(len(labels)),
        lambda labels, rng: np.where(labels == 1, np.nan, labels + rng.random(len(labels))),
    ],
)
def test_a_column_that_gives_the_class_away_is_named_with_a_fix(sizes, leak):
    (notice,) = saying(table_checks(table(sizes, leak=leak)), "gives the class away")
    assert notice.fix == Fix("Leave it out", ("roles", "leak"), Role.DROPPED)


def test_a_column_of_unique_values_gives_nothing_away():
    assert table_checks(table(serial=lambda labels, rng: np.arange(len(labels)))) == []


def test_a_tiny_class_is_named():
    (notice,) = table_checks(table((100, 40, 3)))
    assert notice.text.startswith("“worn” has only 3 rows")


def test_identical_rows_with_different_classes_are_counted_blanks_included():
    features = table((3000, 600))
    for values in features.numbers.values():
        values[[1, 2, 3000]] = values[0]
        values[[5, 3001]] = np.nan
        values[7] = values[8]
    assert saying(table_checks(features), "6 rows of “ok” and “fault” have the same values")


def test_the_fix_for_a_stretched_class_ends_the_warning():
    features = table((3000, 31))
    (notice,) = saying(outcome_checks(outcome(features)), "stretched")
    assert "from 31 real rows to 3,000, 97 times" in notice.text
    assert notice.fix.setting == ("ratio",)
    assert not saying(outcome_checks(outcome(features, ratio=notice.fix.value)), "stretched")


def test_kept_rules_are_verified_and_not_assumed(monkeypatch):
    made = outcome(table())
    (notice,) = saying(outcome_checks(made), "keep all 4 rules")
    assert notice.level is Level.GOOD
    monkeypatch.setattr(Rulebook, "apply", lambda self, numbers, parents: numbers)
    notices = outcome_checks(made)
    assert not saying(notices, "keep all")
    assert saying(notices, "could not keep this rule: “x” has at most 3 decimals")


def test_synthetic_rows_that_equal_a_real_one_are_counted():
    def whole(labels, rng):
        return rng.integers(0, 12, len(labels)).astype(float)

    features = table(x=whole, y=whole)
    made = outcome(features)
    real = set(zip(*features.numbers.values(), strict=True))
    count = sum(row in real for row in zip(*made.numbers("xy", made.new).values(), strict=True))
    (notice,) = saying(outcome_checks(made), f"{count} of the 240 synthetic rows equal a real row")
    assert notice.level is Level.WARNING


def test_a_figure_from_a_sample_says_so():
    def whole(labels, rng):
        return rng.integers(0, 5, len(labels)).astype(float)

    notices = outcome_checks(outcome(table(x=whole, y=whole), counts={"fault": 150_060}))
    assert saying(notices, "About 150,000 of the 150,000 synthetic rows equal a real row")
    assert saying(notices, "checked on 100,000 of them")


def test_blends_of_identical_rows_are_called_copies():
    features = table()
    for values in features.numbers.values():
        values[300:] = np.repeat(values[300:306], 10)
    assert saying(outcome_checks(outcome(features)), "240 of the 240 synthetic rows blend two")


def test_a_shifted_column_is_named():
    features = table((2000, 400), cost=lambda labels, rng: rng.lognormal(0, 3, len(labels)))
    (notice,) = saying(outcome_checks(outcome(features, method="rose-oversample")), "spread")
    assert "“fault” rows" in notice.text
    assert "in “cost”." in notice.text


@pytest.mark.parametrize("method", ["random-over", "random-under"])
def test_copies_and_removals_have_no_rules_to_report(method):
    assert outcome_checks(outcome(table(), method=method)) == []


def test_a_table_without_usable_columns_is_checked_quietly():
    features = Features(labels=np.repeat([0, 1], [30, 12]), classes=("ok", "fault"))
    assert table_checks(features) == []
    assert saying(outcome_checks(outcome(features)), "rule") == []
