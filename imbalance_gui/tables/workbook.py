"""Reads a workbook's sheet into a grid."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, BinaryIO
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from imbalance_gui.api import IntArray
from imbalance_gui.messages import (
    Level,
    Notice,
    Progress,
    Refusal,
    counted,
    listed,
    portion,
    quoted,
)
from imbalance_gui.threads import each

from . import arrow
from .column import Kind, SheetCells
from .grid import Grid, GrowingColumn, check_size
from .limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from .notation import Notation
from .ods import ods_details
from .options import ReadOptions
from .sheet_formats import Merge, SheetFormats, xls_formats, xlsx_formats
from .xlsb import xlsb_formats

_CELLS_AT_ONCE = 100_000
# zipfile raises the built-in ones for a bad name, an unknown method and an encrypted part.
_DAMAGE = (
    *(calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError),
    *(EOFError, ValueError, RuntimeError),
)


def read_workbook(file: BinaryIO, options: ReadOptions, progress: Progress) -> Grid:
    try:
        parts = _parts(file)
        is_ods = "content.xml" in parts
        book = calamine.CalamineWorkbook.from_filelike(file)
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
        names, sheet = _choose(book, load, options.sheet or None, portion(progress, 0, 0.6))
        formats, ranges = SheetFormats(), [] if is_ods else sheet.merged_cell_ranges
        if is_ods:
            formats, ranges = ods_details(file, sheet.name, lambda: progress(0.6))
        elif parts:
            read = xlsb_formats if "xl/workbook.bin" in parts else xlsx_formats
            # The cells are read already, and a workbook need not have any styles.
            with (
                zipfile.ZipFile(file) as archive,
                suppress(LookupError, ValueError, StopIteration, ParseError),
            ):
                formats = read(archive, sheet.name)
        else:
            file.seek(0)
            formats = xls_formats(file.read(), sheet.name)
    except BaseException as error:
        # Some damage makes the library's Rust code panic, with a class that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(_cause(file, error)) from error

    check_size(sheet.height, sheet.width)
    # A range that only joins columns is a title, or the name of a group of columns.
    merges = [(start, end) for start, end in ranges if end[0] > start[0]]
    texts, kinds = _cells(sheet, merges, formats, portion(progress, 0.6, 1))
    if is_ods:
        texts = list(map(_with_durations, texts, kinds))
    notices = _notices(sheet.name, [] if options.sheet else names, merges, formats)

    def stored(column: int, rows: IntArray) -> SheetCells:
        return SheetCells(kinds[column][rows], formats.of_column.get(column))

    return Grid(
        columns=texts,
        options=replace(options, sheet=sheet.name, encoding=None, separator=None),
        description=f"sheet {quoted(sheet.name)}",
        sheets=tuple(names),
        notices=notices,
        stored=stored,
    )


def _parts(file: BinaryIO) -> list[str]:
    """The files in a zipped workbook, once it is known to be of a sane size. XLS has none."""
    members = []
    if file.read(2) == b"PK":
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
        if not any(re.search(r"workbook\.|^content\.xml", m.filename, re.I) for m in members):
            raise Refusal("is a zip archive or a document, not a workbook. Open the table in it.")
    if (size := sum(member.file_size for member in members)) > MAX_UNPACKED_BYTES:
        raise Refusal(
            f"unpacks to {size / 2**30:,.1f} GB, and the limit is "
            f"{MAX_UNPACKED_BYTES / 2**30:g} GB. Save the sheet as CSV."
        )
    file.seek(0)
    return [member.filename for member in members]


def _cause(file: BinaryIO, error: BaseException) -> str:
    file.seek(0)
    # From an open file, the library reports an encrypted workbook as one of no known format.
    content = file.read()
    encrypted = ("EncryptedPackage".encode("utf-16-le"), b"encrypted-package")
    if isinstance(error, calamine.PasswordError) or any(sign in content for sign in encrypted):
        return "is protected by a password. Save a copy without one."
    if "limit exceeded" in str(error):
        return (
            f"has a sheet that spans more than {MAX_SHEET_CELLS:,} cells, which is the limit. "
            "Delete stray cells far from the table, or save the sheet as CSV."
        )
    return f"is damaged or cut off, or is not a workbook ({error})."


def _choose(
    book: Any, load: Callable[[str], Any], wanted: str | None, progress: Progress
) -> tuple[list[str], Any]:
    """The worksheets' names, and the one that is asked for or else has the most cells."""
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is None:
        shown = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        choices = shown or names
    else:
        loose = [name for name in names if name.casefold().strip() == wanted.casefold().strip()]
        choices = [wanted] if wanted in names else loose[:1]
    if not choices:
        has = listed(map(quoted, names), most=20)
        raise Refusal(
            f"has no sheet {quoted(wanted)}. It has {has}." if wanted else "has no sheets."
        )

    best, most = None, -1.0
    for count, name in enumerate(choices):
        stage = portion(progress, count / len(choices), (count + 1) / len(choices))
        [sheet] = each(load, [name], stage)
        if (size := _size(sheet)) > most:
            best, most = sheet, size
    return names, best


def _size(sheet: Any) -> float:
    if not sheet.height:
        return 0
    top = sheet.start[0]
    rows = list(islice(sheet.iter_rows(), top, top + 100))
    return sheet.height * sum(len(row) - row.count("") for row in rows) / max(len(rows), 1)


def _cells(
    sheet: Any, merges: list[Merge], formats: SheetFormats, progress: Progress
) -> tuple[list[pa.Array], list[IntArray]]:
    if not sheet.height:
        return [], []
    left, height = sheet.start[1], sheet.end[0] + 1
    growing = [GrowingColumn() for _ in range(sheet.width)]
    kinds = np.zeros((left + sheet.width, height), np.int8)
    rows, done = sheet.iter_rows(preserve_errors=True, empty_as_none=True), 0
    while block := list(islice(rows, _CELLS_AT_ONCE // sheet.width + 1)):
        for column, values in enumerate(zip(*block, strict=True), left):
            text, kind = _spelled(values, formats.padding(column))
            growing[column - left].add(text)
            kinds[column, done : done + len(block)] = kind
        done += len(block)
        progress(done / height)
    texts = [arrow.blanks(height)] * left + [column.finish() for column in growing]

    sources: dict[int, IntArray] = {}
    for (top, column), (bottom, _) in merges:
        if column < len(texts):
            if column not in sources:
                sources[column] = np.arange(height)
            sources[column][top : bottom + 1] = top
    for column, source in sources.items():
        texts[column], kinds[column] = arrow.take(texts[column], source), kinds[column][source]
    return list(map(_uniform_times, texts, kinds)), list(kinds)


_KINDS = {str: Kind.TEXT, type(None): Kind.TEXT, float: Kind.NUMBER, int: Kind.NUMBER}
_KINDS |= {bool: Kind.FLAG, calamine.CellError: Kind.ERROR}


def _spelled(values: tuple[Any, ...], width: int) -> tuple[pa.Array, IntArray]:
    """The cells' texts and kinds. Numbers get the fewest digits that still give them exactly."""
    types = set(map(type, values))
    if types == {str}:
        return arrow.strings(values), np.zeros(len(values), np.int8)
    if types <= {float, int, type(None)}:
        numbers = np.array(values, np.float64)
        kinds, others = np.isfinite(numbers) * np.int8(Kind.NUMBER), arrow.blanks(len(values))
    else:
        kinds = np.array([_KINDS.get(type(value), Kind.DATE) for value in values], np.int8)
        others = arrow.strings(list(map(_text, values)))
        if not types & {float, int}:
            return others, kinds
        numbers = np.array([v if type(v) in (float, int) else None for v in values], np.float64)
    valid = np.isfinite(numbers)
    numbers[~valid] = 0
    whole = (numbers == np.rint(numbers)).all()
    texts = Notation(decimals=0 if whole else None, width=width).spell(numbers)
    return arrow.where(valid, texts, others), kinds


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case datetime.datetime():
            return value.isoformat(" ", "milliseconds" if value.microsecond else "seconds")
        case datetime.date():
            return value.isoformat()
        case datetime.time():
            return value.isoformat("milliseconds" if value.microsecond else "seconds")
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case bool():
            return str(value).upper()
        case calamine.CellError():
            return value.value
    return ""


def _with_durations(texts: pa.Array, kinds: IntArray) -> pa.Array:
    """ODS times from 24 hours up come from the library as text, PT46H40M00S. Changes `kinds`."""
    pattern = r"^PT(\d+)H(\d\d)M(\d\d(?:\.\d+)?)S$"
    kinds[arrow.matches(texts, pattern)] = Kind.DATE
    return pc.replace_substring_regex(texts, pattern, r"\1:\2:\3")


def _uniform_times(texts: pa.Array, kinds: IntArray) -> pa.Array:
    """Midnight comes from the library as a bare date; among times, give it its time back."""
    if not (dated := kinds == Kind.DATE).any() or not (arrow.lengths(texts)[dated] > 12).any():
        return texts
    bare = dated & arrow.matches(texts, r"^\d{4}-\d\d-\d\d$")
    return arrow.where(bare, arrow.joined(texts, " 00:00:00"), texts)


def _notices(
    name: str, names: list[str], merges: list[Merge], formats: SheetFormats
) -> list[Notice]:
    notices = []
    if others := [quoted(other) for other in names if other != name]:
        text = f"The sheet {quoted(name)} was read, as it holds the most data."
        notices.append(Notice(f"{text} The workbook also has {listed(others)}."))
    if merges:
        (top, column), (bottom, _) = min(merges)
        notices.append(
            Notice(
                f"The sheet has {counted(len(merges), 'merged cell')} spread over several rows. "
                "Each row was given the value, "
                f"as in rows {top + 1:,} to {bottom + 1:,} of column {column + 1}."
            )
        )
    if formats.uncalculated:
        text = (
            f"Formulas such as the one in cell {formats.uncalculated} were saved without their "
            "results, and read as blank or 0. Open the workbook in a spreadsheet and save it again."
        )
        notices.append(Notice(text, Level.WARNING))
    return notices
