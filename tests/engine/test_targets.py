import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from imbalance_gui.api import Family, Refusal
from imbalance_gui.engine.targets import class_targets
from imbalance_gui.messages import Level

NAMES = ("Paid", "Paid late", "a", "A", "e")


def targets(counts, family, ratio=1.0, exact=None):
    found, notices = class_targets(
        np.array(counts), NAMES[: len(counts)], Family(family), ratio, exact or {}
    )
    return found.tolist(), notices


@pytest.mark.parametrize(
    ("counts", "family", "ratio", "expected"),
    [
        ([200, 30], "over", 0.57, [200, 114]),
        ([10, 1], "over", 0.35, [10, 4]),
        ([120, 75, 20, 0], "over", 0.5, [120, 75, 60, 0]),
        ([200, 45, 20, 0], "under", 0.3, [67, 45, 20, 0]),
        ([100, 20], "redraw", 1, [60, 60]),
        ([100, 20], "redraw", 0.5, [80, 40]),
        ([100, 20], "redraw", 1e-9, [119, 1]),
        ([100, 21, 0], "redraw", 1, [61, 60, 0]),
        ([100, 20], "clean", 1, [100, 20]),
    ],
)
def test_each_family_turns_the_ratio_into_rounded_counts(counts, family, ratio, expected):
    assert targets(counts, family, ratio) == (expected, [])


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=5), st.floats(1e-300, 1))
def test_targets_move_only_the_way_that_the_family_can(counts, ratio):
    over, under, redrawn = (
        np.array(targets(counts, f, ratio)[0]) for f in ("over", "under", "redraw")
    )
    assert (under <= counts).all()
    assert (over >= counts).all()
    assert (over.max(), under.min()) == (max(counts), min(counts))
    assert redrawn.sum() == sum(counts)
    assert redrawn.min() >= 1
    assert abs(redrawn.min() - ratio * redrawn.max()) <= 2


def test_an_exact_count_finds_its_class_whatever_the_case_and_spaces():
    assert targets([100, 20, 5, 5], "over", 0.1, {" paid  LATE": 33, "A": 7})[0] == [100, 33, 10, 7]


@pytest.mark.parametrize(
    ("family", "ratio", "exact", "cause"),
    [
        ("over", 0, {}, "ratio must be above 0"),
        ("over", 1.5, {}, "not 1.5"),
        ("over", float("nan"), {}, "ratio"),
        ("over", 1, {"Unpaid": 5}, "no class “Unpaid”.*“Paid late”"),
        ("over", 1, {" a": 9}, "fits the classes"),
        ("over", 1, {"Paid": 200, "paid": 300}, "two different counts"),
        ("over", 1, {"Paid": 99}, "“Paid” has 100 rows.*only adds"),
        ("under", 1, {"Paid late": 21}, "only removes"),
        ("redraw", 1, {"Paid": 0}, "at least 1"),
        ("clean", 1, {"Paid": 50}, "cleaning method"),
        ("over", 1, {"Paid": 10**30}, "limit"),
        ("over", 1, {"e": 5}, "no rows"),
    ],
)
def test_what_cannot_be_reached_is_refused_with_its_cause(family, ratio, exact, cause):
    with pytest.raises(Refusal, match=cause):
        targets([100, 20, 5, 5, 0], family, ratio, exact)


@pytest.mark.parametrize(
    ("counts", "family", "ratio", "exact", "words"),
    [
        ([200, 30], "over", 0.1, {}, "Nothing was added: the smallest class, “Paid late”"),
        ([200, 30], "under", 0.1, {}, "Nothing was removed"),
        ([30, 30], "over", 1, {}, "already the same size"),
        ([200, 30], "over", 1, {"Paid late": 30}, "already has the number"),
        ([50, 9, 1], "under", 1, {}, "Only 3 rows of 60 remain"),
    ],
)
def test_a_warning_explains_an_unchanged_or_tiny_result(counts, family, ratio, exact, words):
    (notice,) = targets(counts, family, ratio, exact)[1]
    assert words in notice.text
    assert notice.level is Level.WARNING
