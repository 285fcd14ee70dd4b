"""Turns a grid's texts into columns, with one decimal mark and date order for the file."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from imbalance_gui.messages import Notice, Progress, listed, one_line, portion, quoted
from imbalance_gui.threads import each

from . import arrow
from .categories import trimmed
from .cell_notices import cell_notices, decimal_notice, doubtful, order_notice
from .column import Column
from .dates import Dates, fields_of, read_dates
from .grid import Grid, Layout
from .numbers import Numbers, is_number, read_numbers
from .options import ReadOptions, Role
from .shapes import Shapes, means_blank


@dataclass(frozen=True)
class Interpreted:
    columns: list[Column]
    options: ReadOptions
    notices: list[Notice]


def interpret(grid: Grid, layout: Layout, progress: Progress) -> Interpreted:
    """The grid's columns are replaced by the table's, so that they are not held twice."""
    asked = grid.options
    headers = [
        "" if layout.header is None else grid.columns[n][layout.header].as_py()
        for n in layout.columns
    ]
    names, notices = _names(headers, layout.header is not None)

    def column(place: int) -> Column:
        position = layout.columns[place]
        cells = grid.columns[position] = layout.cells(grid.columns[position])
        found = Column(
            name=names[place],
            cells=cells,
            reading=_read(cells, ".", True),
            header=headers[place],
            position=position,
            merge_spellings=asked.merge_spellings,
            stored=grid.stored(position, layout.rows),
        )
        return _with_role(found) if found.doubt is None else found

    # The longest go first, so that the threads end together.
    sizes = [len(arrow.octets(grid.columns[n])) for n in layout.columns]
    columns = each(column, np.argsort(sizes)[::-1].tolist(), portion(progress, 0, 0.85))
    columns.sort(key=lambda column: column.position)
    # What some columns prove about the file settles the columns that could be read either way.
    written = [column for column in columns if not column.held_values]
    readings = [column.reading for column in written if column.reading]
    # Some IP addresses pass for grouped thousands, but their column is full of strays.
    proofs = Counter(r.evidence for r in readings if len(r.strays) <= 1 + len(r.values) / 20)
    decimal = asked.decimal or _likely_decimal(written, proofs, asked.separator)
    day_first = asked.day_first
    if day_first is None:
        day_first = proofs[True] > proofs[False] or (
            not proofs[False] and _likely_day_first(written)
        )

    def settled(column: Column) -> Column:
        if column.doubt is not None and (not day_first if column.is_date else decimal != "."):
            column = replace(column, reading=_read(column.cells, decimal, day_first))
        return _with_role(column)

    columns = each(settled, columns, portion(progress, 0.85, 0.95))

    def place(row: int) -> str:
        return f"{grid.unit} {int(layout.rows[row]) + 1:,}"

    if asked.decimal is None and not (decimal == "." and (proofs["."] or asked.separator == ",")):
        notices += decimal_notice(columns, decimal, place, proved=bool(proofs[decimal]))
    if asked.day_first is None:
        notices += order_notice(columns, day_first, place)
    notices += cell_notices(columns, place, portion(progress, 0.95, 1))
    return Interpreted(columns, replace(asked, decimal=decimal, day_first=day_first), notices)


def _with_role(column: Column) -> Column:
    """Work out, while on a thread, what every later step asks of a column."""
    if column.role is Role.CATEGORY:
        _ = column.groups
    return column


def _names(headers: list[str], has_header: bool) -> tuple[list[str], list[Notice]]:
    given = [one_line(text) for text in trimmed(arrow.strings(headers)).to_pylist()]
    taken, names, renamed = set(given), [], []
    seen: Counter[str] = Counter()
    for place, text in enumerate(given, 1):
        name = stem = text or f"Column {place}"
        seen[stem] += 1
        if not text or seen[stem] > 1:
            while name in taken:
                name = f"{stem} ({max(seen[stem], 2)})"
                seen[stem] += name in taken
            taken.add(name)
            renamed.append(quoted(name))
        names.append(name)
    text = f"Columns with an empty or repeated name are shown as {listed(renamed)}."
    return names, [Notice(text)] if renamed and has_header else []


def _read(cells: pa.Array, decimal: str, day_first: bool) -> Numbers | Dates | None:
    """Read a column as numbers or dates, if at least half of its values are."""
    rows = np.arange(0, len(cells), len(cells) // 200 + 1)
    sample = Shapes.of(arrow.take(cells, rows))
    counts = zip(sample.texts, sample.counts.tolist(), strict=True)
    shapes = Counter({shape: count for shape, count in counts if not means_blank(shape)})
    reading: Numbers | Dates | None = None
    # A loose test, as the sample is small. An empty sample passes it.
    if 3 * sum(count for shape, count in shapes.items() if is_number(shape)) >= shapes.total():
        reading = read_numbers(cells, decimal)
    if reading and set(shapes) == {"00000000"} and _could_be_days(reading):
        dates = read_dates(cells, day_first)
        return dates if dates and len(dates.strays) == len(reading.strays) else reading
    if (
        not _is_mostly(reading)
        and 3 * sum(shapes[s] for s in shapes if fields_of(s)) >= shapes.total()
    ):
        reading = read_dates(cells, day_first)
    return reading if _is_mostly(reading) else None


def _could_be_days(numbers: Numbers | Dates) -> bool:
    return bool(np.nanmin(numbers.values) > 1900_00_00 and np.nanmax(numbers.values) < 2100_00_00)


def _is_mostly(reading: Numbers | Dates | None) -> bool:
    if reading is None or not len(reading.strays):
        return reading is not None
    return int((~np.isnan(reading.values)).sum()) >= len(reading.strays)


def _likely_decimal(
    columns: list[Column], proofs: Counter[str | bool | None], separator: str | None
) -> str:
    if proofs["."] != proofs[","]:
        return "." if proofs["."] > proofs[","] else ","
    # Spreadsheets turn to semicolons where the comma is taken for the decimal mark. But several
    # columns with no value under 1.000 are likelier to be measurements with three decimals.
    found = [column for column, _ in doubtful(columns, dates=False)]
    measured = sum(not arrow.matches(c.cells[:200], r"^[^.]*\d[^.]*$").any() for c in found)
    return "," if separator == ";" and found and measured < 2 else "."


def _likely_day_first(columns: list[Column]) -> bool:
    """Month-first dates are mostly American, and come unpadded (1/2/2024) or with AM and PM."""
    for column, _ in doubtful(columns, dates=True):
        if arrow.matches(column.cells[:200], r"(?i)^\s*\d/|^\s*\d\d/\d/|[ap]m\s*$").any():
            return False
    return True
