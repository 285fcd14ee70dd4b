"""Names the rows and columns of a file that were left out of its table, or look wrong."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from imbalance_gui.api import IntArray
from imbalance_gui.messages import Fix, Level, Notice, counted, listed, quoted

from . import arrow
from .categories import has_text
from .dialect import Dialect
from .grid import Grid, Layout


def layout_notices(grid: Grid, layout: Layout, dialect: Dialect) -> list[Notice]:
    header, rows, columns, skipped = layout.header, layout.rows, layout.columns, layout.skipped

    def places(some: IntArray) -> str:
        numbers = listed([*(f"{row + 1:,}" for row in some[:6].tolist()), *[""] * (len(some) - 6)])
        return f"{grid.unit}{'s' * (len(some) > 1)} {numbers}"

    notices = []
    top = rows[0] if header is None else header
    for where, some in (
        ("above the table", skipped[skipped < top]),
        ("under the column names", skipped[(skipped > top) & (skipped < rows[0])]),
        ("as subtotals or repeated names", skipped[(skipped > rows[0]) & (skipped < rows[-1])]),
        ("below the table", skipped[skipped > rows[-1]]),
    ):
        if len(some):
            cells = (cells[int(some[0])].as_py().strip() for cells in grid.columns)
            start = quoted(" ".join(filter(None, cells)), 40)
            notices.append(Notice(f"Skipped {places(some)}, {where}: {start}."))
    gaps = np.flatnonzero(np.diff(rows) > 1)
    empty = np.setdiff1d(rows[gaps] + 1, skipped)
    if len(empty):
        notices.append(Notice(f"Skipped the empty {places(empty)}."))
    if spacers := sorted(set(range(columns[0], columns[-1])) - set(columns)):
        numbers = listed(str(n + 1) for n in spacers)
        notices.append(Notice(f"Skipped {counted(len(spacers), 'empty column')}: {numbers}."))
    if header is None and grid.options.header_row is None:
        first = int(rows[0]) + 1
        fix = Fix(f"Use {grid.unit} {first} as names", ("read", "header_row"), first)
        text = f"{grid.unit.title()} {first} looks like data, so the columns are numbered instead."
        notices.append(Notice(f"No column names were found. {text}", fix=fix))
    if dialect.separator == " " and (doubt := _doubt_about_spaces(grid, layout, dialect, places)):
        notices.append(Notice(f"{doubt} Check the table, or save it as CSV.", Level.WARNING))
    if header is not None:
        beyond = [n for n in columns[::-1] if not grid.columns[n][header].as_py().strip()]
        if beyond and beyond[0] == columns[-1] and grid.unit == "line":
            first = next((a for a, b in pairwise([*beyond, -2]) if a - b > 1), beyond[0])
            long = rows[has_text(arrow.take(grid.columns[first], rows))]
            text = (
                f"There are more cells than column names in {places(long)}. They were kept in "
                "extra columns; check for a stray separator, which shifts the cells after it."
            )
            notices.append(Notice(text, Level.WARNING))
    return notices


def _doubt_about_spaces(
    grid: Grid, layout: Layout, dialect: Dialect, places: Callable[[IntArray], str]
) -> str:
    if dialect.is_lined_up:
        empty = [n + 1 for n in layout.columns if not has_text(layout.cells(grid.columns[n])).any()]
        text = "has a name but no cells, so the name may be part of its neighbour's."
        return f"Column {empty[0]} {text}" if empty else ""
    filled = arrow.filled(layout.cells(grid.columns[layout.columns[-1]]))
    if filled.all():
        return ""
    odd = layout.rows[filled if 0 < filled.mean() < 0.5 else ~filled]
    return (
        f"Not all lines have the same number of cells: see {places(odd)}. As spaces separate the "
        "cells, an empty one or a space inside one shifts those after it."
    )
