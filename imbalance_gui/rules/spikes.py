"""Values that are kept or left, but never averaged: 999 for never, or a column of mostly 0."""

from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.messages import listed, quoted
from imbalance_gui.tables.features import Features

from .rule import Limit, Parents
from .sample import Sample
from .wording import shown, span

_REPEATS = 3
_HEAVY_SHARE = 0.05
_BESIDE = 3
"""A spike towers over this many values on each side."""
_MOST_PLACEHOLDERS = 3


@dataclass(frozen=True, kw_only=True, eq=False)
class Spike(Limit):
    kind = "spike"
    values: FloatArray
    low: float
    high: float
    """With `low`, the range of the column's other values."""
    damping: float
    """The other values' spread as a share of the whole column's, which a far placeholder swells."""

    def on(self, values: FloatArray) -> BoolArray:
        return np.logical_or.reduce([values == spike for spike in self.values])

    def limits(self, real: Features, name: str, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        values = real.numbers[name][rows]
        on = self.on(values)
        return np.where(on, values, self.low), np.where(on, values, self.high)

    def unmixed(self, values: FloatArray, real: FloatArray, parents: Parents) -> FloatArray:
        """New values with the spike's pull on them taken out."""
        own = real[parents.parent]
        mixed = self.on(real[parents.source]) | self.on(real[parents.partner])
        noisy = values if self.damping == 1 else own + self.damping * (values - own)
        unmixed = np.where(parents.partner < 0, noisy, np.where(mixed, own, values))
        return np.where(np.isnan(values) | np.isnan(own), values, unmixed)


def may_have_spike(sample: Sample, name: str, seen_counts: IntArray) -> bool:
    """Whether to count the column's values over all rows, where a rare placeholder would show."""
    values = sample.real.numbers[name]
    return seen_counts.max(initial=0) >= _HEAVY_SHARE / 2 * seen_counts.sum() or any(
        np.count_nonzero(values == end) >= _REPEATS for end in sample.ranges[name]
    )


def find_spike(sample: Sample, name: str, distinct: FloatArray, counts: IntArray) -> Spike | None:
    if len(distinct) < 3:
        return None
    shares = counts / counts.sum()
    padded = np.pad(counts, _BESIDE)
    offsets = (offset for offset in range(2 * _BESIDE + 1) if offset != _BESIDE)
    beside = np.max([padded[offset:][: len(counts)] for offset in offsets], axis=0)
    towering = (shares >= _HEAVY_SHARE) & (counts >= 3 * beside + 5)
    chosen = towering | ((shares >= 0.5) & (counts >= 10))
    chosen[: _placeholders(distinct, counts)] = True
    chosen[len(chosen) - _placeholders(-distinct[::-1], counts[::-1]) :] = True
    if distinct[0] < 0 <= distinct[1] and len(distinct) > 5 and counts[0] >= _REPEATS:
        chosen[0] = True
    if sample.weight == 1:
        # Copies of one row do not make its values special.
        ordered = sample.ordered[name]
        rows = np.searchsorted(ordered, distinct, "right") - np.searchsorted(ordered, distinct)
        chosen &= (rows >= np.minimum(counts, _REPEATS)) | (shares >= 0.3)
    if not chosen.any() or chosen.all():
        return None
    real, rest = sample.real, distinct[~chosen]
    low, high = float(rest[0]), float(rest[-1])
    words = listed(shown(real, name, value) for value in distinct[chosen])
    share = shares[chosen].sum()
    percent = "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
    scaled = distinct / np.abs(distinct).max()
    return Spike(
        columns=(name,),
        text=f"{quoted(name)} keeps {words} ({percent} of rows) out of any average; "
        f"its other values are {span(real, name, low, high)}.",
        values=distinct[chosen],
        low=low,
        high=high,
        damping=min(1, _spread(scaled[~chosen], counts[~chosen]) / _spread(scaled, counts)),
    )


def _placeholders(distinct: FloatArray, counts: IntArray) -> int:
    """How many of the lowest values are repeated and lie well apart from the values after them."""
    for size in range(min(_MOST_PLACEHOLDERS, len(distinct) - 3), 0, -1):
        gap = distinct[size] - distinct[size - 1]
        following = distinct[size : size + 6]
        far = gap > distinct[-1] - distinct[size]
        apart = gap >= 5 * np.diff(following).mean() and (far or size == 1 < len(following) - 4)
        nines = set(f"{abs(distinct[0]):.15g}") <= set("9.")
        if apart and counts[:size].min() >= (
            (1 if nines and size == 1 else 2) if far else _REPEATS
        ):
            return size
    return 0


def _spread(values: FloatArray, counts: IntArray) -> float:
    centred = values - np.average(values, weights=counts)
    return float(np.sqrt(np.average(centred**2, weights=counts)))
