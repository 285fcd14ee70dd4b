"""Turns a grid's texts into columns, and names whatever was in doubt on the way."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from imbalance_gui.api import IntArray, counted, listed, quoted
from imbalance_gui.api.messages import Fix, Level, Notice, Progress

from . import arrow
from .categories import trimmed
from .column import Column, Kind, SheetCells
from .dates import Dates, fields_of, read_dates
from .grid import Grid, Layout
from .limits import MAX_CLASSES
from .numbers import Numbers, is_number, read_numbers
from .options import ReadOptions, Role
from .shapes import means_blank, shape_of
from .threads import each, part

_MOST_NOTICES = 8
"""Of one kind. A wide table would otherwise bury the other checks."""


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
        cells = grid.columns[position] = arrow.take(grid.columns[position], layout.rows)
        return Column(
            name=names[place],
            cells=cells,
            reading=_read(cells, ".", True),
            header=headers[place],
            position=position,
            merge_spellings=asked.merge_spellings,
            stored=grid.stored(position, layout.rows),
        )

    columns = each(column, list(range(len(names))), part(progress, 0, 0.7))
    # What some columns prove about the file settles the columns that could be read either way.
    typed = [column for column in columns if not _holds_values(column)]
    proofs = Counter(column.reading.evidence for column in typed if column.reading)
    decimal = asked.decimal or _likely_decimal(typed, proofs, asked.separator)
    day_first = asked.day_first
    if day_first is None:
        day_first = proofs[True] > proofs[False] or (not proofs[False] and _likely_day_first(typed))

    def settled(column: Column) -> Column:
        if _doubt(column) is not None and (not day_first if column.is_date else decimal != "."):
            column = replace(column, reading=_read(column.cells, decimal, day_first))
        _ = column.role
        return column

    columns = each(settled, columns, part(progress, 0.7, 0.95))

    def place(row: int) -> str:
        return f"{grid.unit} {int(layout.rows[row]) + 1:,}"

    if asked.decimal is None and not (decimal == "." and (proofs["."] or asked.separator == ",")):
        notices += _decimal_notice(columns, decimal, place, proved=bool(proofs[decimal]))
    if asked.day_first is None:
        notices += _order_notice(columns, day_first, place)
    for notice_for in (_strays_notice, _spelling_notice):
        found = [notice for column in columns if (notice := notice_for(column, place))]
        notices += _at_most(found)
        progress(0.97)
    notices += _blanks_notice(columns, place)
    return Interpreted(columns, replace(asked, decimal=decimal, day_first=day_first), notices)


def _names(headers: list[str], has_header: bool) -> tuple[list[str], list[Notice]]:
    given = [" ".join(text.split()) for text in trimmed(arrow.strings(headers)).to_pylist()]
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
    shapes = Counter(map(shape_of, arrow.take(cells, rows).to_pylist()))
    shapes = Counter({shape: count for shape, count in shapes.items() if not means_blank(shape)})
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


def _holds_values(column: Column) -> bool:
    """Whether the file stored numbers, which were then spelled here, rather than their text."""
    if isinstance(column.stored, SheetCells):
        return bool((column.stored.kinds == Kind.NUMBER).any()) and not column.is_date
    return column.stored is not None and not pa.types.is_string(column.stored.type)


def _doubt(column: Column) -> int | None:
    return column.reading.doubt if column.reading and not _holds_values(column) else None


def _doubtful(columns: list[Column], *, dates: bool) -> list[tuple[Column, int]]:
    return [(c, row) for c in columns if c.is_date == dates and (row := _doubt(c)) is not None]


def _likely_decimal(columns: list[Column], proofs: Counter[object], separator: str | None) -> str:
    if proofs["."] != proofs[","]:
        return "." if proofs["."] > proofs[","] else ","
    commas = any("," in c.cells[row].as_py() for c, row in _doubtful(columns, dates=False))
    return "," if commas and separator == ";" else "."


def _likely_day_first(columns: list[Column]) -> bool:
    """Month-first dates are mostly American, and come unpadded (1/2/2024) or with AM and PM."""
    for column, _ in _doubtful(columns, dates=True):
        if arrow.matches(column.cells[:200], r"(?i)^\s*\d/|^\s*\d\d/\d/|[ap]m\s*$").any():
            return False
    return True


Place = Callable[[int], str]


def _example(column: Column, row: int, place: Place) -> str:
    return f"{quoted(column.cells[row].as_py(), 30)} in {place(row)}"


def _decimal_notice(columns: list[Column], mark: str, place: Place, proved: bool) -> list[Notice]:
    if not (doubtful := _doubtful(columns, dates=False)):
        return []
    column, row = doubtful[0]
    assert column.numbers is not None
    other, label = (",", "Use a decimal comma") if mark == "." else (".", "Use a decimal point")
    text = (
        f"Numbers in {listed(quoted(c.name) for c, _ in doubtful)} can be read in two ways. "
        f"{_example(column, row, place)} was read as {column.numbers[row]:g}, with a decimal "
        f"{'point' if mark == '.' else 'comma'}{' as in the other columns' * proved}."
    )
    level = Level.INFO if proved else Level.WARNING
    return [Notice(text, level, Fix(label, ("read", "decimal"), other))]


def _order_notice(columns: list[Column], day_first: bool, place: Place) -> list[Notice]:
    if not (doubtful := _doubtful(columns, dates=True)):
        return []
    used, other = ("day", "month") if day_first else ("month", "day")
    text = (
        f"Day and month are ambiguous in {listed(quoted(c.name) for c, _ in doubtful)}: "
        f"{_example(*doubtful[0], place)} was read {used} first."
    )
    fix = Fix(f"Read {other} first", ("read", "day_first"), not day_first)
    return [Notice(text, Level.WARNING, fix)]


def _strays_notice(column: Column, place: Place) -> Notice | None:
    if not column.reading or not len(strays := column.reading.strays) or column.is_code:
        return None
    kind, role = ("date", Role.DATE) if column.is_date else ("number", Role.NUMBER)
    example = _example(column, int(strays[0]), place)
    found = f"{quoted(column.name)} has {counted(len(strays), 'cell')} with no usable {kind}"
    if column.role is role:
        text = f"{found}, such as {example}. Such cells count as blank, and keep their text."
        return Notice(text, Level.WARNING)
    fix = Fix(f"Use it as {kind}s", ("roles", column.name), role)
    return Notice(f"{found}, such as {example}, so it is read as text.", fix=fix)


def _has_levels(column: Column) -> bool:
    if column.reading and not len(column.reading.strays):
        return False
    return column.has_at_most(MAX_CLASSES)


def _spelling_notice(column: Column, place: Place) -> Notice | None:
    if not _has_levels(column):
        return None
    if column.groups.merged:
        usual, other = column.groups.merged
        spaces = " with spaces around it" * (usual.strip() == other.strip())
        text = (
            f"In {quoted(column.name)}, values that differ only in letter case or spacing count "
            f"as one, such as {quoted(usual)} and {quoted(other)}{spaces}. Cells keep their text."
        )
        return Notice(text, fix=Fix("Keep them apart", ("read", "merge_spellings"), False))
    levels = column.categories.levels
    for code, level in enumerate(levels):
        if (bare := re.sub(r"[.,;]$", "", level)) != level and bare in levels:
            row = int(np.argmax(column.groups.codes == code))
            text = (
                f"{quoted(column.name)} has both {quoted(bare)} and {_example(column, row, place)}. "
                "They count as different values; if that is a slip, correct it in the file."
            )
            return Notice(text, Level.WARNING)
    return None


def _at_most(notices: list[Notice]) -> list[Notice]:
    if len(notices) <= _MOST_NOTICES:
        return notices
    more = counted(len(notices) - _MOST_NOTICES + 1, "more column")
    return [*notices[: _MOST_NOTICES - 1], Notice(f"The same goes for {more}.")]


def _spelled_blanks(column: Column) -> IntArray:
    """The rows that count as blank although they have text, such as N/A or an error."""
    if column.reading and not column.is_code:
        blank = np.isnan(column.reading.values)
        blank[column.reading.strays] = False
    elif _has_levels(column):
        blank = column.groups.codes < 0
    else:
        return np.empty(0, int)
    rows = np.flatnonzero(blank)
    return rows[arrow.lengths(trimmed(arrow.take(column.cells, rows))) > 0]


def _blanks_notice(columns: list[Column], place: Place) -> list[Notice]:
    found = [(column, rows) for column in columns if len(rows := _spelled_blanks(column))]
    if not found:
        return []
    column, rows = found[0]
    cells = counted(sum(len(rows) for _, rows in found), "cell")
    names = listed(quoted(column.name) for column, _ in found)
    return [
        Notice(
            f"Read as blank: {cells} of {names}, such as {_example(column, int(rows[0]), place)}."
        )
    ]
