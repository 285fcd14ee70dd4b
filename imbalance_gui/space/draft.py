"""A plan's rows as flat arrays, and their raw values on demand."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from imbalance_gui.api import (
    Blends,
    BoolArray,
    Copies,
    FloatArray,
    IntArray,
    Jitters,
    NewRows,
    Plan,
    Points,
)
from imbalance_gui.tables.features import Features

from .noise import normal_noise

if TYPE_CHECKING:
    from .space import Space

Positions = IntArray | slice

_ROWS_AT_ONCE = 1 << 15


class Draft:
    """New rows are numbered from 0 in the order of the plan. The plan must be a valid one."""

    def __init__(self, space: "Space", plan: Plan) -> None:
        self.space = space
        self.tags = tuple(plan.tags)
        self._keep = plan.keep
        anchored = ((part, self._sources(part)) for part in plan.new)
        self._parts = [(part, source) for part, source in anchored if len(source)]
        self._starts = np.cumsum([0, *(len(source) for _, source in self._parts)])

    def __len__(self) -> int:
        return int(self._starts[-1])

    @cached_property
    def keep(self) -> IntArray:
        """The real rows that stay, in file order."""
        return np.arange(len(self.space)) if self._keep is None else np.sort(self._keep)

    @property
    def removes(self) -> bool:
        """Whether any real row goes."""
        return self._keep is not None and len(self._keep) < len(self.space)

    @cached_property
    def source(self) -> IntArray:
        return self._joined(lambda part, source: source)

    @cached_property
    def partner(self) -> IntArray:
        """−1 where a row has none."""
        return self._joined(
            lambda part, source: (
                part.partner if isinstance(part, Blends) else np.full(len(source), -1)
            )
        )

    @cached_property
    def parent(self) -> IntArray:
        """The nearer parent, which is always of the new row's class."""
        return self._joined(lambda part, source: self._parents(part, source, slice(None)))

    @cached_property
    def labels(self) -> IntArray:
        return self.space.labels.take(self.source)

    @cached_property
    def is_copy(self) -> BoolArray:
        copies = np.array([isinstance(part, Copies) for part, _ in self._parts], dtype=bool)
        return np.repeat(copies, np.diff(self._starts))

    @cached_property
    def counts(self) -> IntArray:
        """The rows in each class afterwards."""
        kept, classes = self.space.counts, len(self.space.classes)
        if self._keep is not None:
            kept = np.bincount(self.space.labels[self._keep], minlength=classes)
        return kept + np.bincount(self.labels, minlength=classes)

    def numbers(self, name: str, positions: Positions) -> FloatArray:
        """A number or date column's values for some new rows, as the method made them."""
        return self._fill(name, positions, np.empty(self._count(positions)))

    def donors(self, name: str, positions: Positions) -> IntArray:
        """The real row that gives a category column's cell to each of some new rows."""
        if not any(isinstance(p, Blends) and p.donors is not None for p, _ in self._parts):
            return self.parent[positions]
        donors = self.parent[positions].copy()
        column = list(self.space.features.categories).index(name)
        for index, places, local in self._pieces(positions):
            part, _ = self._parts[index]
            if isinstance(part, Blends) and part.donors is not None:
                donors[places] = part.donors[local, column]
        return donors

    def features(self) -> Features:
        """The kept rows and then the new ones, before any rule is applied."""
        real, every, kept = self.space.features, slice(None), len(self.keep)
        numbers = {}
        for name, values in real.numbers.items():
            numbers[name] = column = np.empty(kept + len(self))
            column[:kept] = values.take(self.keep) if self.removes else values
            self._fill(name, every, column[kept:])
        return replace(
            real,
            carried={},
            labels=np.concatenate([real.labels[self.keep], self.labels]),
            numbers=numbers,
            categories={
                name: codes[np.concatenate([self.keep, self.donors(name, every)])]
                for name, codes in real.categories.items()
            },
        )

    def _fill(self, name: str, positions: Positions, out: FloatArray) -> FloatArray:
        column = list(self.space.features.numbers).index(name)
        with np.errstate(over="ignore", invalid="ignore"):
            for index, places, local in self._pieces(positions):
                out[places] = self._numbers(index, name, column, local)
        return out

    def _sources(self, part: NewRows) -> IntArray:
        if isinstance(part, Copies):
            return part.rows
        if not isinstance(part, Points):
            return part.source
        if part.source is not None:
            return part.source
        source = np.empty(len(part.labels), dtype=np.intp)
        for label in np.unique(part.labels):
            own = part.labels == label
            nearest = self.space.nearest(part.values[own], 1, self.space.rows(label))
            source[own] = nearest.rows[:, 0]
        return source

    def _joined(self, each: Callable[[NewRows, IntArray], IntArray]) -> IntArray:
        arrays = [each(part, source) for part, source in self._parts]
        if len(arrays) == 1:
            return arrays[0]
        return np.concatenate([np.zeros(0, dtype=np.intp), *arrays])

    def _parents(self, part: NewRows, source: IntArray, local: Positions) -> IntArray:
        source = source[local]
        if not isinstance(part, Blends):
            return source
        partner, labels = part.partner[local], self.space.labels
        crossed = (part.step[local] >= 0.5) & (labels.take(partner) == labels.take(source))
        return source + crossed * (partner - source)

    def _count(self, positions: Positions) -> int:
        return len(range(len(self))[positions] if isinstance(positions, slice) else positions)

    def _pieces(self, positions: Positions) -> Iterator[tuple[int, Positions, Positions]]:
        """Split positions into a part's index, their places in the answer and those in the part."""
        if isinstance(positions, slice):
            low, high, stride = positions.indices(len(self))
            if stride == 1:
                yield from self._runs(low, high)
                return
            positions = np.arange(low, high, stride)
        for start in range(0, len(positions), _ROWS_AT_ONCE):
            chunk = np.asarray(positions[start : start + _ROWS_AT_ONCE])
            first, last = np.searchsorted(self._starts, [chunk.min(), chunk.max()], "right") - 1
            if first == last:
                yield first, slice(start, start + len(chunk)), chunk - self._starts[first]
                continue
            owners = np.searchsorted(self._starts, chunk, "right") - 1
            for index in range(first, last + 1):
                if len(places := np.flatnonzero(owners == index)):
                    yield index, start + places, chunk[places] - self._starts[index]

    def _runs(self, low: int, high: int) -> Iterator[tuple[int, slice, slice]]:
        for index, (first, last) in enumerate(pairwise(self._starts.tolist())):
            for start in range(max(low, first), min(high, last), _ROWS_AT_ONCE):
                stop = min(start + _ROWS_AT_ONCE, high, last)
                yield index, slice(start - low, stop - low), slice(start - first, stop - first)

    def _numbers(self, index: int, name: str, column: int, local: Positions) -> FloatArray:
        part, source = self._parts[index]
        real = self.space.features.numbers[name]
        origin = real.take(source[local])
        if isinstance(part, Copies):
            return origin
        if isinstance(part, Blends):
            values = real.take(part.partner[local])
            values -= origin
            values *= part.step[local]
            values += origin
        elif isinstance(part, Jitters):
            values = normal_noise(part.seed, column, _listed(local) + self._starts[index])
            values *= part.deviations[column] * self.space.scale.axis(name).unit
            values += origin
        else:
            axis, placed = self.space.scale.axis(name), part.values[local, column]
            # Scaling and unscaling would disturb the last digits of a value that has not moved.
            values = origin + (placed - axis.coordinates(origin)) * axis.unit
        # A blank on either side, or an overflow, leaves the nearer parent's cell.
        if not (finite := np.isfinite(values)).all():
            lost = np.flatnonzero(~finite)
            values[lost] = real.take(self._parents(part, source, _listed(local)[lost]))
        return values


def _listed(local: Positions) -> IntArray:
    return np.arange(local.start, local.stop) if isinstance(local, slice) else local
