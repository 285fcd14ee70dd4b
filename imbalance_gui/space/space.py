"""A table's rows as points, with exact neighbours: the Dataset that methods are given."""

from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray, Neighbors, Plan
from imbalance_gui.messages import Refusal, quoted
from imbalance_gui.tables.features import Features

from .cache import Entry, NeighborCache
from .cloud import Cloud
from .draft import Draft
from .interior import interior, worth_proving
from .scale import Scale, encode_categories, encoded_width
from .search import search
from .watch import search_progress

Array = TypeVar("Array", bound=np.ndarray[Any, Any])

_CELLS_AT_ONCE = 1 << 18
_MOST_CATEGORY_CELLS = 1 << 29


def _frozen(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _distinct(rows: IntArray) -> IntArray:
    """A sorted copy with each row once."""
    if (rows[1:] > rows[:-1]).all():
        return rows.copy()
    ordered = np.sort(rows)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


class Space:
    """Nothing is computed until it is asked for, and then only for the rows concerned."""

    def __init__(self, features: Features, scale: bool = True) -> None:
        self.features = features
        self.scale = Scale(features, scale)
        self._rows: dict[int, IntArray] = {}
        self._deviations: dict[int, FloatArray] = {}
        self._cache = NeighborCache()

    def with_features(self, features: Features) -> "Space":
        """Other rows of the same columns, on this space's scale."""
        other = Space(features)
        other.scale = self.scale
        return other

    def after(self, plan: Plan) -> "Space":
        return self.with_features(Draft(self, plan).features())

    def __len__(self) -> int:
        return len(self.features)

    @cached_property
    def labels(self) -> IntArray:
        return _frozen(self.features.labels)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.features.classes

    @cached_property
    def counts(self) -> IntArray:
        return _frozen(np.bincount(self.labels, minlength=len(self.classes)))

    @property
    def numeric(self) -> int:
        return len(self.features.numbers)

    @property
    def width(self) -> int:
        """The columns of `points`."""
        return self.numeric + encoded_width(self.scale.sizes)

    @cached_property
    def categories(self) -> IntArray:
        return _frozen(self._codes(np.arange(len(self))) - 1)

    @cached_property
    def points(self) -> FloatArray:
        if not self.features.categories:
            return _frozen(self._whole.numbers)
        return _frozen(self.points_of(np.arange(len(self))))

    def rows(self, label: int) -> IntArray:
        if label not in self._rows:
            self._rows[label] = _frozen(np.flatnonzero(self.labels == label))
        return self._rows[label]

    def points_of(self, rows: IntArray) -> FloatArray:
        sizes = self.scale.sizes
        if len(rows) * encoded_width(sizes) > _MOST_CATEGORY_CELLS:
            name = list(self.features.categories)[int(np.argmax(sizes))]
            raise Refusal(
                f"{quoted(name)} has {max(sizes):,} different values, too many for this method "
                "on so many rows. Give it the role “carried”, or choose another method."
            )
        points = np.zeros((len(rows), self.width))
        self._place(rows, points)
        encode_categories(self._codes(rows) - 1, sizes, points[:, self.numeric :])
        return points

    def deviations(self, label: int) -> FloatArray:
        if label not in self._deviations:
            deviations = np.zeros(self.numeric)
            for position, (name, column) in enumerate(self.features.numbers.items()):
                search_progress(0)(0)
                values = column[self.rows(label)]
                values = values[~np.isnan(values)]
                if len(values) > 1 and values.min() < values.max():
                    deviations[position] = self.scale.axis(name).coordinates(values).std(ddof=1)
            self._deviations[label] = _frozen(deviations)
        return self._deviations[label]

    def neighbors(
        self, rows: IntArray, k: int, among: IntArray | None = None, *, remember: bool = True
    ) -> Neighbors:
        rows = np.asarray(rows, dtype=np.intp)
        asked, among = _distinct(rows), self._pool(among)
        inside = among is None or bool(np.isin(asked, among).any())
        available = (len(self) if among is None else len(among)) - inside
        k = min(k, available)
        if k <= 0 or not len(rows):
            shape = (len(rows), max(k, 0))
            return Neighbors(np.zeros(shape, dtype=np.intp), np.zeros(shape))
        if not remember:
            return self._searched(rows, k, among, inside)
        entry = self._cache.find(asked, among)
        if entry is None or entry.k < k:
            # A second, larger request means that someone is moving a slider.
            ample = 2 * k + 4 if entry else k + _spare(len(asked), available)
            found = self._searched(asked, min(ample, available), among, inside)
            entry = Entry(asked, among, found)
            self._cache.add(entry)
        return entry.answer(rows, k)

    def distances(self, rows: IntArray, others: IntArray) -> FloatArray:
        pairs = np.repeat(rows, len(others)), np.tile(others, len(rows))
        squares = self._whole.squared_distances(pairs[0], self._whole, pairs[1])
        return np.sqrt(squares).reshape(len(rows), len(others))

    def nearest(self, points: FloatArray, k: int, among: IntArray | None = None) -> Neighbors:
        pool = np.arange(len(self)) if among is None else _distinct(among)
        queries, references = (
            Cloud(np.ascontiguousarray(lines, float), np.zeros((len(lines), 0), dtype=np.int32))
            for lines in (points, self.points_of(pool))
        )
        progress = search_progress(len(points) * len(pool))
        found, squares = search(queries, references, min(k, len(pool)), progress)
        return Neighbors(pool[found], np.sqrt(squares))

    def farthest(self, rows: IntArray, k: int, among: IntArray) -> Neighbors:
        pool = _distinct(among)
        progress = search_progress(len(rows) * len(pool))
        k = min(k, len(pool))
        found, squares = search(self._cloud(rows), self._cloud(pool), k, progress, sign=-1)
        return Neighbors(pool[found], np.sqrt(squares))

    def near_other_class(self, rows: IntArray, k: int, among: IntArray | None = None) -> BoolArray:
        doubtful = np.ones(len(rows), dtype=bool)
        among = self._pool(among)
        pool = np.arange(len(self)) if among is None else among
        # Most rows of a dominant class can be cleared after a look at a few others.
        largest = np.bincount(self.labels[pool], minlength=1).argmax()
        asked, own = self.labels[rows] == largest, self.labels[pool] == largest
        friends, strangers = pool[own], pool[~own]
        if not len(strangers):
            doubtful[asked] = False
        elif worth_proving(self._whole, int(asked.sum()), len(friends), len(strangers), k):
            progress = search_progress(int(asked.sum()) * len(strangers))
            doubtful[asked] = ~interior(self._whole, rows[asked], friends, strangers, k, progress)
        found = self.neighbors(rows[doubtful], k, among).rows
        doubtful[doubtful] = (self.labels[found] != self.labels[rows[doubtful], None]).any(axis=1)
        return doubtful

    def _pool(self, among: IntArray | None) -> IntArray | None:
        if among is None:
            return None
        pool = _distinct(np.asarray(among, dtype=np.intp))
        return None if len(pool) == len(self) else pool

    def _searched(self, rows: IntArray, k: int, among: IntArray | None, inside: bool) -> Neighbors:
        references = self._whole if among is None else self._cloud(among)
        same = len(rows) == len(references) and np.array_equal(
            rows, np.arange(len(self)) if among is None else among
        )
        queries = references if same else self._cloud(rows)
        progress = search_progress(len(queries) * len(references))
        found, squares = search(queries, references, k + inside, progress)
        if among is not None:
            found = among[found]
        if inside:
            # A row leaves its own list by number, since its duplicates are as near as it is.
            others = found != rows[:, None]
            others[others.all(axis=1), -1] = False
            found, squares = found[others].reshape(-1, k), squares[others].reshape(-1, k)
        return Neighbors(found, np.sqrt(squares))

    @cached_property
    def _whole(self) -> Cloud:
        return self._cloud(np.arange(len(self)))

    def _cloud(self, rows: IntArray) -> Cloud:
        if "_whole" in vars(self):
            return self._whole.take(rows)
        numbers = np.empty((len(rows), self.numeric))
        self._place(rows, numbers)
        return Cloud(numbers, self._codes(rows))

    def _place(self, rows: IntArray, out: FloatArray) -> None:
        """Write the numeric coordinates, in pieces that stay in the processor's cache."""
        progress = search_progress(0)
        step = max(2048, _CELLS_AT_ONCE // max(1, self.numeric))
        for start in range(0, len(rows), step):
            part = rows[start : start + step]
            columns = np.empty((self.numeric, len(part)))
            for position, (name, values) in enumerate(self.features.numbers.items()):
                if not start or not position:
                    progress(0)
                columns[position] = self.scale.axis(name).coordinates(values[part])
            out[start : start + step, : self.numeric] = columns.T

    def _codes(self, rows: IntArray) -> IntArray:
        codes = np.empty((len(rows), len(self.features.categories)), dtype=np.int32)
        for position, column in enumerate(self.features.categories.values()):
            codes[:, position] = column[rows]
        codes += 1
        return codes


def _spare(queries: int, references: int) -> int:
    """How many neighbours beyond those asked for cost next to nothing."""
    if queries > references + 1:
        return 0
    return 10 if queries <= 1000 else 5 if queries <= 20_000 and references <= 20_000 else 2
