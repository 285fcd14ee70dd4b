"""The values open to one column of a new row, and how a value is brought among them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.tables.features import Features

from .columns import Range
from .grids import Grid, Step, Values
from .groups import Within
from .rule import Limit, Parents, Rule
from .spikes import Spike


def reflected(values: FloatArray, low: FloatArray | float, high: FloatArray | float) -> FloatArray:
    """Values outside a range, bounced back off its ends. Clipping would pile them up there."""
    above = values > high
    width = np.subtract(high, low)
    depth = np.where(above, values - high, low - values) % (2 * width)
    depth = np.where(width > 0, np.minimum(depth, 2 * width - depth), 0)
    return np.where(above, high - depth, low + depth)


@dataclass(frozen=True)
class Room:
    """One column's limits for each of some new rows. The limits are values that it may take."""

    low: FloatArray
    high: FloatArray
    grid: Grid | None
    real: FloatArray
    parent: IntArray
    partner: IntArray

    def take(self, rows: IntArray) -> "Room":
        low, high = self.low[rows], self.high[rows]
        return Room(low, high, self.grid, self.real, self.parent[rows], self.partner[rows])

    def snapped(self, values: FloatArray) -> FloatArray:
        return self.grid.snap(values) if self.grid else values.copy()

    def excludes(self, values: FloatArray) -> BoolArray:
        return (values < self.low) | (values > self.high)

    def fit(self, values: FloatArray) -> FloatArray:
        fitted = self.snapped(values)
        rows = np.flatnonzero(self.excludes(fitted))
        fitted[rows] = self.low[rows]
        rows = rows[self.low[rows] < self.high[rows]]
        if len(rows):
            fitted[rows] = self.take(rows)._returned(values[rows])
        return fitted

    def _returned(self, values: FloatArray) -> FloatArray:
        own = self.real[self.parent]
        # A blend stays between its parents, so it comes back no farther than the nearer one.
        blend = (self.partner >= 0) & (own >= self.low) & (own <= self.high)
        low = np.where(blend & (values > self.high), own, self.low)
        high = np.where(blend & (values < self.low), own, self.high)
        # Half a step of margin gives the end values as wide a catchment as any other.
        margin = self.grid.step / 2 if self.grid else 0
        inside = reflected(values, low - margin, high + margin)
        return np.clip(self.snapped(inside), self.low, self.high)


class Domain:
    """The rules in force on one column, with the user's range above them all."""

    def __init__(
        self, real: Features, name: str, rules: Sequence[Rule], chosen: tuple[float, float] | None
    ) -> None:
        self.name, self.real, self.chosen = name, real, chosen
        found = next(((r.low, r.high) for r in rules if isinstance(r, Range)), None)
        self.bounds = chosen or found or (-math.inf, math.inf)
        self._is_found = found is not None and chosen is None
        self.step = next((rule for rule in rules if isinstance(rule, Step)), None)
        grids = [rule for kind in (Values, Step) for rule in rules if isinstance(rule, kind)]
        self.grid, self._ends = _usable(grids, self.bounds)
        self._spike = next((rule for rule in rules if isinstance(rule, Spike)), None)
        limits = [rule for rule in rules if isinstance(rule, Limit) and name in rule.limited]
        # Limits clash only when categories come from several rows. The earlier one then wins.
        self.limits = sorted(
            limits,
            key=lambda rule: (not (isinstance(rule, Within) and rule.fixed), not rule.category),
        )

    def unmixed(self, values: FloatArray, parents: Parents) -> FloatArray:
        if self._spike is None:
            return values
        return self._spike.unmixed(values, self.real.numbers[self.name], parents)

    def room(self, parents: Parents) -> Room:
        size = len(parents.parent)
        low, high = (np.broadcast_to(end, size) for end in self._ends)
        if self.limits:
            donors = [donors_for(rule, parents) for rule in self.limits]
            if all(
                rows is parents.parent or np.array_equal(rows, parents.parent) for rows in donors
            ):
                low, high = (ends[parents.parent] for ends in self._inherited)
            else:
                low, high = self._narrowed(donors)
        values = self.real.numbers[self.name]
        return Room(low, high, self.grid, values, parents.parent, parents.partner)

    @cached_property
    def _inherited(self) -> tuple[FloatArray, FloatArray]:
        """The limits for a child of each real row."""
        return self._narrowed([np.arange(len(self.real))] * len(self.limits))

    def _narrowed(self, donors: Sequence[IntArray]) -> tuple[FloatArray, FloatArray]:
        low, high = (np.full(len(donors[0]), end) for end in self._ends)
        for rule, rows in zip(self.limits, donors, strict=True):
            lower, upper = self.limits_of(rule, rows)
            lower, upper = np.fmax(low, lower), np.fmin(high, upper)
            possible = lower <= upper
            low, high = np.where(possible, lower, low), np.where(possible, upper, high)
        return low, high

    def limits_of(self, rule: Limit, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        """A rule's limits. One at the end of the real values moves with the column's range."""
        low, high = rule.limits(self.real, self.name, rows)
        if self._is_found:
            return low, high
        values, ranged = self.real.numbers[self.name], low < high
        low = np.where(ranged & (low == np.fmin.reduce(values)), -np.inf, low)
        return low, np.where(ranged & (high == np.fmax.reduce(values)), np.inf, high)


def donors_for(rule: Limit, parents: Parents) -> IntArray:
    return parents.donors(rule.category) if rule.category else parents.parent


def _usable(
    grids: Sequence[Grid], bounds: tuple[float, float]
) -> tuple[Grid | None, tuple[float, float]]:
    """The first grid that has a value within the bounds, and its first and last such values."""
    for grid in grids:
        low = float(grid.snap(np.array(bounds[:1], dtype=float), "up")[0])
        high = float(grid.snap(np.array(bounds[1:], dtype=float), "down")[0])
        if bounds[0] <= low <= high <= bounds[1]:
            return grid, (low, high)
    return None, (float(bounds[0]), float(bounds[1]))
