"""Writes output rows in the format that a file's suffix names."""

from collections.abc import Callable, Sequence
from typing import BinaryIO

import numpy as np

from imbalance_gui.messages import Level, Notice, Progress, Refusal, listed, no_progress, quoted

from . import arrow
from .limits import EXCEL_CELL_LENGTH, EXCEL_COLUMNS, EXCEL_ROWS
from .rows import Batches, Rows
from .table import Table
from .write_text import write_text

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def check_writable(table: Table, suffix: str, names: Sequence[str], total: int) -> None:
    """Refuse a format that is unknown, or that could not hold the result whole."""
    if suffix.lower() not in SUFFIXES:
        what = f"as {quoted(suffix)}" if suffix else "without an extension"
        raise Refusal(f"A table cannot be saved {what}. The formats are {listed(SUFFIXES)}.")
    if not names:
        raise Refusal("Every column is dropped, so there is nothing to save.")
    if suffix.lower() != ".xlsx":
        return
    instead = "Save it as CSV or Parquet instead."
    room = EXCEL_ROWS - table.has_header
    if total > room:
        raise Refusal(
            f"The result has {total:,} rows, and an Excel sheet holds {room:,}. {instead}"
        )
    if len(names) > EXCEL_COLUMNS:
        raise Refusal(
            f"The result has {len(names):,} columns, and an Excel sheet holds "
            f"{EXCEL_COLUMNS:,}. {instead}"
        )
    for column in (table.by_name[name] for name in names if name in table.by_name):
        long = np.flatnonzero(arrow.lengths(column.cells) > EXCEL_CELL_LENGTH)
        texts = arrow.take(column.cells, long).to_pylist()
        for row, text in [(-1, column.header), *zip(long.tolist(), texts, strict=True)]:
            # Excel counts in UTF-16, where an emoji is two characters.
            if (size := len(text.encode("utf-16-le")) // 2) > EXCEL_CELL_LENGTH:
                where = f"row {row + 1:,}" if row >= 0 else "its name"
                raise Refusal(
                    f"{quoted(column.name)} has {size:,} characters in {where}, and an Excel cell "
                    f"holds {EXCEL_CELL_LENGTH:,}. {instead}"
                )


def write_table(
    file: BinaryIO,
    suffix: str,
    table: Table,
    names: Sequence[str],
    total: int,
    batch: Callable[[int, int], Rows],
    *,
    guard_formulas: bool = True,
    progress: Progress = no_progress,
) -> list[Notice]:
    """Write `total` rows of the named columns. `batch(start, stop)` is called from threads."""
    check_writable(table, suffix, names, total)
    text_bytes = sum(len(arrow.octets(column.cells)) for column in table.columns)
    batches = Batches(batch, total, len(names), text_bytes // table.rows, progress)
    notices = []
    match suffix.lower():
        case ".xlsx":
            from .write_workbook import write_workbook

            write_workbook(file, table, names, batches)
        case ".parquet":
            from .write_parquet import write_parquet

            write_parquet(file, table, names, batches)
        case text:
            tabs = text == ".tsv"
            notices = write_text(file, table, names, batches, tabs=tabs, guard=guard_formulas)
            if total + table.has_header > EXCEL_ROWS:
                warning = (
                    f"The file has all {total:,} rows, but Excel shows only the first "
                    f"{EXCEL_ROWS:,} lines, and would lose the rest on saving."
                )
                notices.append(Notice(warning, Level.WARNING))
    progress(1)
    return notices
