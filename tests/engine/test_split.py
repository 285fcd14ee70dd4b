import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from imbalance_gui.api import Refusal
from imbalance_gui.cli import main
from imbalance_gui.engine.split import find_bundles, set_aside
from imbalance_gui.tables.features import Features


def features(labels, **numbers):
    labels = np.asarray(labels)
    numbers = numbers or {"x": np.arange(len(labels))}
    return Features(
        labels=labels,
        classes=tuple("abcdef"[: labels.max() + 1]),
        numbers={name: np.asarray(values, dtype=float) for name, values in numbers.items()},
    )


def straddles(keys, is_test):
    return bool(set(keys[is_test]) & set(keys[~is_test]))


def test_no_test_row_is_a_source_or_a_partner(cases, tmp_path):
    source, out = cases / "split-leakage.csv", tmp_path / "out.csv"
    options = ["--target", "status", "--test-share", "0.3", "--origin"]
    assert main(["balance", str(source), "-o", str(out), *options]) == 0
    real, training, test = (
        pd.read_csv(path, dtype=str) for path in (source, out, tmp_path / "out-test.csv")
    )
    assert sorted(test["status"].value_counts()) == [9, 81]
    assert sorted(training["status"].value_counts()) == [189, 189]
    test_rows = real.reset_index().merge(test[real.columns])["index"] + 1
    used = pd.concat([training["source_row"], training["partner_row"]]).dropna().astype(int)
    assert len(test_rows) == 90
    assert not set(test_rows) & set(used)


@pytest.mark.parametrize(
    ("sizes", "share", "expected"),
    [((200, 10), 0.57, [114, 6]), ((10, 10), 0.35, [4, 4]), ((50, 2, 1), 0.9, [45, 1, 0])],
)
def test_counts_are_rounded_and_every_class_keeps_a_training_row(sizes, share, expected):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    is_test, _ = set_aside(features(labels), None, share, 0)
    assert np.bincount(labels[is_test], minlength=len(sizes)).tolist() == expected


@pytest.mark.parametrize("seed", range(10))
def test_counts_are_exact_when_pairs_and_triples_allow(seed):
    keys = np.repeat(np.arange(80), [2, 3] * 40)
    labels = (keys >= 60).astype(int)
    is_test, notices = set_aside(features(labels, x=keys), None, 0.3, seed)
    assert np.bincount(labels[is_test]).tolist() == [45, 15]
    assert not straddles(keys, is_test)
    assert notices == []


def test_blanks_and_signed_zeros_are_alike_and_swapped_values_are_not():
    rows = features([0, 0, 1, 1, 0, 1], x=[np.nan, -np.nan, 0, -0.0, 1, 2], y=[1, 1, 5, 5, 2, 1])
    assert find_bundles(rows, None)[0].tolist() == [0, 0, 2, 2, 4, 5]


@given(st.integers(0, 10_000), st.floats(0.1, 0.9))
def test_twins_and_groups_stay_together_through_any_chain(seed, share):
    rng = np.random.default_rng(seed)
    keys, groups = rng.integers(0, 200, 90), np.maximum(rng.integers(-20, 50, 90), -1)
    labels = rng.permutation(np.repeat([0, 1, 2], [70, 18, 2]))
    rows = features(labels, x=keys)
    linked = (keys == keys[:, None]) | ((groups == groups[:, None]) & (groups >= 0))
    _, parts = connected_components(coo_array(linked))
    bundles, _ = find_bundles(rows, groups)
    assert np.array_equal(bundles == bundles[:, None], parts == parts[:, None])

    is_test, _ = set_aside(rows, groups, share, seed)
    assert not straddles(parts, is_test)
    assert set(labels[~is_test]) == {0, 1, 2}


def test_a_table_of_few_combinations_is_split_by_row_and_says_so():
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1], [900, 100])
    rows = features(labels, x=rng.integers(0, 2, 1000), y=rng.integers(0, 3, 1000))
    is_test, notices = set_aside(rows, None, 0.2, 0)
    assert np.bincount(labels[is_test]).tolist() == [180, 20]
    assert "only 6 combinations" in notices[0].text


def test_a_few_rows_copied_many_times_still_stay_together():
    keys = np.concatenate([np.repeat(np.arange(100), 4), np.repeat(np.arange(100, 105), 80)])
    is_test, _ = set_aside(features(keys // 100, x=keys, y=keys**2), None, 0.2, 0)
    assert not straddles(keys, is_test)
    assert is_test.sum() == 160


def test_a_class_missing_from_the_test_file_is_named():
    _, notices = set_aside(features([0] * 20 + [1]), None, 0.2, 0)
    assert "no row of “b”" in notices[0].text


@pytest.mark.parametrize(
    ("groups", "share", "cause"),
    [(None, 0.01, "less than one row"), (np.zeros(10, dtype=int), 0.5, "in one group")],
)
def test_an_empty_test_file_is_refused(groups, share, cause):
    with pytest.raises(Refusal, match=cause):
        set_aside(features([0] * 7 + [1] * 3), groups, share, 0)


def test_the_seed_and_not_the_units_decides():
    labels, x = np.repeat([0, 1], [80, 20]), np.arange(100)
    first, scaled, reseeded = (
        set_aside(features(labels, x=x * unit), None, 0.3, seed)[0].tolist()
        for unit, seed in ((1, 0), (1000, 0), (1, 1))
    )
    assert first == scaled != reseeded
