"""Reading and writing each format, beside pandas."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from imbalance_gui.tables.guess import guess_class_column
from imbalance_gui.tables.reading import read_table
from imbalance_gui.tables.rows import Rows
from imbalance_gui.tables.table import Table
from imbalance_gui.tables.writing import write_table

from .harness import Options, Row, mixed_table, numeric_table, saved, timed


def run(options: Options) -> Iterator[Row]:
    yield from _reading_text(options)
    yield from _each_format(options)


def _open(path: Path) -> None:
    """All that stands between a file and its first preview: cells, roles and the class column."""
    guess_class_column(read_table(path))


def _write(table: Table, path: Path) -> None:
    def batch(start: int, stop: int) -> Rows:
        return Rows(np.arange(start, stop))

    with path.open("wb") as file:
        write_table(file, path.suffix, table, list(table.by_name), table.rows, batch)


def _reading_text(options: Options) -> Iterator[Row]:
    rows = options.rows(1_000_000)
    path = saved(mixed_table(rows), options.scratch / "mixed.csv")
    yield Row(
        f"Open a {rows:,} × 20 mixed CSV, roles included",
        timed(lambda: _open(path), 2),
        timed(lambda: pd.read_csv(path), 2),
        target="0.5×",
    )
    rows = options.rows(10_000)
    wide = saved(numeric_table(rows, 1000, 0.05), options.scratch / "wide.csv")
    yield Row(
        f"Open a {rows:,} × 1,000 CSV",
        timed(lambda: _open(wide)),
        timed(lambda: pd.read_csv(wide)),
    )


def _each_format(options: Options) -> Iterator[Row]:
    rows = options.rows(100_000)
    frame, size = mixed_table(rows), f"{rows:,} × 20"
    table = read_table(saved(frame, options.scratch / "source.csv"))
    formats = {
        ".csv": (frame.to_csv, pd.read_csv),
        ".xlsx": (frame.to_excel, pd.read_excel),
        ".parquet": (frame.to_parquet, pd.read_parquet),
    }
    for suffix, (write, read) in formats.items():
        ours, theirs = options.scratch / f"ours{suffix}", options.scratch / f"theirs{suffix}"
        name = suffix[1:].upper().replace("PARQUET", "Parquet")
        yield Row(
            f"Write {size} as {name}",
            timed(partial(_write, table, ours)),
            timed(partial(write, theirs, index=False)),
        )
        # Both read the file that pandas wrote, whose workbook shares its strings as Excel's do.
        yield Row(
            f"Open {size} from {name}",
            timed(partial(_open, theirs)),
            timed(partial(read, theirs)),
            target="4×" if suffix == ".xlsx" else "",
        )
