import numpy as np
import pytest
from imbalance_gui.bundled.plugins import svm_smote
from imblearn.over_sampling import BorderlineSMOTE
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn.svm import SVC

MANY = {"1": 6000}


def uniform(values):
    return stats.kstest(values, "uniform").pvalue > 0.001


def among(partners, lists):
    return (lists == partners[:, None]).any(axis=1).all()


def uses(result, rows):
    return np.bincount(result.source, minlength=rows.max() + 1)[rows]


def test_random_over_copies_every_row_equally_often(run, blobs):
    x, y = blobs(100, 30, 7)
    result = run("random-over", x, y)
    assert result.draft.is_copy.all()
    assert np.array_equal(result.new, x[result.source])
    assert set(uses(result, np.flatnonzero(y == 1))) == {2, 3}


def test_smote_steps_uniformly_towards_one_of_the_k_nearest_in_the_class(run, blobs, nearest):
    x, y = blobs(200, 45)
    rare = np.flatnonzero(y == 1)
    result = run("smote", x, y, exact=MANY, neighbors=4)
    lists = nearest(x, 4, rare)[result.source]
    assert result.on_segments
    assert uniform(result.step)
    assert among(result.partner, lists)
    np.testing.assert_allclose((lists == result.partner[:, None]).mean(axis=0), 0.25, atol=0.02)
    assert np.ptp(uses(result, rare)) == 1


def test_smote_starts_from_only_the_share_of_rows_asked_for(run, blobs):
    result = run("smote", *blobs(400, 40), source_share=0.25)
    assert len(set(result.source)) == 10
    assert len(set(result.partner)) > 10


def test_smotes_vote_takes_the_commonest_value_among_the_neighbors(run, blobs, nearest):
    x, y = blobs(200, 40)
    codes = np.random.default_rng(0).integers(0, 2, (240, 2))
    draft = run("smote", x, y, codes=codes, categories="vote").draft
    lists = nearest(np.hstack([x, codes]), 5, np.flatnonzero(y == 1))[draft.source]
    for column in (0, 1):
        voted = codes[draft.donors(f"c{column}", slice(None)), column]
        assert np.array_equal(voted, codes[lists, column].sum(axis=1) >= 3)


@pytest.mark.parametrize("m", [5, 10])
def test_borderlines_danger_rows_are_imbalanced_learns(run, blobs, nearest, m):
    x, y = blobs(300, 60, 40)
    peer = BorderlineSMOTE(m_neighbors=m)
    peer.fit_resample(x, y)
    danger = np.sort(np.concatenate(list(peer.in_danger_indices.values())))
    result = run("borderline-smote-1", x, y, danger_neighbors=m)
    assert np.array_equal(result.tags["danger"], danger)
    assert np.array_equal(np.unique(result.source), danger)
    surrounded = (y[nearest(x, m)] != y[:, None]).all(axis=1) & (y > 0)
    assert np.array_equal(result.tags["noise"], np.flatnonzero(surrounded))
    assert np.array_equal(y[result.partner], y[result.source])


def test_borderline_2_goes_at_most_half_way_to_other_classes(run, blobs, nearest):
    x, y = blobs(300, 60)
    result = run("borderline-smote-2", x, y, exact=MANY)
    outward = y[result.partner] == 0
    assert among(result.partner, nearest(x, 5)[result.source])
    assert uniform(2 * result.step[outward])
    assert uniform(result.step[~outward])


@pytest.mark.parametrize(("size", "n"), [("class", {0: 300, 1: 20}), ("table", {0: 320, 1: 320})])
def test_roses_noise_follows_the_formula_in_each_class(run, blobs, size, n):
    x, y = blobs(300, 20)
    x *= [1, 50, 0.01]
    exact = {"0": 20_000, "1": 20_000}
    result = run("rose", x, y, exact=exact, sample_size=size, spread_majority=0.5)
    assert not len(result.keep)
    for label, spread in ((0, 0.5), (1, 1)):
        noise = (result.new - x[result.source])[y[result.source] == label]
        expected = spread * x[y == label].std(axis=0, ddof=1) * (4 / (5 * n[label])) ** (1 / 7)
        np.testing.assert_allclose(noise.std(axis=0), expected, rtol=0.02)


def test_rose_oversample_keeps_real_rows_and_measures_spread_without_blanks(run, blobs):
    x, y = blobs(300, 40, columns=1, apart=10)
    x[np.flatnonzero(y == 1)[:15]] = np.nan
    result = run("rose-oversample", x, y, exact={"1": 30_000})
    assert len(result.keep) == 340
    expected = np.nanstd(x[y == 1], ddof=1) * (4 / (3 * 40)) ** (1 / 5)
    assert np.nanstd(result.new - x[result.source]) == pytest.approx(expected, rel=0.02)


def test_adasyn_shares_rows_in_proportion_to_the_outsiders_nearby(run, blobs, nearest):
    x, y = blobs(500, 60)
    rare = np.flatnonzero(y == 1)
    outsiders = (y[nearest(x, 5)[rare]] != 1).sum(axis=1)
    result = run("adasyn", x, y)
    assert np.abs(uses(result, rare) - 440 * outsiders / outsiders.sum()).max() < 1
    assert among(result.partner, nearest(x, 5, rare)[result.source])


def test_svm_smote_blends_danger_support_vectors_and_steps_out_from_safe_ones(run, blobs, nearest):
    x, y = blobs(300, 80)
    support = SVC().fit(x, y).support_
    support = np.sort(support[y[support] == 1])
    outsiders = (y[nearest(x, 10)] != 1).sum(axis=1)
    result = run("svm-smote", x, y, exact=MANY)
    assert np.array_equal(np.unique(result.source), support[outsiders[support] < 10])
    safe = outsiders[result.source] < 5
    assert uniform(result.step[~safe])
    assert uniform(-2 * result.step[safe])


def test_svm_smote_says_when_it_samples_and_still_finds_the_boundary(run, blobs, monkeypatch):
    x, y = blobs(600, 300, apart=1.5)
    whole = set(run("svm-smote", x, y).source)
    monkeypatch.setattr(svm_smote, "_MOST_ROWS", 450)
    result = run("svm-smote", x, y)
    assert "sample of 450" in result.said
    assert len(whole & set(result.source)) > 0.7 * len(whole)
    assert len(set(result.source)) < 1.5 * len(whole)


def test_kmeans_smote_fills_rare_clusters_by_their_sparsity(run):
    rng = np.random.default_rng(0)
    tight, loose = rng.normal(100, 1, (30, 2)), rng.normal(-100, 2, (20, 2))
    x = np.vstack([tight, loose, rng.normal(0, 1, (305, 2))])
    y = np.repeat([1, 0], [55, 300])
    result = run("kmeans-smote", x, y, clusters=3)
    weights = np.array([pdist(group).mean() ** 2 / len(group) for group in (tight, loose)])
    made = np.bincount(np.digitize(result.source, [30, 50]))
    np.testing.assert_allclose(made, 245 * weights / weights.sum(), atol=1)
    assert np.array_equal(result.source < 30, result.partner < 30)


def test_safe_level_smote_stays_near_the_safer_end(run, blobs, nearest):
    x, y = blobs(300, 60, apart=0.7)
    level = (y[nearest(x, 5)] == 1).sum(axis=1)
    result = run("safe-level-smote", x, y, exact=MANY)
    assert np.array_equal(np.unique(result.source), np.flatnonzero((y == 1) & (level > 0)))
    lonely = level[result.partner] == 0
    assert lonely.any()
    assert not result.step[lonely].any()
    r, u = level[result.source][~lonely] / level[result.partner][~lonely], result.step[~lonely]
    assert uniform((u * r)[r >= 1])
    assert uniform(((u - (1 - r)) / r)[r < 1])


def test_prowsyn_weighs_levels_and_blends_within_them(run, blobs, nearest):
    x, y = blobs(200, 80, apart=2.5)
    left, level = np.flatnonzero(y == 1), np.full(len(y), 3)
    for number in (1, 2):
        picked = np.unique(nearest(x, 5, left)[y == 0])
        level[picked], left = number, np.setdiff1d(left, picked)
    result = run("prowsyn", x, y, exact=MANY, levels=3)
    weights = np.exp(1 - level[y == 1])
    assert np.abs(uses(result, np.flatnonzero(y == 1)) - 5920 * weights / weights.sum()).max() < 1
    assert np.array_equal(level[result.source], level[result.partner])
    assert (result.source != result.partner).all()


def test_polynom_fits_star_spaces_points_evenly_towards_the_mean(run, blobs):
    x, y = blobs(80, 20)
    rare = x[y == 1]
    steps = np.array([0.25, 0.5, 0.75])[:, None]
    expected = rare[:, None] + steps * (rare.mean(axis=0) - rare)[:, None]
    np.testing.assert_allclose(run("polynom-fit-smote", x, y).new, expected.reshape(-1, 3))


def test_polynom_fits_mesh_blends_any_two_rows_of_the_class(run, blobs):
    x, y = blobs(80, 12)
    result = run("polynom-fit-smote", x, y, exact=MANY, topology="mesh")
    assert len(set(zip(result.source, result.partner, strict=True))) == 12 * 11
    assert result.on_segments
    assert uniform(result.step)


@pytest.mark.parametrize("id", ["borderline-smote-1", "borderline-smote-2", "adasyn"])
def test_classes_far_apart_fall_back_to_smote_with_a_notice(run, blobs, id):
    result = run(id, *blobs(60, 20, apart=50))
    assert "“1”" in result.said
    assert "plain SMOTE" in result.said
    assert len(set(result.source)) == 20
