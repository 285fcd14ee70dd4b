from types import SimpleNamespace

import numpy as np
import pytest

from imbalance_gui.engine.registry import Registry
from imbalance_gui.engine.run import run_method
from imbalance_gui.engine.targets import class_targets
from imbalance_gui.space.space import Space
from imbalance_gui.tables.features import Features


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    return Registry.load(tmp_path_factory.mktemp("no plugins"))


@pytest.fixture
def blobs():
    """Make overlapping normal classes of the given sizes, as (points, labels)."""

    def make(*counts, columns=3, apart=1.0, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.permutation(np.repeat(np.arange(len(counts)), counts))
        return rng.normal(size=(len(y), columns)) + apart * y[:, None], y

    return make


@pytest.fixture
def run(registry):
    """Run a method on unscaled points, and lay the outcome out for checking."""

    def run(id, x, y, *, exact=None, protect=True, codes=None, seed=0, **values):
        method = registry.method(id)
        features = Features(
            labels=y,
            classes=tuple(map(str, range(y.max() + 1))),
            numbers={f"x{i}": column for i, column in enumerate(x.T)},
            categories={} if codes is None else {f"c{i}": c for i, c in enumerate(codes.T)},
        )
        space = Space(features, scale=False)
        targets, _ = class_targets(space.counts, space.classes, method.family, 1, exact or {})
        draft, notices = run_method(method, space, values, targets, seed, protect_smallest=protect)
        new = np.column_stack([draft.numbers(name, slice(None)) for name in features.numbers])
        span = x[draft.partner] - x[draft.source]
        step = ((new - x[draft.source]) * span).sum(1) / np.maximum((span**2).sum(1), 1e-300)
        return SimpleNamespace(
            draft=draft,
            keep=draft.keep,
            source=draft.source,
            partner=draft.partner,
            new=new,
            step=step,
            on_segments=np.allclose(x[draft.source] + step[:, None] * span, new),
            tags={tag.name: tag.rows for tag in draft.tags},
            said=" ".join(notice.text for notice in notices),
        )

    return run


@pytest.fixture
def nearest():
    """Every row's k nearest other rows among some, by brute force."""

    def find(x, k, among=None):
        among = np.arange(len(x)) if among is None else among
        squares = ((x[:, None] - x[among]) ** 2).sum(axis=2)
        squares[np.arange(len(x))[:, None] == among] = np.inf
        return among[np.argsort(squares, axis=1, kind="stable")[:, :k]]

    return find
