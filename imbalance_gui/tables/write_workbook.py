"""Writes output rows as an XLSX workbook.

The sheet's XML is put together by Arrow kernels, a column at a time. Libraries that take a cell at
a time are many times slower, and round numbers to 16 digits.
"""

import re
import zipfile
from collections.abc import Sequence
from typing import BinaryIO
from xml.sax.saxutils import quoteattr

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .column import Column, Kind, SheetCells
from .date_style import DAY
from .dates import Dates
from .rows import Batches, Rows
from .table import Table
from .typed import typed, typed_as_in_sheet

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_DAYS_BEFORE_1970 = 25_569
_FIRST_SOUND_DAY = 61
"""1 March 1900. Spreadsheets disagree about the days before it."""
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f" + "\ufffe\uffff]"
_HEADER_STYLE, _FIRST_COLUMN_STYLE = 1, 2


def write_workbook(file: BinaryIO, table: Table, names: Sequence[str], batches: Batches) -> None:
    columns = [table.by_name.get(name) for name in names]
    formats = [_formats(column) if column else (0, 0) for column in columns]
    codes = list(dict.fromkeys(code for pair in formats for code in pair))
    styles = [[codes.index(code) + _FIRST_COLUMN_STYLE for code in pair] for pair in formats]

    def render(rows: Rows) -> pa.Array:
        cells = [_cells(rows, table, *pair) for pair in zip(names, styles, strict=True)]
        first = rows.start + 1 + table.has_header
        numbers = arrow.from_numpy(np.arange(first, first + len(rows))).cast(pa.string())
        return arrow.joined('<row r="', numbers, '">', *cells, "</row>")

    with zipfile.ZipFile(file, "w") as archive:
        for name, text in _parts(table.options.sheet or "Sheet1", codes).items():
            archive.writestr(_member(name), _XML + text)
        # Zip64 is only for sheets that need it, as some spreadsheets do not open it.
        huge = batches.total * (50 * len(names) + 2 * batches.row_bytes) > 2**31 - 2**20
        with archive.open(_member("xl/worksheets/sheet1.xml"), "w", force_zip64=huge) as sheet:
            sheet.write(_sheet_top(table, names, batches.total).encode())
            for lines in batches.map(render):
                sheet.write(arrow.octets(lines).data)
            sheet.write(b"</sheetData></worksheet>")


def _member(name: str) -> zipfile.ZipInfo:
    """An entry that has no trace of the time or the system, and is compressed quickly."""
    member = zipfile.ZipInfo(name)
    member.create_system, member.compress_type = 0, zipfile.ZIP_DEFLATED
    # Python 3.13 calls this compress_level, and keeps the old name.
    member._compresslevel = 1  # type: ignore[attr-defined]
    return member


def _formats(column: Column) -> tuple[str | int, str | int]:
    """For a column's numbers, and for its dates: a sheet's column can hold both."""
    spelled = column.reading.spelling.excel_format if column.reading and not column.is_code else 0
    if not isinstance(column.stored, SheetCells):
        return spelled, spelled
    kinds, usual = column.stored.kinds, column.stored.number_format
    for_dates = spelled if column.is_date else "yyyy-mm-dd"
    if (kinds == Kind.DATE).sum() > (kinds == Kind.NUMBER).sum():
        return 0, usual or for_dates
    return usual or 0, for_dates


def _cells(rows: Rows, table: Table, name: str, styles: list[int]) -> pa.Array:
    texts, column = rows.cells(table, name), table.by_name.get(name)
    if column is None:
        values: FloatArray = rows.numbers.get(name, np.full(len(rows), np.nan))
        kinds: IntArray = np.where(np.isnan(values), Kind.TEXT, Kind.NUMBER)
    elif isinstance(column.stored, SheetCells):
        kinds, values = typed_as_in_sheet(column.stored, texts, rows.base)
    elif _stays_text(column):
        kinds, values = np.zeros(len(rows), int), np.empty(0)
    else:
        kinds, values = typed(column, texts)
    if (dated := kinds == Kind.DATE).any():
        values = np.where(dated, _serials(values, texts), values)
        kinds = np.where(dated & np.isnan(values), Kind.TEXT, kinds)

    def xml(kind: int) -> pa.Array:
        if kind == Kind.TEXT:
            return _text_cells(texts)
        if kind == Kind.ERROR:
            return arrow.joined('<c t="e"><v>', _escaped(texts), "</v></c>")
        style = styles[kind == Kind.DATE]
        opening = '<c t="b"><v>' if kind == Kind.FLAG else f'<c s="{style}"><v>'
        return arrow.joined(opening, arrow.from_numpy(values).cast(pa.string()), "</v></c>")

    first, *others = np.flatnonzero(np.bincount(kinds)).tolist()
    cells = xml(first)
    for kind in others:
        cells = arrow.where(kinds == kind, xml(kind), cells)
    return cells


def _stays_text(column: Column) -> bool:
    """A spreadsheet's dates have no time zone, and what Parquet calls text is text."""
    if isinstance(column.reading, Dates) and column.reading.spelling.shows("zone"):
        return True
    return column.held_text


def _serials(seconds: FloatArray, texts: pa.Array) -> FloatArray:
    days = seconds / DAY + _DAYS_BEFORE_1970
    days[days < _FIRST_SOUND_DAY] = np.nan
    return np.where(arrow.matches(texts, r"^\s*\d+:"), seconds / DAY, days)


def _text_cells(texts: pa.Array, style: str = "") -> pa.Array:
    spaced = ' xml:space="preserve"' * arrow.holds(texts, " \t\r\n")
    cells = arrow.joined(
        f'<c{style} t="inlineStr"><is><t{spaced}>', _escaped(texts), "</t></is></c>"
    )
    return arrow.where(arrow.filled(texts), cells, "<c/>")


def _escaped(texts: pa.Array) -> pa.Array:
    for mark, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        if arrow.holds(texts, mark):
            texts = pc.replace_substring(texts, mark, entity)
    odd = arrow.matches(texts, rf"{_NOT_IN_XML}|_x[0-9A-Fa-f]{{4}}_")
    if not odd.any():
        return texts
    # XLSX spells a character that XML forbids as _x0001_, and so must escape that spelling too.
    pattern = re.compile(rf"{_NOT_IN_XML}|_(?=x[0-9A-Fa-f]{{4}}_)")
    some = arrow.keep(texts, odd).to_pylist()
    fixed = [pattern.sub(lambda found: f"_x{ord(found[0]):04X}_", text) for text in some]
    return pc.replace_with_mask(texts, arrow.from_numpy(odd), arrow.strings(fixed))


def _sheet_top(table: Table, names: Sequence[str], total: int) -> str:
    widths = ""
    for number, name in enumerate(names, 1):
        cells = table.by_name[name].cells[:200] if name in table.by_name else arrow.blanks(1)
        longest = max(int(arrow.lengths(cells).max()), len(name), 9)
        widths += (
            f'<col min="{number}" max="{number}" width="{min(longest + 3, 50)}" customWidth="1"/>'
        )
    header = pane = ""
    if table.has_header:
        cells = _text_cells(arrow.strings(list(map(table.header, names))), f' s="{_HEADER_STYLE}"')
        header = f'<row r="1">{"".join(cells.to_pylist())}</row>'
        pane = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    corner = f"{_letters(len(names))}{max(total + table.has_header, 1)}"
    return (
        f'{_XML}<worksheet {_MAIN}><dimension ref="A1:{corner}"/>'
        f'<sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews>'
        f"<cols>{widths}</cols><sheetData>{header}"
    )


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _parts(sheet: str, codes: list[str | int]) -> dict[str, str]:
    """Every part of the workbook but its sheet."""

    def links(*targets: tuple[str, str]) -> str:
        entries = "".join(
            f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets, 1)
        )
        space = f"{_SCHEMAS}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{entries}</Relationships>'

    kinds = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
    overrides = "".join(
        f'<Override PartName="/xl/{name}.xml" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    name = re.sub(r"[\\/?*:\[\]\x00-\x1f]", " ", sheet)[:31].strip("'") or "Sheet1"
    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": (
            f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews><sheets>'
            f'<sheet name={quoteattr(name)} sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": links(
            ("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")
        ),
        "xl/styles.xml": _styles(codes),
    }


def _styles(codes: list[str | int]) -> str:
    def group(tag: str, items: list[str]) -> str:
        return f'<{tag} count="{len(items)}">{"".join(items)}</{tag}>' if items else ""

    def style(number: int, font: int = 0) -> str:
        return (
            f'<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
            'applyNumberFormat="1" applyFont="1"/>'
        )

    # The numbers of custom formats start at 164.
    custom = {c: n for n, c in enumerate(codes, 164) if isinstance(c, str) and c != "General"}
    numbers = [custom.get(code, 0) if isinstance(code, str) else code for code in codes]
    font = '<sz val="11"/><name val="Calibri"/></font>'
    fills = [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")]
    groups = {
        "numFmts": [
            f'<numFmt numFmtId="{n}" formatCode={quoteattr(c)}/>' for c, n in custom.items()
        ],
        "fonts": [f"<font>{font}", f"<font><b/>{font}"],
        "fills": fills,
        "borders": ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
        "cellStyleXfs": ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'],
        "cellXfs": [style(0), style(0, font=1), *map(style, numbers)],
        "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }
    return f"<styleSheet {_MAIN}>{''.join(group(*item) for item in groups.items())}</styleSheet>"
