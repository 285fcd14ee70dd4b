"""What the before and after scatter plots show, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Progress, no_progress
from imbalance_gui.space.projection import Axis, Projection
from imbalance_gui.space.space import Space

from .outcome import Outcome

# More new rows than this many cells' worth add nothing to the picture, so a sample is drawn.
_NEW_CELLS = 600_000
_LEAST_NEW_ROWS = 5_000
# A class with more real rows than this would hide its new ones.
_MOST_ON_TOP = 3_000
_JITTERED_VALUES = 150
_JITTER = np.random.default_rng(0).uniform(-0.35, 0.35, (2, 2**16))


class Mark(StrEnum):
    REAL = "real"
    NEW = "new"
    COPY = "copy"
    REMOVED = "removed"
    TAG = "tag"


@dataclass(frozen=True, eq=False)
class Layer:
    mark: Mark
    index: int
    """The class, or which of the method's tags."""
    name: str
    x: FloatArray
    y: FloatArray
    rows: IntArray
    """Real rows of the problem or, for new rows and copies, positions."""


@dataclass(frozen=True, eq=False)
class Scale:
    """One axis, with every real row's place on it."""

    axis: Axis
    title: str
    real: FloatArray
    low: float
    high: float
    jitter: float
    """The gap between a column's few values, over which they are spread on screen; else 0."""
    blank: float | None
    """Where blanks are drawn, if there are any."""
    levels: tuple[str, ...] | None = None
    is_date: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    scales: tuple[Scale, Scale]
    before: tuple[Layer, ...]
    after: tuple[Layer, ...]
    """Both from bottom to top, so that a rare class's few real rows lie over everything else."""
    new_drawn: int


def axis_title(axis: Axis) -> str:
    return axis if isinstance(axis, str) else f"Principal component {axis + 1}"


class Plotter:
    """Pictures of one space. Layers that a change leaves alone stay the same objects."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._projection = Projection(space)
        self._best = self._projection.best_axes()
        self._view: tuple[tuple[Scale, Scale], list[Layer]] | None = None

    def picture(
        self,
        outcome: Outcome,
        axes: tuple[Axis, Axis] | None = None,
        progress: Progress = no_progress,
    ) -> Picture:
        scales, real = self._real_view(axes or self._best, progress)
        tags = [
            _real_layer(Mark.TAG, index, tag.name, scales, tag.rows)
            for index, tag in enumerate(outcome.tags)
        ]
        is_kept = np.zeros(len(self.space), dtype=bool)
        is_kept[outcome.keep] = True
        kept, removed = list(real), []
        for label in np.flatnonzero(outcome.kept < outcome.before).tolist():
            name, rows = real[label].name, real[label].rows
            kept[label] = _real_layer(Mark.REAL, label, name, scales, rows[is_kept[rows]])
            # When every row is replaced, ghosts would only repeat the first plot.
            if len(outcome.keep):
                removed.append(_real_layer(Mark.REMOVED, label, name, scales, rows[~is_kept[rows]]))
        new = self._new_layers(outcome, scales, progress)
        few_removed = [layer for layer in removed if len(layer.rows) < outcome.kept[layer.index]]
        under = [layer for layer in removed if layer not in few_removed]
        crowded = [layer for layer in kept[1:] if new and len(layer.rows) > _MOST_ON_TOP]
        on_top = [layer for layer in kept[1:] if layer not in crowded]
        return Picture(
            scales,
            _filled([*real, *tags]),
            _filled([*under, kept[0], *crowded, *new, *few_removed, *on_top]),
            sum(len(layer.rows) for layer in new),
        )

    def _real_view(
        self, axes: tuple[Axis, Axis], progress: Progress
    ) -> tuple[tuple[Scale, Scale], list[Layer]]:
        view = self._view
        if view is None or tuple(scale.axis for scale in view[0]) != axes:
            x, y = self._values(self.space, axes, progress)
            scales = self._scale(axes[0], x, 0), self._scale(axes[1], y, 1)
            layers = [
                _real_layer(Mark.REAL, label, name, scales, self.space.rows(label))
                for label, name in enumerate(self.space.classes)
            ]
            view = self._view = scales, layers
        return view

    def _values(self, space: Space, axes: Sequence[Axis], progress: Progress) -> list[FloatArray]:
        found: dict[Axis, FloatArray] = {}
        if any(isinstance(axis, int) for axis in axes):
            found.update(enumerate(self._projection.components(space, progress)))
        for axis in axes:
            if isinstance(axis, str):
                features = space.features
                is_number = axis in features.numbers
                found[axis] = (
                    features.numbers[axis] if is_number else features.categories[axis] * 1.0
                )
        return [found[axis] for axis in axes]

    def _scale(self, axis: Axis, values: FloatArray, side: int) -> Scale:
        features = self.space.features
        sample = values[:: 1 + len(values) // 20_000]
        sample = sample[~np.isnan(sample)]
        median = float(np.median(sample)) if len(sample) else 0.0
        distinct = np.unique(sample)
        repeats = len(distinct) <= len(sample) / 2 or bool((distinct % 1 == 0).all())
        jitter = 0.0
        if len(distinct) <= _JITTERED_VALUES and repeats:
            jitter = float(np.median(np.diff(distinct))) if len(distinct) > 1 else 1.0
            if len(distinct) > 1 and isinstance(axis, int):
                jitter = float(np.ptp(distinct)) / 20
        blank = median if np.isnan(values).any() else None
        real = _placed(values, np.arange(len(values)), side, jitter, blank)
        levels = features.levels.get(axis) if isinstance(axis, str) else None
        low, high = float(real.min()), float(real.max())
        is_date = axis in features.dates
        return Scale(axis, axis_title(axis), real, low, high, jitter, blank, levels, is_date)

    def _new_layers(
        self, outcome: Outcome, scales: tuple[Scale, Scale], progress: Progress
    ) -> list[Layer]:
        if not len(outcome.labels):
            return []
        features, axes = self.space.features, [scale.axis for scale in scales]
        names = [axis for axis in axes if isinstance(axis, str)]
        if len(names) < 2:
            names = [*features.numbers, *features.categories]
        work = len(names)
        if outcome.rulebook:
            work = max(
                work, len(outcome.rulebook.linked(n for n in names if n in features.numbers))
            )
        positions = _sampled(len(outcome.labels), max(_LEAST_NEW_ROWS, _NEW_CELLS // max(1, work)))
        space = self.space.with_features(outcome.new_features(positions, names))
        copies = outcome.is_copy[positions]
        places = []
        for side, values in enumerate(self._values(space, axes, progress)):
            scale = scales[side]
            place = _placed(values, positions + len(features), side, scale.jitter, scale.blank)
            places.append(np.where(copies, scale.real[outcome.parent[positions]], place))
        kinds = 2 * space.features.labels + copies
        layers = []
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            label, mark = kind // 2, Mark.COPY if kind % 2 else Mark.NEW
            chosen = np.flatnonzero(kinds == kind)
            x, y = (place[chosen] for place in places)
            layers.append(Layer(mark, label, features.classes[label], x, y, positions[chosen]))
        return layers


def _sampled(count: int, most: int) -> IntArray:
    """One position from each of `most` even stretches, off the beat of any pattern in a plan."""
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    return edges[:-1] + (np.random.default_rng(0).random(most) * np.diff(edges)).astype(np.intp)


def _placed(
    values: FloatArray, rows: IntArray, side: int, jitter: float, blank: float | None
) -> FloatArray:
    if blank is not None:
        values = np.where(np.isnan(values), blank, values)
    return values + jitter * _JITTER[side][rows & 0xFFFF] if jitter else values


def _real_layer(
    mark: Mark, index: int, name: str, scales: tuple[Scale, Scale], rows: IntArray
) -> Layer:
    return Layer(mark, index, name, scales[0].real[rows], scales[1].real[rows], rows)


def _filled(layers: list[Layer]) -> tuple[Layer, ...]:
    return tuple(layer for layer in layers if len(layer.rows))
