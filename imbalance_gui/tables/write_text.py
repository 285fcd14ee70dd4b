"""Writes output rows as delimited text, in the dialect of their source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import BoolArray
from imbalance_gui.messages import Fix, Notice, counted, listed, quoted

from . import arrow
from .dialect import Alignment, Dialect, Quoting
from .numbers import is_number
from .records import is_quoted
from .rows import Batches, Rows
from .shapes import Shapes
from .table import Table

_STARTS_FORMULA = np.isin(np.arange(256), list(b"=+-@\t\r"))


def write_text(
    file: BinaryIO, table: Table, names: Sequence[str], batches: Batches, *, tabs: bool, guard: bool
) -> list[Notice]:
    dialect = table.dialect
    if tabs and dialect.separator != "\t":
        mark = dialect.preamble[:1].strip('"sS')
        dialect = replace(dialect, separator="\t", preamble=mark, trailing=0, header_trailing=0)
    positions = [table.by_name[name].position if name in table.by_name else -1 for name in names]
    if dialect.is_lined_up and (tabs or -1 in positions):
        # Further columns have no place along the line, so cells and names need quoting again.
        dialect = replace(dialect, is_lined_up=False, header={})
    # Numbers and dates cannot start a formula, so only columns with text need the guard.
    risky = {name for name in names if guard and _has_text(table, name)}

    def render(rows: Rows) -> tuple[Counter[str], pa.Array]:
        fields, guarded = [], Counter[str]()
        for name, position in zip(names, positions, strict=True):
            cells = rows.cells(table, name)
            if name in risky:
                cells, guarded[name] = _guarded(cells)
            quoting = dialect.quoting.get(position, Quoting())
            fields.append(cells if dialect.is_lined_up else _quoted(cells, quoting, dialect))
        return guarded, _lines(fields, positions, dialect)

    header, guarded = _header(table, names, positions, dialect, guard)
    file.write((dialect.preamble + header).encode(dialect.encoding))
    for counts, lines in batches.map(render):
        guarded += counts
        data = arrow.octets(lines).data
        file.write(
            data if dialect.encoding == "utf-8" else str(data, "utf-8").encode(dialect.encoding)
        )
    if not guarded:
        return []
    text = (
        f"An apostrophe was put before {counted(guarded.total(), 'cell')} of "
        f"{listed(map(quoted, guarded))} that a spreadsheet would run as a formula."
    )
    return [Notice(text, fix=Fix("Leave such cells as they are", ("guard_formulas",), False))]


def _has_text(table: Table, name: str) -> bool:
    reading = table.by_name[name].reading if name in table.by_name else None
    return reading is None or len(reading.strays) > 0


def _guarded(cells: pa.Array) -> tuple[pa.Array, int]:
    risky: BoolArray = _STARTS_FORMULA[arrow.first_octets(cells)] & (arrow.lengths(cells) > 1)
    if not risky.any():
        return cells, 0
    shapes = Shapes.of(arrow.keep(cells, risky))
    harmless = [
        is_number(text) or text.strip().lower().lstrip("+-") in ("", "inf", "infinity")
        for text in shapes.texts
    ]
    risky[risky] = shapes.by_row(~np.array(harmless)[shapes.codes])
    return arrow.where(risky, arrow.joined("'", cells), cells), int(risky.sum())


def _quoted(cells: pa.Array, quoting: Quoting, dialect: Dialect) -> pa.Array:
    separator = dialect.separator[0]
    special = f'"\r\n{separator}' + "\t" * (separator == " ")
    awkward = arrow.holds(cells, special)
    if not (awkward or quoting.always or quoting.but or separator == " "):
        return cells
    wanted = np.full(len(cells), quoting.always)
    if quoting.but:
        wanted ^= arrow.to_numpy(pc.is_in(cells, arrow.strings(quoting.but)))
    if separator == " ":
        wanted |= ~arrow.filled(cells)
    inner = cells
    if awkward:
        wanted |= arrow.matches(cells, f"[{arrow.literal(special)}]")
        inner = pc.replace_substring(cells, '"', dialect.inner_quote)
    return arrow.where(wanted, arrow.joined('"', inner, '"'), cells)


def _lines(fields: list[pa.Array], positions: list[int], dialect: Dialect) -> pa.Array:
    ending = dialect.separator[0] * dialect.trailing + dialect.newline
    if dialect.separator != " ":
        last = arrow.joined(fields[-1], ending)
        return arrow.joined(*fields[:-1], last, between=dialect.separator)
    parts: list[pa.Array] = []
    used = np.zeros(len(fields[0]), np.int64)
    for cells, position in zip(fields, positions, strict=True):
        edge, at = dialect.alignment.get(position, Alignment())
        sizes = arrow.to_numpy(pc.utf8_length(cells))
        gaps = {"gap": at + 0 * used, "start": at - used, "end": at - used - sizes}[edge]
        gaps = np.maximum(gaps, 1 if parts else 0)
        parts += [pc.binary_repeat(arrow.scalar(" "), arrow.from_numpy(gaps)), cells]
        used += gaps + sizes
    return arrow.joined(pc.ascii_rtrim(arrow.joined(*parts), " "), ending)


def _header(
    table: Table, names: Sequence[str], positions: list[int], dialect: Dialect, guard: bool
) -> tuple[str, Counter[str]]:
    guarded = Counter[str]()
    if not table.has_header:
        return "", guarded
    same_dialect = dialect.separator == table.dialect.separator
    quote_new = Quoting(bool(dialect.header) and all(map(is_quoted, dialect.header.values())))
    line = ""
    for place, (name, position) in enumerate(zip(names, positions, strict=True)):
        cell = arrow.strings([table.header(name)])
        if guard:
            cell, guarded[name] = _guarded(cell)
        kept = dialect.header.get(position) if same_dialect and not guarded[name] else None
        if kept is None or (place == 0) != (position == 0):
            line += dialect.separator * bool(place) + _quoted(cell, quote_new, dialect)[0].as_py()
        else:
            line += dialect.separator[0].strip(" ") * bool(place) + kept
    return line + dialect.separator[0] * dialect.header_trailing + dialect.newline, +guarded
