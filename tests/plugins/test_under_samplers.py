import numpy as np
import pytest
from imblearn.under_sampling import NearMiss
from sklearn.cluster import KMeans


def test_random_under_gives_every_row_the_same_chance(run, blobs):
    x, y = blobs(20, 5)
    kept = np.concatenate([run("random-under", x, y, seed=seed).keep for seed in range(300)])
    np.testing.assert_allclose(np.bincount(kept) / 300, np.where(y, 1, 0.25), atol=0.09)


@pytest.mark.parametrize("version", [1, 2])
def test_near_miss_keeps_the_rows_that_imbalanced_learn_keeps(run, blobs, version):
    x, y = blobs(300, 25, 90)
    peer = NearMiss(version=version)
    peer.fit_resample(x, y)
    assert np.array_equal(
        run("near-miss", x, y, version=version).keep, np.sort(peer.sample_indices_)
    )


def test_near_miss_3_trims_or_tops_up_the_rare_rows_neighbors(run, blobs, nearest):
    x, y = blobs(300, 25)
    pool = set(nearest(x, 3, np.flatnonzero(y == 0))[y == 1].ravel())
    for count in (len(pool) - 9, len(pool) + 9):
        keep = run("near-miss", x, y, version=3, exact={"0": count}).keep
        assert len(pool ^ set(keep[y[keep] == 0])) == 9


def test_cluster_centroids_keeps_the_row_nearest_each_groups_middle(run):
    rng = np.random.default_rng(0)
    groups = rng.normal(size=(4, 30, 2)) + 1000 * np.arange(4)[:, None, None]
    x, y = np.vstack([*groups, rng.normal(size=(4, 2))]), np.repeat([0, 1], [120, 4])
    means = groups.mean(axis=1)
    middles = np.linalg.norm(groups - means[:, None], axis=2).argmin(axis=1) + 30 * np.arange(4)
    assert np.array_equal(run("cluster-centroids", x, y).keep[:4], middles)
    centers = run("cluster-centroids", x, y, keep="centers").new
    np.testing.assert_allclose(np.sort(centers, axis=0), means, atol=0.01)


def test_the_clusters_are_about_as_tight_as_scikit_learns(run, blobs):
    x, y = blobs(1500, 60)
    centers = run("cluster-centroids", x, y, keep="centers").new
    ours = ((x[y == 0, None] - centers) ** 2).sum(axis=2).min(axis=1).sum()
    assert ours < 1.08 * KMeans(60, random_state=0).fit(x[y == 0]).inertia_


def test_instance_hardness_keeps_easy_rows_and_breaks_ties_by_seed(run, blobs):
    x, y = blobs(300, 60, columns=2, apart=2)
    first, second = (run("instance-hardness", x, y, seed=s, trees=5).keep for s in (0, 1))
    hardest = np.flatnonzero(y == 0)[np.argsort(x[y == 0].sum(axis=1))[-8:]]
    assert not set(hardest) & set(first)
    assert len(set(first) ^ set(second)) > 40
