"""How a table's columns become coordinates."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Refusal, quoted
from imbalance_gui.tables.features import Features

_SECONDS_A_DAY = 86_400
_LARGEST_UNSCALED = 1e150
"""Beyond this, squared distances overflow."""


class Axis(NamedTuple):
    """A number's coordinate is (value − center) ÷ unit, and a blank's is `blank`."""

    center: float
    unit: float
    blank: float

    def coordinates(self, values: FloatArray) -> FloatArray:
        # Halving first keeps the difference of two huge numbers finite.
        placed = (values * 0.5 - self.center * 0.5) / (self.unit * 0.5)
        placed[np.isnan(placed)] = self.blank
        return placed


class Scale:
    """The axes of one table, each worked out when it is first needed."""

    def __init__(self, features: Features, standardize: bool) -> None:
        self._features = features
        self._standardize = standardize
        self._axes: dict[str, Axis] = {}

    def axis(self, name: str) -> Axis:
        if name not in self._axes:
            self._axes[name] = self._measured(name)
        return self._axes[name]

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        """How many values each category column has, blank being one."""
        return tuple(
            max(len(self._features.levels.get(name, ())), int(codes.max(initial=-1)) + 1)
            + bool(codes.min(initial=0) < 0)
            for name, codes in self._features.categories.items()
        )

    def _measured(self, name: str) -> Axis:
        column = self._features.numbers[name]
        blanks = np.isnan(column)
        values = column[~blanks] if blanks.any() else column
        if not len(values):
            return Axis(0.0, 1.0, 0.0)
        low, high = float(values.min()), float(values.max())
        size = max(-low, high)
        if not self._standardize:
            if size > _LARGEST_UNSCALED:
                raise Refusal(
                    f"{quoted(name)} has numbers too large to measure in their own units. "
                    "Switch scaling on."
                )
            center, unit = 0.0, _SECONDS_A_DAY if name in self._features.dates else 1.0
        elif low == high:
            center, unit = low, 1.0
        else:
            shrunk = values / size
            mean = float(shrunk.mean())
            shrunk -= mean
            center = mean * size
            unit = max(float(np.sqrt(np.square(shrunk, out=shrunk).mean())) * size, 1e-300)
        axis = Axis(center, unit, 0.0)
        if values is column:
            return axis
        return axis._replace(blank=float(np.median(axis.coordinates(values))))


def encoded_width(sizes: tuple[int, ...]) -> int:
    return sum(size if size > 2 else 1 for size in sizes)


def encode_categories(codes: IntArray, sizes: tuple[int, ...], out: FloatArray) -> None:
    """Fill zeroed columns so that each mismatch adds 1 to the squared distance."""
    lines = np.arange(len(codes))
    start = 0
    for column, size in zip(codes.T, sizes, strict=True):
        if size > 2:
            out[lines, start + column % size] = np.sqrt(0.5)
            start += size
        else:
            out[:, start] = column % 2
            start += 1
