"""How the new values of each class and column differ from the real ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.tables.features import Features

from .outcome import Outcome

_MOST_ROWS, _FEWEST_ROWS = 3000, 200
_CELLS = 150_000
_GRID = 128
_MOST_BARS = 20


@dataclass(frozen=True, eq=False)
class Shift:
    column: str
    label: int
    distortion: float
    """From 0 to 1: the largest gap between the shares with a value, or up to a number."""
    x: FloatArray
    """The curves' grid, from the lowest value to the highest, or the bars' places in `levels`."""
    real: FloatArray
    new: FloatArray
    """With `real`, densities or shares."""
    levels: tuple[str, ...] | None
    """The bars' names; None for curves."""


@dataclass(frozen=True, eq=False)
class Contrast:
    """A sample of one class's real values in one column, and one of its new values."""

    column: str
    label: int
    real: FloatArray
    new: FloatArray
    """With `real`, sorted numbers without blanks, or category codes."""
    is_number: bool

    @property
    def distortion(self) -> float:
        points = np.unique(np.concatenate([self.real, self.new]))
        real, new = (np.searchsorted(v, points, "right") / len(v) for v in (self.real, self.new))
        gaps = real - new if self.is_number else np.diff(real - new, prepend=0)
        return float(np.abs(gaps).max())


def some(rows: IntArray, most: int) -> IntArray:
    """All of the rows, or a repeatable random choice of them, in their order."""
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]


def rows_per_class(features: Features, classes: int) -> int:
    """The size of a sample, which is smaller where there are many columns or classes."""
    cells = max(1, classes * (len(features.numbers) + len(features.categories)))
    return int(np.clip(_CELLS // cells, _FEWEST_ROWS, _MOST_ROWS))


def new_features(outcome: Outcome, positions: IntArray) -> Features:
    real = outcome.features
    return outcome.new_features(positions, {*real.numbers, *real.categories})


def contrasts(outcome: Outcome) -> Iterator[Contrast]:
    features, labels = outcome.features, np.flatnonzero(outcome.added).tolist()
    if not labels:
        return
    most = rows_per_class(features, len(labels))
    positions = [some(np.flatnonzero(outcome.labels == label), most) for label in labels]
    made = new_features(outcome, np.concatenate(positions))
    for label in labels:
        real = features.take(some(np.flatnonzero(features.labels == label), most))
        new = made.take(np.flatnonzero(made.labels == label))
        for name in features.numbers:
            first, second = (
                np.sort(v[~np.isnan(v)]) for v in (real.numbers[name], new.numbers[name])
            )
            if len(first) and len(second):
                yield Contrast(name, label, first, second, is_number=True)
        for name in features.categories:
            first, second = (np.sort(rows.categories[name]).astype(float) for rows in (real, new))
            yield Contrast(name, label, first, second, is_number=False)


def column_shifts(outcome: Outcome) -> list[Shift]:
    """A plot for each column of each class that got new rows, the most distorted first."""
    features = outcome.features
    shifts = [(_curves if c.is_number else _bars)(c, features) for c in contrasts(outcome)]
    return sorted(shifts, key=lambda shift: -shift.distortion)


def _curves(contrast: Contrast, features: Features) -> Shift:
    real, new = contrast.real, contrast.new
    low, high = min(real[0], new[0]), max(real[-1], new[-1])
    step = features.steps.get(contrast.column, 0)
    # Working in shares of the range keeps huge and tiny numbers from overflowing.
    span = (high - low) or max(step, abs(low) / 10) or 1
    shares = [(values - low) / span for values in (real, new)]
    lower, upper = np.quantile(shares[0], [0.25, 0.75])
    spread = min(shares[0].std(), (upper - lower) / 1.34) or shares[0].std()
    # Silverman's width, but wide enough that whole numbers do not draw a comb.
    width = max(0.9 * spread * len(real) ** -0.2, min(0.6 * step / span, 0.1), 1.2 / _GRID)
    grid = np.linspace(0, 1, _GRID)
    # What would spill over an end is folded back, because no value lies beyond it.
    kernel = sum(
        np.exp(-0.5 * ((grid[:, None] - at) / width) ** 2) for at in (grid, -grid, 2 - grid)
    )
    curves = []
    for values in shares:
        places = np.rint((values if high > low else values + 0.5) * (_GRID - 1)).astype(np.intp)
        curve = kernel @ np.bincount(places, minlength=_GRID)
        curves.append(curve / np.trapezoid(curve, grid) / span)
    x = np.linspace(low, high, _GRID)
    return Shift(
        contrast.column, contrast.label, contrast.distortion, x, curves[0], curves[1], None
    )


def _bars(contrast: Contrast, features: Features) -> Shift:
    names = ["(blank)", *features.levels[contrast.column]]
    real, new = (
        np.bincount(codes.astype(np.intp) + 1, minlength=len(names)) / len(codes)
        for codes in (contrast.real, contrast.new)
    )
    shown = np.flatnonzero(real + new)
    if len(shown) > _MOST_BARS:
        shown = np.sort(np.argsort(-(real + new), kind="stable")[: _MOST_BARS - 1])
        real, new = (np.append(each, np.delete(each, shown).sum()) for each in (real, new))
        shown = np.append(shown, len(names))
        names.append("(all others)")
    x, levels = np.arange(len(shown), dtype=float), tuple(names[code] for code in shown)
    return Shift(
        contrast.column, contrast.label, contrast.distortion, x, real[shown], new[shown], levels
    )
