"""Writes output rows as Parquet, with a proper type for each column."""

from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from . import arrow
from .column import Column, Kind
from .date_style import DAY
from .dates import Dates
from .numbers import Numbers
from .rows import Batches, Rows
from .table import Table
from .typed import flags_only, typed


class _Changes(NamedTuple):
    """What a column's new cells are like."""

    any: bool = False
    off_step: bool = False
    outside: bool = False
    """Some may lie beyond the range of the real values."""
    words: bool = False
    """Some are fresh identifiers that are not plain integers."""


def write_parquet(file: BinaryIO, table: Table, names: Sequence[str], batches: Batches) -> None:
    """A column's type must hold all of its cells, so the new ones are looked at first."""
    columns = [table.by_name[name] for name in names if name in table.by_name]
    ranges = {c.name: _range(c) for c in columns}
    found = np.zeros((len(columns), len(_Changes._fields)), bool)
    for changes in batches.map(
        lambda rows: [_changes(rows, c, *ranges[c.name]) for c in columns], 0, 0.1
    ):
        found |= np.array(changes, bool).reshape(found.shape)
    types = {}
    for column, flags in zip(columns, found.tolist(), strict=True):
        new = _Changes(*flags)
        if isinstance(column.stored, pa.Array):
            types[column.name] = _stored_type(column, new)
        else:
            types[column.name] = pa.string() if new.words else _type(column, new.off_step)

    def array(rows: Rows, name: str) -> pa.Array:
        if (column := table.by_name.get(name)) is None:
            return rows.extra(name)
        if isinstance(column.stored, pa.Array):
            return _as_stored(rows, table, column, types[name])
        return _converted(column, rows.cells(table, name), types[name])

    def convert(rows: Rows) -> pa.Table:
        return pa.Table.from_arrays([array(rows, name) for name in names], names=list(names))

    schema = convert(batches.batch(0, min(batches.total, 1))).schema
    with pq.ParquetWriter(file, schema) as writer:
        for chunk in batches.map(convert, 0.1, 1):
            writer.write_table(chunk)


def _range(column: Column) -> tuple[float, float]:
    numbers = column.numbers
    return (0, 0) if numbers is None else (float(np.nanmin(numbers)), float(np.nanmax(numbers)))


def _changes(rows: Rows, column: Column, low: float, high: float) -> _Changes:
    values = rows.numbers.get(column.name, np.empty(0))
    steps = values / (column.step or 1)
    texts = rows.texts.get(column.name, arrow.blanks(0)).drop_null().cast(pa.string())
    return _Changes(
        any=bool(rows.own(column.name).any()),
        off_step=bool((np.abs(steps - np.rint(steps)) > np.abs(steps) * 2e-15).any()),
        outside=bool(len(texts) or ((values < low) | (values > high)).any()),
        words=bool(len(texts)) and (column.is_date or not _are_integers(texts, column)),
    )


def _are_integers(texts: pa.Array, column: Column) -> bool:
    unsigned = isinstance(column.stored, pa.Array) and column.stored.type == pa.uint64()
    try:
        numbers = texts.cast(pa.uint64() if unsigned else pa.int64())
    except pa.ArrowInvalid:
        return False
    return numbers.cast(pa.string()).equals(texts)


def _type(column: Column, fractional: bool) -> pa.DataType:
    reading = column.reading
    if reading is None or column.is_code or len(reading.strays):
        return pa.bool_() if flags_only(column) else pa.string()
    if isinstance(reading, Numbers):
        whole = reading.spelling.decimals == 0 and not (fractional or reading.spelling.is_percent)
        # 3.0000000000000004 is spelled as a whole number is, but it is none.
        whole = whole and not ((reading.values % 1 > 0) | (np.abs(reading.values) >= 2**53)).any()
        return pa.int64() if whole else pa.float64()
    if not reading.spelling.shows("year"):
        return pa.time64("us") if np.nanmax(reading.values) < DAY else pa.duration("us")
    if reading.spelling.step == DAY and not (reading.values % DAY > 0).any():
        return pa.date32()
    return pa.timestamp("us", "UTC" if reading.spelling.shows("zone") else None)


def _converted(column: Column, cells: pa.Array, kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return arrow.only(cells, arrow.filled(cells))
    kinds, values = typed(column, cells)
    valid = kinds != Kind.TEXT
    values = np.where(valid, values, 0)
    if kind == pa.date32():
        return arrow.from_numpy((values // DAY).astype(np.int32), valid).cast(kind)
    if isinstance(column.reading, Dates):
        return arrow.from_numpy(np.rint(values * 1e6).astype(np.int64), valid).cast(kind)
    return arrow.from_numpy(values, valid).cast(kind)


def _stored_type(column: Column, changes: _Changes) -> pa.DataType:
    """The source file's type, unless new values would not fit it."""
    assert isinstance(column.stored, pa.Array)
    kind = column.stored.type
    if not changes.any:
        return kind
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    exact = pa.types.is_integer(kind) or pa.types.is_decimal(kind)
    if changes.words or not (exact or pa.types.is_floating(kind) or pa.types.is_temporal(kind)):
        return pa.string()
    if pa.types.is_decimal(kind) and (changes.off_step or changes.outside):
        # A float would round the real values.
        digits = kind.precision - kind.scale
        scale = max(kind.scale, min(37 - digits, 15) * changes.off_step)
        return pa.decimal128(38, scale) if kind.precision <= 38 else kind
    if exact and changes.off_step:
        return pa.float64()
    # Fresh identifiers, and numbers that no rule bounds, can outgrow a small type.
    if not (exact and changes.outside) or kind == pa.uint64():
        return kind
    return pa.int64()


def _as_stored(rows: Rows, table: Table, column: Column, kind: pa.DataType) -> pa.Array:
    """Real values straight from the source file, and new ones in the same type."""
    assert isinstance(column.stored, pa.Array)
    real = arrow.take(column.stored, rows.base)
    own = rows.own(column.name)
    if real.type == kind and not own.any():
        return real
    cells = rows.cells(table, column.name)
    if kind == pa.string():
        return arrow.only(cells, own | arrow.to_numpy(real.is_valid()))
    if pa.types.is_temporal(kind) and column.is_date:
        new = _converted(column, cells, _type(column, False)).cast(kind, safe=False)
    elif pa.types.is_duration(kind):
        ticks = np.rint(np.nan_to_num(typed(column, cells)[1]))
        new = arrow.from_numpy(ticks.astype(np.int64)).cast(kind)
    else:
        new = arrow.only(cells, own).cast(kind, safe=not pa.types.is_decimal(kind))
    return arrow.where(own, new, real.cast(kind, safe=False))
