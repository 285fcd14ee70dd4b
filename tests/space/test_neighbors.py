import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from imbalance_gui.api import Refusal
from imbalance_gui.messages import Cancelled
from imbalance_gui.space import cache, interior, scan, search
from imbalance_gui.space import space as space_module
from imbalance_gui.space.space import Space
from imbalance_gui.space.watch import watching
from imbalance_gui.tables.features import Features


def table(numbers=None, codes=None, rare=0.05):
    size = len(numbers if numbers is not None else codes)
    return Features(
        labels=(np.random.default_rng(1).random(size) < rare).astype(int),
        classes=("common", "rare"),
        numbers={} if numbers is None else {f"n{i}": c * 1.0 for i, c in enumerate(numbers.T)},
        categories={} if codes is None else {f"c{i}": c for i, c in enumerate(codes.T)},
    )


def by_brute_force(features, rows, k, among=None, sign=1):
    """Unscaled neighbours straight from the definition."""
    among = np.arange(len(features)) if among is None else np.sort(among)
    squares = np.zeros((len(rows), len(among)))
    for column in features.numbers.values():
        squares += (column[rows, None] - column[among]) ** 2
    for column in features.categories.values():
        squares += column[rows, None] != column[among]
    if sign > 0:
        squares[rows[:, None] == among] = np.inf
    best = np.argsort(sign * squares, axis=1, kind="stable")[:, :k]
    return among[best], np.sqrt(np.take_along_axis(squares, best, axis=1))


SIZE = 2600
KINDS = {
    "normal": lambda r: table(r.normal(size=(SIZE, 14))),
    "sorted": lambda r: table(np.sort(r.normal(size=(SIZE, 2)), axis=0)),
    "whole numbers": lambda r: table(r.integers(0, 6, (SIZE, 5))),
    "duplicated": lambda r: table(r.normal(size=(40, 4))[r.integers(0, 40, SIZE)]),
    "identical": lambda r: table(np.ones((SIZE, 2))),
    "categories": lambda r: table(codes=r.integers(-1, 3, (SIZE, 8))),
    "mixed": lambda r: table(r.normal(size=(SIZE, 3)), r.integers(-1, 2, (SIZE, 3)) % [2, 3, 3]),
    "many values": lambda r: table(r.normal(size=(SIZE, 2)), r.integers(0, 300, (SIZE, 2))),
    "all different": lambda r: table(codes=np.arange(SIZE)[:, None]),
    "far clusters": lambda r: table(r.normal(size=(SIZE, 3)) + 1e6 * r.integers(0, 2, (SIZE, 1))),
    "huge": lambda r: table(r.normal(size=(SIZE, 3)) * 1e100, r.integers(0, 3, (SIZE, 1))),
    "tiny": lambda r: table(r.normal(size=(SIZE, 3)) * 1e-30),
}


@pytest.fixture(params=KINDS)
def features(request):
    return KINDS[request.param](np.random.default_rng(0))


@pytest.mark.parametrize("route", ["scan", "tree"])
def test_neighbors_are_exact_and_ties_go_to_the_earlier_row(features, route, monkeypatch):
    monkeypatch.setattr(
        search, "_suits_a_tree", lambda q, r, k, s: route == "tree" and not s.unseen
    )
    monkeypatch.setattr(search, "_WORTH_FOLDING", 1e5)
    monkeypatch.setattr(scan, "_FIRST_LOOK", 64)
    monkeypatch.setattr(scan, "_MOST_CANDIDATES", 5000)
    rng = np.random.default_rng(2)
    rows = rng.integers(0, SIZE, 280)
    for k, among in ((7, None), (1, rng.choice(SIZE, 900, replace=False))):
        found = Space(features, scale=False).neighbors(rows, k, among)
        expected, distances = by_brute_force(features, rows, k, among)
        assert np.array_equal(found.rows, expected)
        np.testing.assert_allclose(found.distances, distances, rtol=1e-9)


def test_farthest_rows_are_exact(features, monkeypatch):
    monkeypatch.setattr(scan, "_FIRST_LOOK", 64)
    rows, among = np.arange(150), np.arange(150, SIZE)
    found = Space(features, scale=False).farthest(rows, 3, among)
    _, distances = by_brute_force(features, rows, 3, among, sign=-1)
    np.testing.assert_allclose(found.distances, distances, rtol=1e-9)


def test_the_shortcut_for_rows_near_another_class_changes_no_answer(features, monkeypatch):
    monkeypatch.setattr(space_module, "worth_proving", lambda *_: True)
    rows, among = np.arange(0, SIZE, 8), np.arange(100, SIZE)
    expected, _ = by_brute_force(features, rows, 3, among)
    mixed = (features.labels[expected] != features.labels[rows, None]).any(axis=1)
    assert np.array_equal(Space(features, scale=False).near_other_class(rows, 3, among), mixed)


def test_the_shortcut_spares_most_rows_a_search(monkeypatch):
    monkeypatch.setattr(interior, "_WORTH_TRYING", 0)
    space = Space(table(np.random.default_rng(0).normal(size=(6000, 14)), rare=0.01))
    searched = spy_on_searches(monkeypatch)
    space.near_other_class(space.rows(0), 3)
    assert 0 < sum(searched) < 1000


def spy_on_searches(monkeypatch):
    sizes = []

    def spy(queries, *args, **kwargs):
        sizes.append(len(queries))
        return search.search(queries, *args, **kwargs)

    monkeypatch.setattr(space_module, "search", spy)
    return sizes


def test_ties_do_not_depend_on_a_columns_unit():
    whole = np.random.default_rng(0).integers(0, 9, (400, 3))
    rows = np.arange(400)
    found = [Space(table(n)).neighbors(rows, 6).rows for n in (whole, whole * [0.1, 2.54, 1e6] + 3)]
    assert np.array_equal(*found)


def test_fewer_neighbors_more_neighbors_and_fewer_rows_come_from_the_cache(monkeypatch):
    features = KINDS["whole numbers"](np.random.default_rng(0))
    space, searched = Space(features, scale=False), spy_on_searches(monkeypatch)
    rare = space.rows(1)
    for rows, k in ((rare, 5), (rare, 2), (rare, 9), (rare[::-3], 5)):
        found = space.neighbors(rows, k, among=rare)
        assert np.array_equal(found.rows, by_brute_force(features, rows, k, rare)[0])
        found.rows[:] = 0
    assert len(searched) == 1


def test_the_cache_forgets_the_oldest_search_when_full(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 30_000)
    space, searched = Space(KINDS["normal"](np.random.default_rng(0))), spy_on_searches(monkeypatch)
    for start in (0, 100, 100, 0):
        space.neighbors(np.arange(start, start + 100), 5)
    assert len(searched) == 3


def test_answers_do_not_depend_on_threads():
    features = KINDS["mixed"](np.random.default_rng(0))
    rows, shared = np.arange(SIZE), Space(features)
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda k: shared.neighbors(rows, k).rows[:, :3], (3, 12, 5)))
    with threadpool_limits(1):
        alone = Space(features).neighbors(rows, 3).rows
    assert all(np.array_equal(alone, found) for found in together)


def test_a_search_reports_rising_progress_and_stops_when_cancelled():
    space, rows = Space(KINDS["normal"](np.random.default_rng(0))), np.arange(SIZE)
    reports = []

    def progress(done):
        assert threading.current_thread() is threading.main_thread()
        reports.append(done)
        if len(set(reports)) > 3:
            raise Cancelled

    with pytest.raises(Cancelled), watching(progress):
        space.neighbors(rows, 3)
    assert reports == sorted(reports)
    assert space.neighbors(rows, 3).rows.shape == (SIZE, 3)


def test_lists_are_shorter_where_rows_run_out():
    space = Space(table(np.arange(4)[:, None]))
    assert space.neighbors(np.array([0]), 9).rows.tolist() == [[1, 2, 3]]
    assert space.neighbors(np.array([0]), 9, np.array([3, 2])).rows.tolist() == [[2, 3]]
    assert space.neighbors(np.array([0]), 9, np.array([0])).rows.shape == (1, 0)
    assert space.neighbors(space.rows(1), 2).rows.shape == (0, 2)


def test_points_are_standardized_with_blanks_at_the_median_and_mismatches_worth_one():
    values = np.array([1, 2, 9, np.nan])
    space = Space(table(values[:, None], np.array([[0, 0], [1, 1], [2, 1], [-1, 0]])))
    np.testing.assert_allclose(space.points[:, 0], (np.array([1, 2, 9, 2]) - 4) / np.nanstd(values))
    squares = ((space.points[:, None, 1:] - space.points[:, 1:]) ** 2).sum(axis=2)
    np.testing.assert_allclose(squares, [[0, 2, 2, 1], [2, 0, 1, 2], [2, 1, 0, 2], [1, 2, 2, 0]])
    rows = np.arange(4)
    direct = np.linalg.norm(space.points[:, None] - space.points, axis=2)
    np.testing.assert_allclose(space.distances(rows, rows), direct, rtol=1e-9)
    assert space.nearest(space.points[::-1] + 0.01, 1).rows.ravel().tolist() == [3, 2, 1, 0]


def test_other_rows_are_placed_on_the_same_scale():
    features = KINDS["mixed"](np.random.default_rng(0))
    space, some = Space(features), np.arange(5)
    assert np.array_equal(space.with_features(features.take(some)).points, space.points[some])


def test_unscaled_dates_are_measured_in_days():
    features = replace(table(np.array([[0], [86_400 * 3]])), dates=frozenset({"n0"}))
    assert Space(features, scale=False).points.ravel().tolist() == [0, 3]


def test_numbers_too_large_to_square_are_refused_only_when_unscaled():
    features = table(np.array([[-1.7e308], [1.6e308], [1.7e308]]))
    assert Space(features).neighbors(np.arange(3), 1).rows.ravel().tolist() == [1, 2, 1]
    with pytest.raises(Refusal, match=r"n0.*too large"):
        Space(features, scale=False).neighbors(np.arange(3), 1)
