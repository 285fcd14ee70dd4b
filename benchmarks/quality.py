"""Models trained on our SMOTE's rows, beside imbalanced-learn's SMOTE-NC and no balancing.

Every way of balancing sees the same folds and columns, and only a fold's training rows.
SMOTE-NC runs with its defaults, on the columns' own units with blanks set to the median.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from imblearn.over_sampling import SMOTENC
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.engine.balance import balance
from imbalance_gui.engine.problem import Problem
from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.tables.features import Features

from .harness import Options, Row

TABLES = {
    "telco_churn.csv": "Churn",
    "hr_attrition.csv": "Attrition",
    "stroke.csv": "stroke",
    "bank_additional.csv": "y",
}
FOLDS = 5


def run(options: Options) -> Iterator[Row]:
    paths = [options.public(name) for name in TABLES]
    if not all(paths):
        return
    registry = Registry.load()
    scores = {path.stem: _scores(path, registry) for path in paths if path}
    scores["the four tables"] = np.mean(list(scores.values()), axis=0)
    for name, (none, ours, peer) in scores.items():
        overall = name == "the four tables"
        yield Row(
            f"ROC AUC lost against no balancing, beside SMOTE-NC, {name}",
            none[0] - ours[0],
            none[0] - peer[0],
            unit="",
            target="at most half" if overall else "",
        )
        target = "at least as high" if overall else ""
        yield Row(f"F1, beside SMOTE-NC, {name}", ours[1], peer[1], unit="", target=target)


def _scores(path: Path, registry: Registry) -> FloatArray:
    """Mean ROC AUC and F1 with no balancing, with our SMOTE, and with SMOTE-NC."""
    features = Workbench(path).setup(Recipe(target=TABLES[path.name])).labelled
    numeric = len(features.numbers)
    categorical = list(range(numeric, numeric + len(features.categories)))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    scores = []
    for seed, (train, test) in enumerate(folds.split(features.labels, features.labels)):
        real = features.take(train)
        medians = {name: np.nanmedian(values) for name, values in real.numbers.items()}
        ours = balance(Problem(real), Recipe(seed=seed), registry).as_features()
        plain = _arrays(real, medians)
        peer = SMOTENC(categorical, random_state=seed).fit_resample(*plain)
        held_out = _arrays(features.take(test), medians)
        ways = (plain, _arrays(ours, medians), peer)
        scores.append([_scored(way, held_out, numeric) for way in ways])
    return np.mean(scores, axis=0)


def _arrays(features: Features, medians: dict[str, float]) -> tuple[FloatArray, IntArray]:
    numbers = [
        np.nan_to_num(values, nan=medians[name]) for name, values in features.numbers.items()
    ]
    return np.column_stack([*numbers, *features.categories.values()]), features.labels


def _scored(
    training: tuple[FloatArray, IntArray], held_out: tuple[FloatArray, IntArray], numeric: int
) -> FloatArray:
    """ROC AUC and the rare class's F1, averaged over the two models."""
    rows, labels = held_out
    scores = []
    for model in (
        LogisticRegression(max_iter=2000),
        RandomForestClassifier(random_state=0, n_jobs=-1),
    ):
        encoder = make_column_transformer(
            (StandardScaler(), slice(numeric)),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        )
        chances = make_pipeline(encoder, model).fit(*training).predict_proba(rows)[:, 1]
        scores.append([roc_auc_score(labels, chances), f1_score(labels, chances > 0.5)])
    return np.mean(scores, axis=0)
