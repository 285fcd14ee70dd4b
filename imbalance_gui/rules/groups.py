"""A number's range within each value of a category, or where another number is blank or special."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Progress, quoted
from imbalance_gui.tables.features import Features

from .rule import Limit, evidence_needed
from .sample import Sample
from .spikes import Spike
from .wording import shown, span

_TRUSTED_ROWS = 10
_WIDEST_SHARE = 0.95
"""A range that holds more of the column than this is only a thinner tail."""


@dataclass(frozen=True)
class Grouping:
    """A division of the rows that a new row inherits whole from a real one."""

    column: str
    value: float | None = None
    """For a number column, the value that sets rows apart; None for its blanks."""

    def codes(self, real: Features, rows: IntArray | slice = slice(None)) -> IntArray:
        if self.column in real.categories:
            return real.categories[self.column][rows].astype(np.intp) + 1
        values = real.numbers[self.column][rows]
        return (np.isnan(values) if self.value is None else values == self.value).astype(np.intp)

    def size(self, real: Features) -> int:
        return len(real.levels[self.column]) + 1 if self.column in real.categories else 2

    def words(self, real: Features, code: int) -> str:
        if self.column in real.categories:
            return quoted(real.levels[self.column][code - 1]) if code else "blank"
        value = "blank" if self.value is None else shown(real, self.column, self.value)
        return value if code else f"not {value}"


@dataclass(frozen=True, kw_only=True, eq=False)
class Within(Limit):
    kind = "within"
    grouping: Grouping
    lows: FloatArray
    highs: FloatArray
    fixed: bool
    """Each group has a single value."""

    def _subject(self) -> tuple[str, ...]:
        if self.category:
            return self.columns
        return (*self.columns, "blank" if self.grouping.value is None else "spike")

    def limits(self, real: Features, name: str, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        codes = self.grouping.codes(real, rows)
        return self.lows[codes], self.highs[codes]


def find_groups(sample: Sample, spikes: Sequence[Spike], progress: Progress) -> Iterator[Within]:
    real = sample.real
    groupings = [Grouping(name) for name in real.categories]
    groupings += [
        Grouping(name) for name in real.numbers if len(sample.ordered[name]) < len(sample)
    ]
    for spike in spikes:
        # A new row can land on a spike amid the other values, whatever its parent has.
        outer = [value for value in spike.values if not spike.low < value < spike.high]
        groupings += [Grouping(spike.columns[0], float(value)) for value in outer[:1]]
    if not groupings or not sample.names:
        return
    needed = evidence_needed(len(sample.names) * sum(each.size(real) for each in groupings))
    below, up_to = _ranks(sample)
    for done, grouping in enumerate(groupings):
        progress(done / len(groupings))
        codes = None
        for place in _screened(grouping.codes(sample.features), below, up_to, needed):
            if sample.names[place] != grouping.column:
                progress(done / len(groupings))
                codes = grouping.codes(real) if codes is None else codes
                if rule := _confirmed(sample, sample.names[place], grouping, codes, needed):
                    yield rule


def _ranks(sample: Sample) -> tuple[FloatArray, FloatArray]:
    """For each cell, the share of its column that is lower, and the share that is no higher."""
    ranks = np.empty((2, *sample.matrix.shape), dtype=np.float32)
    for place, name in enumerate(sample.names):
        ordered, values = sample.ordered[name], sample.features.numbers[name]
        ranks[0, :, place] = np.searchsorted(ordered, values) / max(len(ordered), 1)
        ranks[1, :, place] = np.searchsorted(ordered, values, "right") / max(len(ordered), 1)
    ranks[:, np.isnan(sample.matrix)] = np.nan
    return ranks[0], ranks[1]


def _evidence(rows: IntArray, shares: FloatArray) -> FloatArray:
    """−log of the chance that so many random rows span no more than this share of a column."""
    return np.nan_to_num((rows - 1) * -np.log(shares) - np.log(np.maximum(rows, 1)))


def _pooled(rows: IntArray, shares: FloatArray) -> FloatArray:
    """The evidence of all groups together, for a number that a category fixes."""
    return np.nansum(np.maximum(rows - 1, 0) * -np.log(shares), axis=0)


def _screened(codes: IntArray, below: FloatArray, up_to: FloatArray, needed: float) -> IntArray:
    """The columns in which some group of the sample is surprisingly narrow."""
    groups = np.split(np.argsort(codes, kind="stable"), np.flatnonzero(np.diff(np.sort(codes))) + 1)
    shares = np.empty((len(groups), below.shape[1]), dtype=np.float32)
    rows = np.empty(shares.shape, dtype=np.intp)
    fixed = np.ones(below.shape[1], dtype=bool)
    for code, members in enumerate(groups):
        lower = below[members]
        lowest = np.fmin.reduce(lower)
        shares[code] = np.fmax.reduce(up_to[members]) - lowest
        rows[code] = len(members) - np.isnan(lower).sum(axis=0)
        fixed &= ~(np.fmax.reduce(lower) > lowest)
    narrow = ((_evidence(rows, shares) >= needed) & (shares <= _WIDEST_SHARE)).any(axis=0)
    return np.flatnonzero(narrow | (fixed & (_pooled(rows, shares) >= needed)))


def _confirmed(
    sample: Sample, name: str, grouping: Grouping, codes: IntArray, needed: float
) -> Within | None:
    real, size = sample.real, grouping.size(sample.real)
    values = real.numbers[name]
    present = ~np.isnan(values)
    if not present.all():
        codes, values = codes[present], values[present]
    lows, highs = np.full(size, np.inf), np.full(size, -np.inf)
    np.minimum.at(lows, codes, values)
    np.maximum.at(highs, codes, values)
    seen = grouping.codes(sample.features)[~np.isnan(sample.features.numbers[name])]
    rows = np.bincount(seen, minlength=size)
    shares = sample.share_within(name, lows, highs)
    narrow = shares <= _WIDEST_SHARE
    if grouping.value is not None:
        # Any related column is spread a little differently at a spike, which is not yet a rule.
        narrow &= (shares <= 0.5) | (lows == highs)
    evidence = np.where((rows > 0) & narrow, _evidence(rows, shares), 0)
    fixed = bool((lows >= highs).all() and _pooled(rows, shares) >= needed)
    if not fixed and evidence.max() < needed:
        return None
    counts = np.bincount(codes, minlength=size)
    trusted = (counts > 0) if fixed else (counts >= _TRUSTED_ROWS) | (evidence >= needed / 2)
    best = int(np.where(trusted, evidence, -np.inf).argmax())
    subject, other = quoted(name), quoted(grouping.column)
    value, group = span(real, name, lows[best], highs[best]), grouping.words(real, best)
    if fixed:
        text = f"{subject} is fixed by {other}: it is {value} where that is {group}."
    elif grouping.column in real.categories:
        text = (
            f"{subject} keeps its range within each value of {other}, such as {value} for {group}."
        )
    else:
        text = f"{subject} is {value} where {other} is {group}"
        if trusted.all():
            text += f", and otherwise {span(real, name, lows[1 - best], highs[1 - best])}"
        text += "."
    return Within(
        columns=(name, grouping.column),
        text=text,
        category=grouping.column if grouping.column in real.categories else None,
        grouping=grouping,
        lows=np.where(trusted, lows, np.nan),
        highs=np.where(trusted, highs, np.nan),
        fixed=fixed,
    )
