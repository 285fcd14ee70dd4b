"""Turns output cells back into values, for the formats that store types."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .column import Column, Kind, SheetCells
from .dates import Dates, date_values
from .numbers import Numbers, number_values


def flags_only(column: Column) -> bool:
    """Whether the column holds nothing but TRUE, FALSE and blanks."""
    if column.reading or not column.has_at_most(2):
        return False
    levels = {level.lower() for level in column.categories.levels}
    return bool(levels) and levels <= {"true", "false"} and not arrow.holds(column.cells, "#")


def typed(column: Column, cells: pa.Array) -> tuple[IntArray, FloatArray]:
    """Each cell's kind and value by its text. Percentages become fractions, and flags 0 or 1."""
    reading = column.reading
    if isinstance(reading, Dates):
        style = reading.spelling
        kind, values = Kind.DATE, date_values(cells, style.day_first, style.first_year)
    elif isinstance(reading, Numbers) and not reading.is_code:
        kind, values = Kind.NUMBER, number_values(cells, reading)
        if reading.spelling.is_percent:
            decimals = reading.spelling.decimals
            exact = np.round(values / 100, (decimals or 0) + 2)
            values = np.where(np.isclose(exact, values / 100, 1e-15, 0), exact, values / 100)
    elif flags_only(column):
        kind, values = Kind.FLAG, _flags(cells)
    else:
        kind, values = Kind.TEXT, np.full(len(cells), np.nan)
    return np.where(np.isnan(values), Kind.TEXT, kind), values


def typed_as_in_sheet(
    stored: SheetCells, cells: pa.Array, base: IntArray
) -> tuple[IntArray, FloatArray]:
    """The same for a workbook's column, where each cell is of the kind that its base row's was."""
    kinds, values = stored.kinds[base], np.full(len(cells), np.nan)
    for kind, read in (
        (Kind.NUMBER, _stored_numbers),
        (Kind.DATE, date_values),
        (Kind.FLAG, _flags),
    ):
        if (some := kinds == kind).any():
            values[some] = read(arrow.keep(cells, some))
    return np.where(np.isnan(values) & (kinds != Kind.ERROR), Kind.TEXT, kinds), values


def _stored_numbers(cells: pa.Array) -> FloatArray:
    plain = arrow.matches(cells, r"^-?\d+(\.\d+)?(e[-+]?\d+)?$")
    return arrow.to_numpy(arrow.only(cells, plain).cast(pa.float64()), np.nan)


def _flags(cells: pa.Array) -> FloatArray:
    words = pc.ascii_lower(pc.utf8_trim_whitespace(cells))
    return arrow.to_numpy(
        pc.index_in(words, arrow.strings(["false", "true"])).cast(pa.float64()), np.nan
    )
