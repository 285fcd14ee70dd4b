"""Reads a Parquet file into a grid."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from imbalance_gui.messages import Progress, Refusal
from imbalance_gui.threads import each

from . import arrow
from .grid import Grid, GrowingColumn, Layout, check_size, every_row
from .notation import Notation
from .options import ReadOptions


def read_parquet(file: BinaryIO, options: ReadOptions, progress: Progress) -> Grid:
    def read(position: int) -> pa.Array:
        column = GrowingColumn()
        column.add(arrow.strings([table.column_names[position]]))
        for chunk in table.column(position).chunks:
            for texts in _texts(chunk):
                column.add(texts)
        return column.finish()

    try:
        source = pq.ParquetFile(pa.BufferReader(file.read()))
        check_size(source.metadata.num_rows, len(source.schema_arrow))
        [table] = each(lambda parquet: parquet.read(), [source], lambda _: progress(0))
        columns = each(read, list(range(table.num_columns)), progress)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise Refusal("is a Parquet file that is damaged, cut off or encrypted.") from error
    if not table.num_rows or not columns:
        raise Refusal("has column names but no rows under them.")
    return Grid(
        columns=columns,
        options=replace(options, sheet=None, encoding=None, separator=None),
        description="Parquet",
        layout=Layout(header=0, rows=every_row(table.num_rows) + 1, columns=[*range(len(columns))]),
        stored=lambda position, _: _whole(table.column(position)),
    )


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _texts(values: pa.Array) -> Iterator[pa.Array]:
    if pa.types.is_dictionary(values.type):
        values = values.dictionary_decode()
    if pa.types.is_timestamp(values.type):
        with suppress(pa.ArrowInvalid):
            values = values.cast(pa.timestamp("s", values.type.tz))
    for start in range(0, len(values), 2**16):
        some = values[start : start + 2**16]
        try:
            texts = some.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            texts = arrow.strings(["" if v is None else str(v) for v in some.to_pylist()])
        if pa.types.is_floating(some.type) and arrow.holds(texts, "ea"):
            # Through the text, so that a 32-bit 0.1 stays 0.1.
            numbers = arrow.to_numpy(texts.cast(pa.float64()), np.nan)
            plain = Notation().spell(np.where(np.isfinite(numbers), numbers, 0))
            texts = arrow.where(np.isnan(numbers), "", arrow.where(np.isinf(numbers), texts, plain))
        yield texts.fill_null(arrow.scalar(""))
