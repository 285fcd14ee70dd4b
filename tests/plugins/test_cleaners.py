import numpy as np
import pytest
from imblearn.under_sampling import (
    AllKNN,
    EditedNearestNeighbours,
    RepeatedEditedNearestNeighbours,
    TomekLinks,
)

CLEANERS = ["tomek", "enn", "repeated-enn", "all-knn", "ncr", "cnn", "oss", "ipf"]


def kept_by(peer, x, y):
    peer.fit_resample(x, y)
    return np.sort(peer.sample_indices_)


@pytest.mark.parametrize("protect", [True, False])
@pytest.mark.parametrize(
    ("id", "values", "peer", "counts"),
    [
        ("tomek", {}, TomekLinks(), (400, 50, 120)),
        ("enn", {"strict": True}, EditedNearestNeighbours(), (400, 50, 120)),
        ("enn", {}, EditedNearestNeighbours(kind_sel="mode"), (400, 120)),
        (
            "enn",
            {"neighbors": 7},
            EditedNearestNeighbours(n_neighbors=7, kind_sel="mode"),
            (400, 99),
        ),
    ],
)
def test_the_rows_kept_are_imbalanced_learns(run, blobs, id, values, peer, counts, protect):
    x, y = blobs(*counts, apart=1.4)
    peer.set_params(sampling_strategy="auto" if protect else "all")
    keep = run(id, x, y, protect=protect, **values).keep
    assert len(keep) < len(y)
    assert np.array_equal(keep, kept_by(peer, x, y))


@pytest.mark.parametrize(
    ("id", "peer"), [("repeated-enn", RepeatedEditedNearestNeighbours()), ("all-knn", AllKNN())]
)
def test_passes_of_enn_agree_with_imbalanced_learn(run, blobs, id, peer):
    x, y = blobs(500, 60)
    assert np.array_equal(run(id, x, y, strict=True).keep, kept_by(peer, x, y))


@pytest.mark.parametrize("id", ["repeated-enn", "all-knn"])
def test_passes_stop_before_a_class_falls_below_the_smallest(run, blobs, id):
    result = run(id, *blobs(130, 70, apart=0), strict=True)
    assert result.draft.counts.min() == 70
    assert "stopped before pass" in result.said


def test_a_row_whose_class_ties_in_the_vote_stays(run):
    x, y = np.array([[0.0], [1], [-1.1], [1.2], [50], [51], [52]]), np.array([0, 0, 1, 2, 0, 0, 0])
    assert 0 in run("enn", x, y).keep


def test_ncr_also_removes_the_outsiders_around_outvoted_rare_rows(run, blobs, nearest):
    x, y = blobs(400, 60)
    lists = nearest(x, 3)
    outvoted = (y[lists] != y[:, None]).sum(axis=1) >= 2
    gone = {*np.flatnonzero(outvoted), *lists[outvoted & (y == 1)].ravel()}
    expected = [row for row in range(len(y)) if y[row] == 1 or row not in gone]
    assert run("ncr", x, y).keep.tolist() == expected


@pytest.mark.parametrize("whole", [False, True])
def test_cnns_store_classifies_every_row_that_it_drops(run, blobs, nearest, whole):
    x, y = blobs(600, 40, 150, apart=1.5)
    x = (3 * x).round() if whole else x
    keep = run("cnn", x, y).keep
    dropped = np.setdiff1d(np.arange(len(y)), keep)
    assert len(dropped) > 500
    assert np.array_equal(y[nearest(x, 1, keep)[dropped, 0]], y[dropped])


def test_oss_drops_the_interior_and_the_common_ends_of_links(run, blobs):
    x, y = blobs(600, 40, apart=1.5)
    result = run("oss", x, y)
    linked = result.tags["in a Tomek link"]
    assert result.draft.counts[0] < 100
    assert np.array_equal(np.isin(linked, result.keep), y[linked] == 1)
    assert not set(np.setdiff1d(np.arange(len(y)), run("tomek", x, y).keep)) & set(result.keep)


def test_ipf_finds_planted_label_noise(run, blobs):
    x, y = blobs(600, 400, apart=6)
    flipped = np.random.default_rng(1).choice(len(y), 50, replace=False)
    y[flipped] = 1 - y[flipped]
    gone = set(range(len(y))) - set(run("ipf", x, y, protect=False).keep)
    assert len(gone & set(flipped)) >= 48
    assert len(gone - set(flipped)) <= 8


@pytest.mark.parametrize("id", CLEANERS)
def test_alone_a_cleaner_leaves_the_smallest_class_and_after_over_sampling_it_need_not(
    run, blobs, id
):
    x, y = blobs(120, 60, apart=1.2)
    assert run(id, x, y).draft.counts[1] == 60
    assert 0 < run(id, x, y, protect=False).draft.counts[1] < 60


def test_a_class_that_would_vanish_stays_with_a_notice(run, blobs):
    result = run("enn", *blobs(300, 4, 3, apart=0))
    assert result.draft.counts[1:].tolist() == [4, 3]
    assert "every row of “1”" in result.said


def test_equal_classes_are_left_alone_with_a_notice(run, blobs):
    result = run("enn", *blobs(40, 40, apart=0))
    assert len(result.keep) == 80
    assert "No class is larger than the smallest" in result.said
