"""A number that fixes other columns, as a product's code fixes its price."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.messages import Progress, listed, quoted
from imbalance_gui.tables.features import Features

from .formulas import Formula
from .groups import Within
from .rule import Limit, evidence_needed
from .sample import Sample

_FIRST_PAIRS = 48


@dataclass(frozen=True, kw_only=True, eq=False)
class Lookup(Limit):
    """The first column fixes the others, which keep their parent's values."""

    kind = "lookup"
    numbers: tuple[str, ...]
    lows: FloatArray
    highs: FloatArray
    """With `lows`, the stretches of the first column within which the others do not change."""

    @property
    def limited(self) -> tuple[str, ...]:
        return self.numbers

    def _subject(self) -> tuple[str, ...]:
        return self.columns[:1]

    def limits(self, real: Features, name: str, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        codes = real.numbers[self.columns[0]][rows]
        if name != self.columns[0]:
            values = np.where(np.isnan(codes), np.nan, real.numbers[name][rows])
            return values, values
        places = np.searchsorted(self.lows, codes, "right") - 1
        return self.lows[places], self.highs[places]


def find_lookups(
    sample: Sample, groups: Sequence[Within], formulas: Sequence[Formula], progress: Progress
) -> Iterator[Lookup]:
    real = sample.real
    settled = {rule.columns[0] for rule in groups if rule.fixed}
    sizes = {name: np.count_nonzero(np.diff(sample.ordered[name])) + 1 for name in sample.names}
    keys = [name for name in sample.names if 2 < sizes[name] <= len(sample.ordered[name]) * 0.6]
    if not keys:
        return
    names = [*sample.names, *real.categories]
    matrix = np.column_stack([_column(sample.features, name) for name in names])
    needed = 2 * evidence_needed(len(keys) * len(names))
    for done, key in enumerate(sorted(keys, key=lambda name: -sizes[name])):
        progress(done / len(keys))
        if key in settled:
            continue
        explained = {name for rule in formulas if key in rule.columns for name in rule.columns}
        others = [
            names[place]
            for place in _screened(sample.features.numbers[key], matrix, needed)
            if names[place] != key and names[place] not in explained
        ]
        if others and (rule := _confirmed(real, key, others)):
            settled.update(rule.numbers)
            yield rule


def _column(real: Features, name: str) -> FloatArray:
    if name in real.numbers:
        return real.numbers[name]
    return np.where(real.categories[name] < 0, np.nan, real.categories[name])


def _differ(first: FloatArray, second: FloatArray) -> BoolArray:
    return (first < second) | (first > second)


def _screened(key: FloatArray, matrix: FloatArray, needed: float) -> Iterator[int]:
    """The columns that agree wherever the key does, more often than chance would have it."""
    order = np.argsort(key, kind="stable")
    repeats = np.flatnonzero(np.diff(key[order]) == 0)
    first, second = order[repeats], order[repeats + 1]
    few = slice(None, None, max(1, len(first) // _FIRST_PAIRS))
    places = np.flatnonzero(~_differ(matrix[first[few]], matrix[second[few]]).any(axis=0))
    places = places[~_differ(*(matrix[np.ix_(rows, places)] for rows in (first, second))).any(0)]
    # Two columns that are mostly 0 together agree there without either fixing the other.
    values, counts = np.unique(key[first], return_counts=True)
    telling = key[first] != values[counts.argmax()]
    for place in places:
        agreed = matrix[first[telling], place] == matrix[second[telling], place]
        counts = np.unique(matrix[first[telling][agreed], place], return_counts=True)[1]
        if counts.sum() * -np.log(np.sum((counts / counts.sum()) ** 2) or 1) >= needed:
            yield int(place)


def _confirmed(real: Features, key: str, others: Sequence[str]) -> Lookup | None:
    present = ~np.isnan(real.numbers[key])
    distinct, codes = np.unique(real.numbers[key][present], return_inverse=True)
    changes = np.zeros(len(distinct) - 1, dtype=bool)
    fixed = []
    for name in others:
        values = _column(real, name)[present]
        known = ~np.isnan(values)
        table = np.full(len(distinct), np.nan)
        table[codes[known]] = values[known]
        if _differ(table[codes], values).any():
            continue
        edges = table[1:] != table[:-1]
        banded = edges.sum() + 1 == len(np.unique(table))
        # The key's range within each value of the category already keeps it to its band.
        if not (banded and name in real.categories):
            changes |= edges if banded else True
            fixed.append(name)
    if not fixed:
        return None
    return Lookup(
        columns=(key, *fixed),
        text=f"{quoted(key)} fixes {listed(map(quoted, fixed))}.",
        numbers=(key, *(name for name in fixed if name in real.numbers)),
        lows=distinct[np.append(True, changes)],
        highs=distinct[np.append(changes, True)],
    )
