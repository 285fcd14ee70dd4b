"""Each method alone, from arrays to arrays, beside its counterpart in imbalanced-learn.

Our time includes scaling, a cold neighbour cache, validation and computing every new value.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from imblearn import combine, over_sampling, under_sampling

from imbalance_gui.api import Family
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.run import run_method
from imbalance_gui.engine.targets import class_targets
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features

from .harness import Options, Row, mixed_table, numeric_table, timed

_SEARCHERS = {
    "borderline-smote-1": over_sampling.BorderlineSMOTE,
    "adasyn": over_sampling.ADASYN,
    "near-miss": under_sampling.NearMiss,
}

# Method, settings, counterpart and rows. The slowest counterparts get the smallest tables.
_OTHERS = [
    ("random-over", {}, over_sampling.RandomOverSampler(), 200_000),
    ("random-under", {}, under_sampling.RandomUnderSampler(), 200_000),
    ("smote", {}, over_sampling.SMOTE(), 200_000),
    ("rose-oversample", {}, over_sampling.RandomOverSampler(shrinkage=1), 200_000),
    ("borderline-smote-2", {}, over_sampling.BorderlineSMOTE(kind="borderline-2"), 50_000),
    ("svm-smote", {}, over_sampling.SVMSMOTE(), 20_000),
    ("kmeans-smote", {}, over_sampling.KMeansSMOTE(cluster_balance_threshold=0.05), 50_000),
    ("near-miss", {"version": 2}, under_sampling.NearMiss(version=2), 20_000),
    ("near-miss", {"version": 3}, under_sampling.NearMiss(version=3), 50_000),
    ("cluster-centroids", {}, under_sampling.ClusterCentroids(voting="hard"), 20_000),
    ("instance-hardness", {}, under_sampling.InstanceHardnessThreshold(), 5_000),
    ("repeated-enn", {"strict": True}, under_sampling.RepeatedEditedNearestNeighbours(), 20_000),
    ("all-knn", {"strict": True}, under_sampling.AllKNN(), 20_000),
    ("ncr", {}, under_sampling.NeighbourhoodCleaningRule(), 20_000),
    ("cnn", {}, under_sampling.CondensedNearestNeighbour(), 2_000),
    ("oss", {}, under_sampling.OneSidedSelection(), 20_000),
]


def run(options: Options) -> Iterator[Row]:
    # scikit-learn and scipy are imported once, as the counterparts' are, before any timing.
    for method in ("svm-smote", "ipf"):
        _balance(_features(numeric_table(200, 3, 0.1)), method, {})
    table = numeric_table(options.rows(100_000), 31, 0.015)
    yield _against(table, "tomek", {}, under_sampling.TomekLinks(), "30×")
    yield _against(table, "enn", {"strict": True}, under_sampling.EditedNearestNeighbours(), "15×")
    mode = under_sampling.EditedNearestNeighbours(kind_sel="mode")
    yield _against(table, "enn", {}, mode, "15×")
    for columns in (6, 12, 30):
        table = numeric_table(options.rows(200_000), columns + 1, 0.05)
        for method, peer in _SEARCHERS.items():
            yield _against(table, method, {}, peer(), "2×")
    yield from _mixed(options)
    for method, values, peer, rows in _OTHERS:
        yield _against(numeric_table(options.rows(rows), 21, 0.05), method, values, peer, "2×")
    table = numeric_table(options.rows(15_000), 21, 0.05)
    yield _against(table, "smote", {}, combine.SMOTETomek(), "2×", clean="tomek")
    yield _against(table, "smote", {}, combine.SMOTEENN(), "2×", clean="enn")
    yield from _awkward(options)


def _mixed(options: Options) -> Iterator[Row]:
    if path := options.public("adult.data"):
        table = pd.read_csv(path, header=None, skipinitialspace=True).rename(columns=str)
        table, name = table.rename(columns={"14": "Class"}), "adult.data"
    else:
        table = mixed_table(options.rows(30_000), 0.2).drop(columns=["customer", "opened"])
        table, name = table.fillna(0), "mixed"
    peer = over_sampling.SMOTENC(list(table.drop(columns="Class").select_dtypes(exclude="number")))
    yield _against(table, "smote", {}, peer, "5×", name)


def _awkward(options: Options) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    borderline = partial(_against, method="borderline-smote-1", values={}, target="")
    wide = numeric_table(options.rows(20_000), 1001, 0.2)
    yield borderline(wide, peer=over_sampling.BorderlineSMOTE(), kind="wide")
    # The counterpart fails on a class of fewer than six rows.
    many = numeric_table(max(5000, options.rows(50_000)), 21, 0.05)
    many["Class"] = (100 * rng.random(len(many)) ** 2).astype(int)
    yield borderline(many, peer=over_sampling.BorderlineSMOTE(), kind="100 classes")
    repeated = numeric_table(500, 21, 0.05).sample(
        options.rows(100_000), replace=True, random_state=0
    )
    repeated["Class"] = (rng.random(len(repeated)) < 0.1).astype(int)
    yield borderline(repeated, peer=over_sampling.BorderlineSMOTE(), kind="duplicated")
    words = pd.DataFrame(rng.choice(list("abcd"), (options.rows(20_000), 10))).rename(columns=str)
    words["Class"] = (rng.random(len(words)) < 0.1).astype(int)
    yield _against(words, "smote", {}, over_sampling.SMOTEN(), "2×", "categories")


def _features(table: pd.DataFrame) -> Features:
    labels, classes = pd.factorize(table["Class"], sort=True)
    columns = table.drop(columns="Class")
    coded = {n: pd.factorize(c) for n, c in columns.select_dtypes(exclude="number").items()}
    return Features(
        labels=labels,
        classes=tuple(map(str, classes)),
        numbers={n: c.to_numpy(float).copy() for n, c in columns.select_dtypes("number").items()},
        categories={name: codes for name, (codes, _) in coded.items()},
        levels={name: tuple(levels) for name, (_, levels) in coded.items()},
    )


def _balance(features: Features, id: str, values: dict, clean: str | None = None) -> Features:
    method, space = _REGISTRY.method(id), Space(features)
    targets, _ = class_targets(space.counts, space.classes, method.family, 1, {})
    result = run_method(method, space, values, targets, 0)[0].features()
    if clean and method.family is Family.OVER:
        cleaner, space = _REGISTRY.method(clean), space.with_features(result)
        draft, _ = run_method(cleaner, space, {}, space.counts, 0, protect_smallest=False)
        return draft.features()
    return result


def _against(
    table: pd.DataFrame,
    method: str,
    values: dict,
    peer: object,
    target: str,
    kind: str = "",
    clean: str | None = None,
) -> Row:
    features = _features(table)
    columns = table.drop(columns="Class")
    if hasattr(peer, "random_state"):
        peer.random_state = 0
    points = columns if features.categories else np.ascontiguousarray(columns)
    with warnings.catch_warnings(action="ignore"):
        ours = _fairly_timed(lambda: _balance(features, method, values, clean))
        theirs = _fairly_timed(lambda: peer.fit_resample(points, features.labels))
    details = [method, *(f"{name}={value}" for name, value in values.items())]
    details += [f"then {clean}"] if clean else []
    shape = f"{len(table):,} × {columns.shape[1]}" + (f", {kind}" if kind else "")
    return Row(f"{' '.join(details)} alone, {shape}", ours, theirs, target=target)


def _fairly_timed(work) -> float:
    """Repeat only what is quick enough for one run to be noise."""
    first = timed(work)
    return min(first, timed(work, 2)) if first < 0.5 else first


_REGISTRY = Registry.load()
