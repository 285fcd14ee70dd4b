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
    notices: list[Notice] = field(default_factory=list)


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


def join_chunks(chunks: list[pa.Array]) -> pa.Array:
    """One array of a column's chunks. The list is emptied, so that their memory is freed."""
    if sum(len(arrow.octets(chunk)) for chunk in chunks) > MAX_COLUMN_BYTES:
        raise Refusal("has a column with more than 2 GB of text, which is the limit.")
    whole = pa.concat_arrays(chunks) if chunks else arrow.blanks(0)
    chunks.clear()
    return whole


def every_row(count: int) -> IntArray:
    return np.arange(count, dtype=np.int32)
