"""A batch of output rows, described by the real rows that they take their cells from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.messages import Progress
from imbalance_gui.threads import in_order

from . import arrow
from .table import Table

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i repeats table row `base[i]`, except where it has a number or a text of its own.

    A name that is not the table's is an extra column, of texts or of whole numbers.
    """

    base: IntArray
    numbers: Mapping[str, FloatArray] = field(default_factory=dict)
    """NaN where the cell is the base row's."""
    texts: Mapping[str, pa.Array] = field(default_factory=dict)
    """Null where the cell is the base row's."""
    start: int = 0
    """The first row's position in the output. The writers set it."""

    def __len__(self) -> int:
        return len(self.base)

    def cells(self, table: Table, name: str) -> pa.Array:
        """One column's text."""
        column = table.by_name.get(name)
        if column is None:
            return self.extra(name).cast(pa.string()).fill_null(arrow.scalar(""))
        values = self.numbers.get(name)
        own = np.zeros(len(self), bool) if values is None else ~np.isnan(values)
        if values is None or not own.any():
            cells = arrow.take(column.cells, self.base)
        elif own.all():
            cells = column.spell(values)
        else:
            real = arrow.take(column.cells, self.base)
            cells = pc.replace_with_mask(real, arrow.from_numpy(own), column.spell(values[own]))
        if name in self.texts:
            return pc.coalesce(self.texts[name].cast(pa.string()), cells)
        return cells

    def own(self, name: str) -> BoolArray:
        """Which of a column's cells are not their base row's."""
        own = ~np.isnan(self.numbers[name]) if name in self.numbers else np.zeros(len(self), bool)
        return own | arrow.to_numpy(self.texts[name].is_valid()) if name in self.texts else own

    def extra(self, name: str) -> pa.Array:
        if name in self.texts:
            return self.texts[name].cast(pa.string())
        values = self.numbers[name]
        return arrow.from_numpy(np.nan_to_num(values).astype(np.int64), ~np.isnan(values))


@dataclass(frozen=True)
class Batches:
    """All the output rows, to be computed and rendered a batch at a time."""

    batch: Callable[[int, int], Rows]
    total: int
    columns: int
    row_bytes: int
    progress: Progress

    def map(
        self, render: Callable[[Rows], Result], first: float = 0, last: float = 1
    ) -> Iterator[Result]:
        """Render every batch on threads, while progress goes from `first` to `last`."""
        # Small batches waste time in Python, and large ones memory.
        size = max(min(2**15, 2**22 // self.columns, 2**25 // max(self.row_bytes, 1)), 1)
        done = 0

        def work(start: int) -> Result:
            return render(replace(self.batch(start, min(start + size, self.total)), start=start))

        def tick() -> None:
            self.progress(first + (last - first) * done / self.total)

        for result in in_order(work, range(0, self.total, size), tick):
            yield result
            done += size
