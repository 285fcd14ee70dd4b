from functools import cache
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from imbalance_gui.engine.recipe import Recipe
from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.workbench import Workbench
from imbalance_gui.evaluation.choices import GOALS, contenders
from imbalance_gui.evaluation.comparison import compare
from imbalance_gui.evaluation.study import prepare
from imbalance_gui.evaluation.trial import Fold


class InProcess:
    """Runs trials as the workers do, but where a test can watch them."""

    def __init__(self, registry):
        self.registry = registry

    def run(self, study, trials, waiting):
        fold = cache(lambda number: Fold(study, number, self.registry))
        for trial in trials:
            waiting()
            yield trial, fold(trial.fold).run(trial)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """As in a worker. On tables this small, threads only wait for each other."""
    import_module("sklearn.linear_model")
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    return Registry.load(tmp_path_factory.mktemp("no-plugins"))


@pytest.fixture
def here(registry):
    return InProcess(registry)


@pytest.fixture
def table():
    """Normal columns, with each class `shift` farther along the first."""

    def make(sizes=(270, 30), shift=1.5, columns=4, seed=0):
        rng = np.random.default_rng(seed)
        labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        values = rng.normal(size=(len(labels), columns))
        values[:, 0] += shift * labels
        frame = pd.DataFrame(values.round(5)).add_prefix("x")
        return frame.assign(status=np.array(list("abcdef"))[labels])

    return make


@pytest.fixture
def saved(tmp_path):
    def save(frame):
        frame.to_csv(tmp_path / "table.csv", index=False)
        return tmp_path / "table.csv"

    return save


@pytest.fixture
def studied(saved):
    def study(frame, **settings):
        recipe = Recipe(target="status", **settings)
        return prepare(Workbench(saved(frame)).setup(recipe), recipe)

    return study


@pytest.fixture
def compared(studied, registry, here):
    def run(frame, methods=(), models=("logistic",), goal="balance", **settings):
        chosen = contenders(Recipe(target="status", **settings), registry, methods)
        return compare(studied(frame, **settings), chosen, models, GOALS[goal], here)

    return run
