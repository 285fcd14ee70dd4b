import numpy as np
import pytest
from scipy import stats

from imbalance_gui.api import Blends, Copies, Jitters, Plan, Points
from imbalance_gui.space import draft as draft_module
from imbalance_gui.space.draft import Draft
from imbalance_gui.space.noise import normal_noise
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features

ALL = slice(None)
A = np.array


@pytest.fixture
def space():
    return Space(
        Features(
            labels=A([0, 0, 0, 1, 1]),
            classes=("a", "b"),
            numbers={"x": A([0.1, 0.7, np.nan, 10.1, 0.1]), "y": A([1.0, 2, 3, 4, 5])},
            categories={"kind": A([0, 1, 2, 0, -1])},
            levels={"kind": ("p", "q", "r")},
        )
    )


def test_the_nearer_parent_is_the_partner_from_half_way_if_it_is_of_the_same_class(space):
    blends = Blends(A([0, 0, 0, 0]), A([1, 1, 3, 1]), A([0.49, 0.5, 0.9, -0.6]))
    draft = Draft(space, Plan(keep=A([4, 1]), new=[blends, Copies(A([3]))]))
    assert draft.parent.tolist() == draft.donors("kind", ALL).tolist() == [0, 1, 0, 0, 3]
    assert draft.partner.tolist() == [1, 1, 3, 1, -1]
    assert draft.is_copy.tolist() == [False] * 4 + [True]
    assert (draft.keep.tolist(), draft.counts.tolist()) == ([1, 4], [5, 2])
    np.testing.assert_allclose(draft.numbers("y", ALL), [1.49, 1.5, 3.7, 0.4, 4])


def test_a_cell_is_blank_only_where_the_nearer_parents_is(space):
    blends = Blends(A([0, 0, 2, 2]), A([2, 2, 1, 1]), A([0.2, 0.8, 0.2, 0.8]))
    values = Draft(space, Plan(new=[blends])).numbers("x", ALL)
    np.testing.assert_array_equal(values, [0.1, np.nan, np.nan, 0.7])


def test_values_that_do_not_move_keep_every_digit(space):
    rows = A([0, 1, 3])
    new = [
        Blends(A([0]), A([4]), A([0.37])),
        Points(space.points[rows], space.labels[rows]),
        Jitters(rows, np.zeros(2), 1),
    ]
    assert Draft(space, Plan(new=new)).numbers("x", ALL).tolist() == [0.1] + [0.1, 0.7, 10.1] * 2


def test_a_point_takes_its_parent_from_its_own_class(space):
    draft = Draft(space, Plan(new=[Points(space.points[[0]], A([1]))]))
    gaps = np.linalg.norm(space.points[3:] - space.points[0], axis=1)
    assert (draft.parent.tolist(), draft.labels.tolist()) == ([3 + gaps.argmin()], [1])
    np.testing.assert_allclose([draft.numbers(n, ALL)[0] for n in "xy"], [0.1, 1])


def test_donors_override_the_parent_for_their_own_rows_only(space):
    new = [Copies(A([1])), Blends(A([0]), A([1]), A([0.1]), donors=A([[2]]))]
    draft = Draft(space, Plan(new=new))
    assert draft.donors("kind", ALL).tolist() == [1, 2]
    assert draft.parent.tolist() == [1, 0]
    assert space.after(Plan(keep=A([4]), new=new)).categories.ravel().tolist() == [-1, 1, 2]


def test_a_value_does_not_depend_on_what_else_is_asked_for(space, monkeypatch):
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 5, 90)
    new = [
        Jitters(rows, A([0.5, 0.2]), 7),
        Copies(rows[:0]),
        Blends(rows, rows[::-1], rng.random(90)),
        Points(rng.normal(size=(90, 2)), space.labels[rows], rows),
    ]
    draft = Draft(space, Plan(new=new))
    whole = draft.numbers("x", ALL)
    monkeypatch.setattr(draft_module, "_ROWS_AT_ONCE", 16)
    picks = [rng.integers(0, 270, 99), np.arange(95, 99), rows[:0], slice(80, 999), slice(9, 0, -2)]
    for positions in picks:
        np.testing.assert_array_equal(draft.numbers("x", positions), whole[positions])


def test_noise_is_normal_and_independent_between_rows_columns_and_seeds():
    positions = np.arange(200_000)
    draws = [normal_noise(s, c, positions + p) for s, c, p in np.ndindex(2, 2, 2)]
    assert stats.kstest(draws[0], "norm").statistic < 0.005
    assert len(np.unique(draws[0])) > 199_000
    for values in (draws, np.square(draws)):
        assert np.abs(np.corrcoef(values) - np.eye(8)).max() < 0.01
