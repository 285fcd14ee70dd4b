"""The rules in force."""

from collections.abc import Iterable, Mapping

import numpy as np

from imbalance_gui.api import FloatArray
from imbalance_gui.tables.features import Features

from .rule import Parents, Rule


class Rulebook:
    def __init__(
        self,
        features: Features,
        rules: Iterable[Rule],
        off: frozenset[str] = frozenset(),
        ranges: Mapping[str, tuple[float, float]] = {},
    ) -> None:
        self._features = features
        self._ranges = ranges
        self.rules = tuple(rule for rule in rules if rule.key not in off)

    def bounds(self, name: str) -> tuple[float, float]:
        values = self._features.numbers[name]
        found = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        return self._ranges.get(name, found)

    def linked(self, names: Iterable[str]) -> list[str]:
        return list(names)

    def apply(self, numbers: Mapping[str, FloatArray], parents: Parents) -> dict[str, FloatArray]:
        done = {}
        for name, values in numbers.items():
            step = self._features.steps.get(name, 0)
            whole = np.rint(values / step) / (1 / step) if step else values
            done[name] = np.clip(whole, *self.bounds(name))
        return done
