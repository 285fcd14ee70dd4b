"""Names the cells that were in doubt, or were not taken at their word."""

import re
from collections.abc import Callable

import numpy as np

from imbalance_gui.api import IntArray
from imbalance_gui.messages import Fix, Level, Notice, Progress, counted, listed, quoted
from imbalance_gui.threads import each

from . import arrow
from .categories import has_text
from .column import Column
from .limits import MAX_CLASSES
from .options import Role

Place = Callable[[int], str]
"""Says where a row of the table is in its file: “line 7”."""

_MOST_NOTICES = 8
"""Of one kind. A wide table would otherwise bury the other checks."""


def doubtful(columns: list[Column], *, dates: bool) -> list[tuple[Column, int]]:
    """The columns that can be read in two ways, each with a row that shows it."""
    return [(c, c.doubt) for c in columns if c.is_date == dates and c.doubt is not None]


def cell_notices(columns: list[Column], place: Place, progress: Progress) -> list[Notice]:
    blanks = each(_spelled_blanks, columns, progress)
    notices = []
    for notice_for in (_strays_notice, _spelling_notice):
        notices += _at_most([notice for c in columns if (notice := notice_for(c, place))])
    return notices + _blanks_notice(columns, blanks, place)


def _example(column: Column, row: int, place: Place) -> str:
    return f"{quoted(column.cells[row].as_py(), 30)} in {place(row)}"


def decimal_notice(columns: list[Column], mark: str, place: Place, proved: bool) -> list[Notice]:
    if not (found := doubtful(columns, dates=False)):
        return []
    column, row = found[0]
    assert column.numbers is not None
    other, label = (",", "Use a decimal comma") if mark == "." else (".", "Use a decimal point")
    text = (
        f"Numbers in {listed(quoted(c.name) for c, _ in found)} can be read in two ways. "
        f"{_example(column, row, place)} was read as {column.numbers[row]:.12g}, with a decimal "
        f"{'point' if mark == '.' else 'comma'}{' as in the other columns' * proved}."
    )
    level = Level.INFO if proved else Level.WARNING
    return [Notice(text, level, Fix(label, ("read", "decimal"), other))]


def order_notice(columns: list[Column], day_first: bool, place: Place) -> list[Notice]:
    if not (found := doubtful(columns, dates=True)):
        return []
    used, other = ("day", "month") if day_first else ("month", "day")
    text = (
        f"Day and month are ambiguous in {listed(quoted(c.name) for c, _ in found)}: "
        f"{_example(*found[0], place)} was read {used} first."
    )
    fix = Fix(f"Read {other} first", ("read", "day_first"), not day_first)
    return [Notice(text, Level.WARNING, fix)]


def _strays_notice(column: Column, place: Place) -> Notice | None:
    if not column.reading or not len(strays := column.reading.strays) or column.is_code:
        return None
    if column.role is Role.IDENTIFIER:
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
                f"{quoted(column.name)} has both {quoted(bare)} and "
                f"{_example(column, row, place)}. They count as different values; "
                "if that is a slip, correct it in the file."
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
    # Asked of every column, so that the grouping that the other notices need runs on a thread.
    has_levels = _has_levels(column)
    if column.reading and not column.is_code:
        if not np.isnan(column.reading.seen).any():
            return np.empty(0, int)
        blank = np.isnan(column.reading.values)
        blank[column.reading.strays] = False
    elif has_levels:
        blank = column.groups.codes < 0
    else:
        return np.empty(0, int)
    rows = np.flatnonzero(blank)
    return rows[has_text(arrow.take(column.cells, rows))]


def _blanks_notice(columns: list[Column], blanks: list[IntArray], place: Place) -> list[Notice]:
    found = [(column, rows) for column, rows in zip(columns, blanks, strict=True) if len(rows)]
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
