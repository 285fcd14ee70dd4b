"""Keep rounding from turning a blend back into a copy of its parent."""

from collections.abc import Sequence

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray

from .domain import Domain
from .rule import Parents

_FINE_VALUES = 40
"""With this many values, one step is too small a part of a column's spread to bias it."""
_SAMPLE = 2000
_TYPICAL_STEP = 0.2


class Novelty:
    """Where every column would round to the parent's value, the finest one moves a step away."""

    def __init__(self, free: Sequence[Domain]) -> None:
        """`free` are the columns that are not worked out from others."""
        sizes = {}
        for domain in free:
            values = domain.real.numbers[domain.name]
            values = np.sort(values[:: max(1, len(values) // _SAMPLE)])
            sizes[domain] = np.count_nonzero(np.diff(values) > 0) + 1
        self._domains = sorted(free, key=lambda domain: -sizes[domain])
        self._finest = next((each for each in self._domains if sizes[each] >= _FINE_VALUES), None)

    def kept_new(self, domain: Domain, values: FloatArray, parents: Parents) -> FloatArray:
        if domain is not self._finest or domain.grid is None:
            return values
        real = domain.real.numbers[domain.name]
        rows = np.flatnonzero(
            (domain.grid.snap(values) == real[parents.parent]) & (parents.partner >= 0)
        )
        parent = parents.parent[rows]
        other = parents.source[rows] + parents.partner[rows] - parent
        moves = values[rows] - real[parent]
        # The other columns may not be in this call, but the blend's step gives their values.
        # Parents that agree in this column hide the step, and the way to go.
        steps = np.where(moves == 0, _TYPICAL_STEP, moves / (real[other] - real[parent]))
        upward = np.where(moves == 0, (parent + other) % 2 == 0, moves > 0)
        stuck = np.arange(len(rows))
        for each in self._domains[1:]:
            if len(stuck):
                stuck = stuck[_stays(each, parent[stuck], other[stuck], steps[stuck])]
        own, third = real[parent[stuck]], domain.grid.step / 3
        values = values.copy()
        up, down = domain.grid.snap(own + third, "up"), domain.grid.snap(own - third, "down")
        values[rows[stuck]] = np.where(upward[stuck], up, down)
        return values


def _stays(domain: Domain, parent: IntArray, other: IntArray, steps: FloatArray) -> BoolArray:
    """Which blends end up with their parent's value in a column."""
    real = domain.real.numbers[domain.name]
    parents = Parents(parent, parent, other, lambda _: parent)
    blended = domain.unmixed(real[parent] + steps * (real[other] - real[parent]), parents)
    return ~(np.abs(domain.room(parents).fit(blended) - real[parent]) > 0)
