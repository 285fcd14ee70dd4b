"""A file's cells before it is known which of them are the table."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from imbalance_gui.api import IntArray, Refusal
from imbalance_gui.api.messages import Notice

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
        self._data, self._offsets = bytearray(), bytearray(4 * (blanks + 1))

    def add(self, texts: pa.Array) -> None:
        data, ends = arrow.octets(texts), arrow.offsets(texts)
        if len(self._data) + len(data) > MAX_COLUMN_BYTES:
            raise Refusal("has a column with more than 2 GB of text, which is the limit.")
        self._offsets += (ends[1:] + (len(self._data) - ends[0])).data
        self._data += data.data

    def finish(self) -> pa.Array:
        data = np.frombuffer(self._data, np.uint8)
        return arrow.from_octets(data, np.frombuffer(self._offsets, np.int32))


def every_row(count: int) -> IntArray:
    return np.arange(count, dtype=np.int32)
