"""A file's cells before it is known which of them are the table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from imbalance_gui.api import IntArray
from imbalance_gui.messages import Notice, Refusal

from . import arrow
from .column import SheetCells
from .dialect import Dialect
from .limits import MAX_COLUMN_BYTES, MAX_COLUMNS, MAX_ROWS
from .options import ReadOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    """Where the table lies in a grid."""

    header: int | None
    rows: IntArray
    columns: list[int]
    skipped: IntArray = field(default_factory=lambda: every_row(0))
    """Rows with text that are no part of the table."""

    def cells(self, column: pa.Array) -> pa.Array:
        """The table's part of one of the grid's columns."""
        first, count = int(self.rows[0]), len(self.rows)
        if self.rows[-1] - first < count:
            return column.slice(first, count)
        return arrow.take(column, self.rows)


@dataclass(kw_only=True, eq=False)
class Grid:
    columns: list[pa.Array]
    """Texts of equal length. Position 0 is the file's first line, or the sheet's first row."""
    options: ReadOptions
    description: str
    unit: str = "row"
    """What the user's editor calls a row."""
    sheets: tuple[str, ...] = ()
    notices: list[Notice] = field(default_factory=list)
    layout: Layout | None = None
    """Given by a format that leaves no doubt."""
    dialect: Callable[[Layout], Dialect] = lambda layout: Dialect()
    stored: Callable[[int, IntArray], "SheetCells | pa.Array | None"] = lambda column, rows: None
    """What the format held besides text, for some rows of a column."""


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 1:
        raise Refusal(f"has more than {MAX_ROWS:,} rows, which is the limit. Split it first.")
    if columns > MAX_COLUMNS:
        raise Refusal(f"has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


class GrowingColumn:
    """Collects a column's texts. Keeping the chunks to join them would need twice the memory."""

    def __init__(self, blanks: int = 0) -> None:
        self._data, self._offsets = np.empty(0, np.uint8), np.zeros(blanks + 1, np.int32)
        self._bytes, self._rows = 0, blanks

    def add(self, texts: pa.Array, done: float = 1) -> None:
        """`done` is roughly the share of the column that is in with these texts, if known."""
        ends = arrow.offsets(texts)
        first, last = ends.item(0), ends.item(-1)
        size, rows = self._bytes + last - first, self._rows + len(texts)
        if size > MAX_COLUMN_BYTES:
            raise Refusal("has a column with more than 2 GB of text, which is the limit.")
        self._data = _with_room(self._data, self._bytes, size, done)
        self._offsets = _with_room(self._offsets, self._rows + 1, rows + 1, done)
        self._data[self._bytes : size] = np.frombuffer(texts.buffers()[2], np.uint8)[first:last]
        np.add(ends[1:], self._bytes - first, out=self._offsets[self._rows + 1 : rows + 1])
        self._bytes, self._rows = size, rows

    def finish(self) -> pa.Array:
        return arrow.from_octets(self._data[: self._bytes], self._offsets[: self._rows + 1])


def _with_room(array: NDArray[Any], used: int, needed: int, done: float) -> NDArray[Any]:
    if needed <= len(array):
        return array
    # Room that is never written to takes no memory, and one large array is quicker than many.
    larger = arrow.room(int(1.25 * needed / min(done, 1)), array.dtype)
    larger[:used] = array[:used]
    return larger


def every_row(count: int) -> IntArray:
    return np.arange(count, dtype=np.int32)
