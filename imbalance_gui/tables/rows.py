"""A batch of output rows, described by the real rows that they take their cells from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .table import Table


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

    def __len__(self) -> int:
        return len(self.base)

    def cells(self, table: Table, name: str) -> pa.Array:
        """One column's text."""
        column = table.by_name.get(name)
        if column is None:
            return self._extra(name).cast(pa.string()).fill_null(arrow.scalar(""))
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

    def _extra(self, name: str) -> pa.Array:
        if name in self.texts:
            return self.texts[name]
        values = self.numbers[name]
        return arrow.from_numpy(np.nan_to_num(values).astype(np.int64), ~np.isnan(values))
