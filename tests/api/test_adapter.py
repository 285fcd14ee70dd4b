from dataclasses import dataclass

import numpy as np
import pytest
from imblearn import combine, over_sampling, under_sampling

from imbalance_gui.api import Family, Refusal, integer, sampler_method
from imbalance_gui.engine.run import run_method
from imbalance_gui.engine.targets import class_targets
from imbalance_gui.space.space import Space
from imbalance_gui.testing import example_table


def run(sampler, family="over", table=None, values=None, seed=0, **details):
    method = sampler_method(
        sampler, id="x", name="X", family=Family(family), summary=".", **details
    )
    space = Space(table or example_table(200, 40, 25))
    targets, _ = class_targets(space.counts, space.classes, method.family, 1, {})
    draft, notices = run_method(method, space, values or {}, targets, seed)
    return draft, " ".join(notice.text for notice in notices)


class Sampler:
    def __init__(self, function):
        self.fit_resample = function


def test_smotes_rows_are_traced_to_the_two_rows_they_lie_between():
    draft, said = run(over_sampling.SMOTE())
    assert (draft.counts.tolist(), said) == ([200] * 3, "")
    for label in (1, 2):
        rows = draft.space.rows(label)
        lists = draft.space.neighbors(rows, 5, rows).rows
        pairs = {frozenset((a, b)) for a, line in zip(rows, lists, strict=True) for b in line}
        own = draft.labels == label
        assert set(map(frozenset, zip(draft.source[own], draft.partner[own], strict=True))) <= pairs


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_shuffled_rows_are_matched_and_new_values_are_the_samplers(precision):
    table = example_table(9, 5)
    rare, common = np.flatnonzero(table.labels == 1), np.flatnonzero(table.labels == 0)
    ends, steps = [rare[1], rare[2], common[0], rare[3]], np.array([0.3, 0.9, 0.4, -0.4])

    def fit_resample(x, y):
        new = x[rare[0]] + steps[:, None] * (x[ends] - x[rare[0]])
        return np.vstack([x, new])[::-1].astype(precision), np.append(y, [1] * 4)[::-1]

    draft, _ = run(Sampler(fit_resample), table=table)
    z = table.numbers["z"]
    expected = z[rare[0]] + steps * (z[ends] - z[rare[0]])
    np.testing.assert_allclose(
        np.sort(draft.numbers("z", slice(None))), np.sort(expected), rtol=1e-5
    )
    pairs = set(map(frozenset, zip(draft.source, draft.partner, strict=True)))
    assert pairs >= {frozenset((rare[0], end)) for end in ends[:3]}


def test_repeated_rows_become_copies_even_among_duplicates():
    table = example_table(60, 10).take(np.arange(140) % 70)
    draft, said = run(over_sampling.RandomOverSampler(), table=table)
    assert (draft.is_copy.all(), len(draft), said) == (True, 100, "")


@pytest.mark.parametrize(
    ("sampler", "family"),
    [
        (over_sampling.ADASYN(), "over"),
        (over_sampling.BorderlineSMOTE(kind="borderline-2"), "over"),
        (over_sampling.RandomOverSampler(shrinkage=1), "over"),
        (combine.SMOTEENN(), "over"),
        (combine.SMOTETomek(), "redraw"),
        (under_sampling.RandomUnderSampler(), "under"),
        (under_sampling.ClusterCentroids(), "under"),
        (under_sampling.NearMiss(version=1), "under"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_real_samplers_meet_the_targets_and_follow_the_seed(sampler, family):
    first, again = (run(sampler, family)[0] for _ in range(2))
    assert np.ptp(first.counts) <= (family == "redraw")
    assert np.array_equal(first.features().numbers["x"], again.features().numbers["x"])
    assert getattr(sampler, "random_state", None) is None


def test_a_cleaner_removes_the_rows_that_it_would_on_its_own():
    draft, _ = run(under_sampling.EditedNearestNeighbours(), "clean")
    peer = under_sampling.EditedNearestNeighbours()
    peer.fit_resample(draft.space.points, draft.space.labels)
    assert np.array_equal(draft.keep, np.sort(peer.sample_indices_))


@pytest.mark.parametrize(
    ("family", "words"), [("over", "160 rows short"), ("under", "by 175 rows")]
)
def test_a_sampler_that_misses_the_target_is_made_up_for_with_a_notice(family, words):
    draft, said = run(Sampler(lambda x, y: (x, y)), family)
    assert np.ptp(draft.counts) == 0
    assert words in said


@dataclass(frozen=True)
class Options:
    k_neighbors: int = integer(5, low=1, high=9, label="Neighbours", help="How many.")


@pytest.mark.parametrize(
    "sampler",
    [
        over_sampling.SMOTE(),
        over_sampling.SMOTE,
        lambda options: over_sampling.SMOTE(k_neighbors=options.k_neighbors),
    ],
)
def test_options_reach_an_object_a_class_or_a_function(sampler):
    draft, _ = run(
        sampler, table=example_table(300, 20), values={"k_neighbors": 1}, options=Options
    )
    assert len(set(map(frozenset, zip(draft.source, draft.partner, strict=True)))) < 20


def test_a_sampler_that_returns_other_columns_is_refused():
    with pytest.raises(Refusal, match="same columns"):
        run(Sampler(lambda x, y: (x[:, :1], y)))


def test_a_two_class_sampler_that_holds_the_random_module_is_seeded_and_run_per_class():
    class InTheStyleOfSmoteVariants:
        def __init__(self):
            self.random_state = np.random

        def set_random_state(self, seed):
            self.random_state = np.random.RandomState(seed)

        def fit_resample(self, x, y):
            assert set(y) == {0, 1}
            new = x[y == 1] + self.random_state.normal(size=x[y == 1].shape)
            return np.vstack([x, new]), np.append(y, y[y == 1])

    (first, said), (again, _) = (run(InTheStyleOfSmoteVariants()) for _ in range(2))
    assert (first.counts.tolist(), first.is_copy.any(), said) == ([200] * 3, False, "")
    assert np.array_equal(first.numbers("x", slice(None)), again.numbers("x", slice(None)))
