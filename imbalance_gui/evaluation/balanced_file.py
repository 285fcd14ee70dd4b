"""Recognise a file that has been balanced already, whose scores would flatter any model."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.engine.result import ORIGIN_COLUMNS, ORIGINS
from imbalance_gui.engine.setup import Setup
from imbalance_gui.engine.split import first_twins
from imbalance_gui.messages import Level, Notice, Progress, counted, no_progress, quoted
from imbalance_gui.space.space import Space
from imbalance_gui.tables.column import Column
from imbalance_gui.tables.features import Features
from imbalance_gui.tables.table import Table

_ORIGIN_NAME = re.compile(rf"({'|'.join(ORIGIN_COLUMNS)})(_\d+)?", re.IGNORECASE)
_SHORTEST_BLOCK = 10
_PROBES = 100
_FEWEST_ROWS = 40
_NEIGHBORS = 12
_MOST_COLUMNS = 30
_MOST_CLASSES = 6
_ROUNDING_ROWS = 20_000
_CLEAR_GAP = 0.45


def origin_columns(table: Table) -> set[str]:
    """The columns that an export added to say where each row came from."""
    return {
        column.name
        for column in table.columns
        if (match := _ORIGIN_NAME.fullmatch(column.name))
        and (match[1].lower() != ORIGIN_COLUMNS[0] or _holds_origins(column))
    }


def marked_new(setup: Setup) -> BoolArray | None:
    """Which of the problem's rows an origin column marks as made. None if it marks none."""
    is_new = np.zeros(len(setup.rows), dtype=bool)
    for column in map(setup.table.column, origin_columns(setup.table) - {setup.target}):
        if _holds_origins(column):
            codes, levels = column.categories
            made = [code for code, level in enumerate(levels) if level.lower() in ORIGINS[1:]]
            is_new |= np.isin(codes[setup.rows], made)
    return is_new if is_new.any() else None


def balanced_signs(setup: Setup, progress: Progress = no_progress) -> Notice | None:
    """A warning if the table shows signs of having been balanced. Quick when it shows none."""
    name = quoted(setup.table.name)
    if (is_new := marked_new(setup)) is not None:
        return Notice(
            f"{name} has already been balanced: its origin column marks "
            f"{counted(is_new.sum(), 'row')} as new. It is unfit for scoring as it "
            "stands, because new rows give away the real ones.",
            Level.WARNING,
        )
    counts = np.bincount(setup.labelled.labels)
    if len(origin_columns(setup.table)) >= len(ORIGIN_COLUMNS) and counts.min() == counts.max():
        sign: str | None = "it has origin columns, and its classes are equal"
    else:
        sign = _sign(setup.labelled, progress)
    if sign:
        return Notice(
            f"{name} appears to have been balanced already: {sign}. Such a file is unfit for "
            "scoring, because any model looks better on it than it is. Open the original file.",
            Level.WARNING,
        )
    return None


def _holds_origins(column: Column) -> bool:
    return column.distinct <= len(ORIGINS) and all(
        level.lower() in ORIGINS for level in column.categories.levels
    )


def _sign(features: Features, progress: Progress) -> str | None:
    labels = features.labels
    counts = np.bincount(labels)
    largest = np.flatnonzero(counts == counts.max())[:_MOST_CLASSES]
    # Adding rows leaves one largest class alone, so new rows start after its last one.
    end, untouched = min((np.flatnonzero(labels == label)[-1] + 1, label) for label in largest)
    block = len(labels) - end
    if block < _SHORTEST_BLOCK and len(largest) == 1:
        return None

    # A file sorted by class also ends in a block, but that is the only one of its class.
    rows, own = np.flatnonzero(labels == labels[-1]), np.flatnonzero(labels == untouched)
    is_appended = (
        _runs(rows) > 1 and not 1 < _runs(own) < 5 and (1 - counts[untouched] / end) ** block < 1e-9
    )
    if len(largest) > 1 and is_appended:
        return (
            f"its classes are equal only because of a block of {block:,} rows at the end "
            f"with no {quoted(features.classes[untouched])}"
        )

    made = _Made(features, progress)
    kind = "repeat other rows or lie exactly between two"
    if block >= _SHORTEST_BLOCK:
        earlier = rows[rows < end]
        if len(earlier) >= _SHORTEST_BLOCK:
            first, among = _spaced(earlier), earlier
        else:
            first, among = rows[: _SHORTEST_BLOCK // 2], rows
        last = made.share(_spaced(rows[rows >= end]), among)
        natural = max(made.share(first, among), made.share(_spaced(own[len(own) // 2 :]), own))
        if last >= _CLEAR_GAP + natural:
            return f"its last rows, of {quoted(features.classes[labels[-1]])}, {kind}"
    if len(largest) == 1:
        return None
    classes = {label: made.space.rows(label) for label in largest}
    shares = {label: made.share(_spaced(rows), rows) for label, rows in classes.items()}
    most = max(shares, key=shares.__getitem__)
    natural = min(shares.values())
    if counts.max() >= _FEWEST_ROWS and shares[most] >= _CLEAR_GAP + 2 * natural:
        return f"its classes are equal, and many rows of {quoted(features.classes[most])} {kind}"
    return None


def _runs(rows: IntArray) -> int:
    return 1 + int(np.count_nonzero(np.diff(rows) > 1))


def _spaced(rows: IntArray) -> IntArray:
    return rows[:: max(1, len(rows) // _PROBES)]


class _Made:
    """Measures how many rows look copied or blended from others."""

    def __init__(self, features: Features, progress: Progress) -> None:
        self._features, self._progress = features, progress
        self.space = Space(
            replace(
                features,
                numbers=dict(islice(features.numbers.items(), _MOST_COLUMNS)),
                categories=dict(islice(features.categories.items(), _MOST_COLUMNS)),
            )
        )

    def share(self, rows: IntArray, among: IntArray) -> float:
        """The share of the rows that repeat an earlier one of `among`, or lie between two."""
        self._progress(0)
        both = np.union1d(rows, among)
        earliest = both[first_twins(self._features.take(both))]
        is_copy = earliest[np.searchsorted(both, rows)] != rows
        self._progress(0)
        return float((is_copy | self._between(rows, np.intersect1d(earliest, among))).mean())

    def _between(self, rows: IntArray, among: IntArray) -> BoolArray:
        space = self.space
        if space.numeric < 2 or len(among) < 4:
            return np.zeros(len(rows), dtype=bool)
        near = space.neighbors(rows, _NEIGHBORS, among).rows
        # In units of each column's rounding, so that the finest columns decide the step.
        points = np.stack(
            [
                np.nan_to_num(
                    values[np.column_stack([rows, near])] / _rounding(values[:_ROUNDING_ROWS])
                )
                for values in space.features.numbers.values()
            ],
            axis=2,
        ).clip(-1e100, 1e100)
        offsets = points[:, 1:] - points[:, :1]
        one, other = (offsets[:, side] for side in np.triu_indices(near.shape[1], 1))
        line = other - one
        step = -(one * line).sum(axis=2) / np.maximum((line * line).sum(axis=2), 1)
        # Rules move a few of a new row's numbers off the line.
        strays = (np.abs(one + step[..., None] * line) > 0.75).sum(axis=2)
        # Rows that differ by little more than their rounding line up by accident.
        telling = (np.abs(line) > 2).sum(axis=2) - strays >= 2
        return ((strays <= space.numeric // 4) & telling & (step > 0) & (step < 1)).any(axis=1)


def _rounding(values: FloatArray) -> float:
    """The gap between a column's values, where they lie close together."""
    gaps = np.diff(np.unique(values[~np.isnan(values)]))
    return float(np.quantile(gaps, 0.25)) if len(gaps) else 1.0
