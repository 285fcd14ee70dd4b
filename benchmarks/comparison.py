"""The default comparison, against the same one written with imbalanced-learn's pipeline."""

import subprocess
import sys
import time
from collections.abc import Iterator

from .harness import OURS, Options, Row, process

# imbalanced-learn has no ROSE that replaces the real rows, so its smoothed bootstrap stands for
# both. Each fitted model predicts once for all six measures, as cross_validate arranges.
_PEER = """
import sys
import pandas as pd
from imblearn.over_sampling import SMOTE, BorderlineSMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV, cross_validate
from sklearn.preprocessing import OneHotEncoder, StandardScaler

table = pd.read_csv(sys.argv[1], na_values=" ").drop(columns="customerID")
classes = (table.pop("Churn") == "Yes").astype(int)
numbers = list(table.select_dtypes("number"))
encode = make_column_transformer(
    (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
    remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
)
model = LogisticRegression(max_iter=1000)
endings = [
    [model],
    [LogisticRegression(max_iter=1000, class_weight="balanced")],
    [TunedThresholdClassifierCV(model, scoring="f1", cv=3)],
    [SMOTE(random_state=0), model],
    [BorderlineSMOTE(kind="borderline-1", random_state=0), model],
    [BorderlineSMOTE(kind="borderline-2", random_state=0), model],
    [RandomOverSampler(shrinkage=1, random_state=0), model],
    [RandomOverSampler(shrinkage=1, random_state=1), model],
    [RandomOverSampler(random_state=0), model],
    [RandomUnderSampler(random_state=0), model],
]
measures = ["recall", "precision", "f1", "average_precision", "roc_auc", "balanced_accuracy"]
folds = StratifiedKFold(5, shuffle=True, random_state=0)
for ending in endings:
    scores = cross_validate(
        make_pipeline(encode, *ending), table, classes,
        cv=folds, scoring=measures, n_jobs=-1, error_score="raise",
    )
    print(ending[0], scores["test_f1"].mean())
"""


def run(options: Options) -> Iterator[Row]:
    telco = options.public("telco_churn.csv")
    if telco is None:
        return
    command = [*OURS, "compare", str(telco), "--target", "Churn"]
    first, whole = map(min, zip(*(_first_and_whole(command) for _ in range(3)), strict=True))
    peer, _ = process([sys.executable, "-c", _PEER, telco], repeats=3)
    yield Row("Compare on the telco table: first result, start-up included", first, target="3 s")
    yield Row("Compare on the telco table: all results", whole, peer, target="2×")


def _first_and_whole(command: list[str]) -> tuple[float, float]:
    """Seconds from starting the command to its first score, and to its end."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
    ) as running:
        lines = [(time.perf_counter() - start, line) for line in running.stderr or ()]
    if running.returncode:
        raise RuntimeError("".join(line for _, line in lines))
    first = next(seconds for seconds, line in lines if line.startswith("Scored"))
    return first, time.perf_counter() - start
