"""A plan made real: the rows that stay, and the new rows' values on demand."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import Notice, Progress, no_progress
from imbalance_gui.rules import Parents, Rulebook
from imbalance_gui.space.draft import Draft
from imbalance_gui.tables.features import Features

_CELLS_AT_ONCE = 1_000_000


class Outcome:
    """Real rows are numbered as in `features`; a position numbers the new rows from 0.

    A new row's values depend on nothing but its position, so the preview, the table and the
    export agree although each computes only the rows and columns that it needs.
    """

    def __init__(
        self,
        features: Features,
        draft: Draft,
        rulebook: Rulebook | None,
        notices: Iterable[Notice] = (),
        survivors: IntArray | None = None,
    ) -> None:
        """`survivors` are those that a cleaner left of the draft's kept rows and then new rows."""
        self.features = features
        self.draft = draft
        self.rulebook = rulebook
        self.notices = tuple(notices)
        self.tags = tuple(draft.tags)
        self.keep = draft.keep
        self._drafted: IntArray | None = None
        if survivors is not None:
            split = np.searchsorted(survivors, len(draft.keep))
            self.keep = draft.keep[survivors[:split]]
            self._drafted = survivors[split:] - len(draft.keep)
        new = slice(None) if self._drafted is None else self._drafted
        self.labels = draft.labels[new]
        self.source = draft.source[new]
        self.partner = draft.partner[new]
        self.parent = draft.parent[new]
        self.is_copy = draft.is_copy[new]

        classes = len(features.classes)
        self.before = np.bincount(features.labels, minlength=classes)
        self.kept = self.before
        if len(self.keep) < len(features):
            self.kept = np.bincount(features.labels[self.keep], minlength=classes)
        self.added = np.bincount(self.labels, minlength=classes)
        self.counts = self.kept + self.added

    @property
    def new(self) -> IntArray:
        """Every position."""
        return np.arange(len(self.labels))

    def numbers(self, names: Iterable[str], positions: IntArray) -> dict[str, FloatArray]:
        """Some new rows' values in some number or date columns, obeying the rules."""
        names = list(names)
        drafted = self._in_draft(positions)
        copies = self.is_copy[positions]
        if self.rulebook is None or copies.all():
            return {name: self.draft.numbers(name, drafted) for name in names}
        if not copies.any():
            return self._obeying(self.rulebook, names, drafted)
        values = {name: self.features.numbers[name][self.parent[positions]] for name in names}
        for name, repaired in self._obeying(self.rulebook, names, drafted[~copies]).items():
            values[name][~copies] = repaired
        return values

    def donors(self, name: str, positions: IntArray) -> IntArray:
        """The real rows that give some new rows their value in a category column."""
        return self.draft.donors(name, self._in_draft(positions))

    def codes(self, name: str, positions: IntArray) -> IntArray:
        return self.features.categories[name][self.donors(name, positions)]

    def new_features(self, positions: IntArray, names: Collection[str]) -> Features:
        """Some columns of some new rows."""
        real = self.features
        return replace(
            real,
            carried={},
            labels=self.labels[positions],
            numbers=self.numbers((name for name in real.numbers if name in names), positions),
            categories={
                name: self.codes(name, positions) for name in real.categories if name in names
            },
        )

    def as_features(self, progress: Progress = no_progress) -> Features:
        """All rows afterwards: the kept ones, then the new ones."""
        real, new = self.features, self.new
        rows = real.take(np.concatenate([self.keep, self.parent]))
        size = max(1, _CELLS_AT_ONCE // max(1, len(real.numbers)))
        for start in range(0, len(new), size):
            progress(start / len(new))
            for name, values in self.numbers(real.numbers, new[start : start + size]).items():
                rows.numbers[name][len(self.keep) + start :][: len(values)] = values
        categories = {
            name: np.concatenate([codes[self.keep], self.codes(name, new)])
            for name, codes in real.categories.items()
        }
        return replace(rows, categories=categories)

    def _in_draft(self, positions: IntArray) -> IntArray:
        return positions if self._drafted is None else self._drafted[positions]

    def _obeying(
        self, rulebook: Rulebook, names: list[str], drafted: IntArray
    ) -> dict[str, FloatArray]:
        draft = self.draft
        parents = Parents(
            draft.parent[drafted],
            draft.source[drafted],
            draft.partner[drafted],
            lambda name: draft.donors(name, drafted),
        )
        raw = {name: draft.numbers(name, drafted) for name in rulebook.linked(names)}
        repaired = rulebook.apply(raw, parents)
        return {name: repaired[name] for name in names}
