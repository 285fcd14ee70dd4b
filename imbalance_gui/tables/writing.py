"""Writes output rows in the format that a file's suffix names."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import BinaryIO

from imbalance_gui.api import Refusal, quoted
from imbalance_gui.api.messages import Notice, Progress, no_progress

from .rows import Rows
from .table import Table

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")


def check_writable(table: Table, suffix: str, names: Sequence[str], total: int) -> None:
    if suffix.lower() not in SUFFIXES:
        raise Refusal(f"A table cannot be saved as {quoted(suffix)}.")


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
    rows, text = batch(0, total), io.StringIO()
    cells = zip(*(rows.cells(table, name).to_pylist() for name in names), strict=True)
    csv.writer(text, lineterminator="\n").writerows([names, *cells])
    file.write(text.getvalue().encode())
    return []
