import numpy as np
import pytest

from imbalance_gui.rules import Parents, Rulebook, find_rules
from imbalance_gui.tables.features import Features


class Lab:
    """A table of given columns, its rules, and raw new rows of the kinds that methods make."""

    def __init__(self, columns, dates=(), steps=None, off=(), ranges=None):
        numbers, categories, levels = {}, {}, {}
        for name, values in columns.items():
            values = np.asarray(values)
            if values.dtype.kind == "U":
                names, categories[name] = np.unique(values, return_inverse=True)
                levels[name] = tuple(names.tolist())
            else:
                numbers[name] = values.astype(float)
        self.real = Features(
            labels=np.arange(len(values)) % 2,
            classes=("ok", "fault"),
            numbers=numbers,
            categories=categories,
            levels=levels,
            dates=frozenset(dates),
            steps=steps or {},
        )
        self.rules = find_rules(self.real)
        self.book = Rulebook(self.real, self.rules, frozenset(off), ranges or {})

    def texts(self, kind):
        return [rule.text for rule in self.rules if rule.kind == kind]

    def raw(self, how, count=2000, seed=0):
        rng = np.random.default_rng(seed)
        source, partner = rng.integers(len(self.real), size=(2, count))
        step = rng.uniform(-0.5 if how == "outward" else 0, 1, count)
        parent = np.where(step < 0.5, source, partner)
        if how == "noise":
            parent, partner = source, np.full(count, -1)
        raw = {}
        for name, real in self.real.numbers.items():
            if how == "noise":
                values = real[source] + rng.normal(size=count) * np.nanstd(real) * 0.7
            else:
                values = real[source] + step * (real[partner] - real[source])
            raw[name] = np.where(np.isnan(values), real[parent], values)
        return raw, Parents(parent, source, partner, lambda name: parent)

    def new(self, how, count=2000, seed=0):
        """Repaired rows, with their categories as text and their `parent` rows."""
        raw, parents = self.raw(how, count, seed)
        rows = self.book.apply(raw, parents)
        for name, codes in self.real.categories.items():
            rows[name] = np.array(self.real.levels[name])[codes[parents.parent]]
        return rows | {"parent": parents.parent}


@pytest.fixture(scope="session")
def lab():
    return Lab


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(params=["blend", "outward", "noise"])
def how(request):
    return request.param
