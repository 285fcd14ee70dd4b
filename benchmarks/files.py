"""Reading and writing each format, beside pandas."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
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
    path = options.scratch / "long.csv"

    def opened(work: str, target: str = "", separator: str = ",") -> Row:
        # pandas goes first, as it is slower in memory that other work has left behind.
        peer = timed(lambda: pd.read_csv(path, sep=separator), 5)
        return Row(f"Open {work}", timed(lambda: _open(path), 5), peer, target=target)

    saved(mixed_table(rows), path)
    yield opened(f"a {rows:,} × 20 mixed CSV, roles included", "0.5×")
    for name, separator in (("telco_churn.csv", ","), ("bank_additional.csv", ";")):
        if public := options.public(name):
            header, *lines = public.read_bytes().splitlines(keepends=True)
            path.write_bytes(header + b"".join(islice(cycle(lines), rows)))
            yield opened(f"{name}, repeated to {rows:,} lines", separator=separator)
    saved(numeric_table(rows, 20, 0.01), path)
    yield opened(f"a {rows:,} × 20 CSV of numbers that seldom repeat")
    saved(numeric_table(options.rows(10_000), 1000, 0.05), path)
    yield opened(f"a {options.rows(10_000):,} × 1,000 CSV")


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
