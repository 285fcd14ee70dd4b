"""Reads what the workbook library leaves out of XLSX and XLS files: their number formats."""

import io
import re
import struct
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from xml.etree import ElementTree

FORMAT_ROWS = 80
"""The rows at the top of a sheet by which a column's format is judged."""
# Kinds of record in an XLS file: EOF, MULRK, and with it NUMBER, RK and FORMULA.
_XLS_END, _XLS_RUN = 0x0A, 0xBD
_XLS_NUMBERS = (_XLS_RUN, 0x203, 0x27E, 0x06)
Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of a range's first cell and of its last."""


@dataclass(frozen=True)
class SheetFormats:
    of_column: Mapping[int, str | int] = field(default_factory=dict)
    """The commonest format of each column's first numbers: a code, or a built-in one's number."""
    uncalculated: str | None = None
    """A cell whose formula has no result."""

    def padding(self, column: int) -> int:
        """The digits of a format such as 00000, whose leading zeros belong to the value."""
        code = str(self.of_column.get(column))
        return code.count("0") if re.fullmatch(r"0[-0\\]*", code) else 1


def commonest(seen: Iterable[tuple[int, str | int]]) -> dict[int, str | int]:
    """Each column's usual format, unless that is the general one."""
    counts: defaultdict[int, Counter[str | int]] = defaultdict(Counter)
    for column, code in seen:
        counts[column][0 if str(code).lower() == "general" else code] += 1
    return {column: code for column, some in counts.items() if (code := some.most_common(1)[0][0])}


def xls_formats(content: bytes, name: str) -> SheetFormats:
    import xlrd

    def code(style: int) -> str | int:
        number = book.xf_list[style].format_key
        text = book.format_map[number].format_str
        # Built-in dates are shown in the reader's own order, so they stay numbers.
        return number if 14 <= number <= 22 or (not text and number < 164) else text or 0

    try:
        book = xlrd.open_workbook(
            file_contents=_xls_records(content),
            formatting_info=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
        styles = _xls_styles(book, book.sheet_names().index(name))
        return SheetFormats(commonest((column, code(style)) for column, style in styles))
    except MemoryError:
        raise
    except Exception:
        # xlrd has no one error for a file that it rejects, and the cells are read already.
        return SheetFormats()


def _xls_records(content: bytes) -> bytes:
    """The workbook inside its container. xlrd would follow a looped chain of sectors for ever."""
    from xlrd.compdoc import CompDoc

    class EachOnce(dict[int, int]):
        def __getitem__(self, sector: int) -> int:
            return self.pop(sector)

    container = CompDoc(content, logfile=io.StringIO())
    container.SSAT = EachOnce(enumerate(container.SSAT))
    return container.get_named_stream("Workbook") or container.get_named_stream("Book")


def _xls_styles(book: Any, sheet: int) -> Iterator[tuple[int, int]]:
    """The column and style of each number in the first rows. xlrd can only read them all."""
    position = book._sh_abs_posn[sheet]
    rows: set[int] = set()
    while len(rows) <= FORMAT_ROWS:
        kind, size = struct.unpack_from("<HH", book.mem, position)
        if kind == _XLS_END:
            return
        if kind in _XLS_NUMBERS:
            row, first = struct.unpack_from("<HH", book.mem, position + 4)
            rows.add(row)
            for n in range((size - 6) // 6 if kind == _XLS_RUN else 1):
                yield first + n, struct.unpack_from("<H", book.mem, position + 8 + 6 * n)[0]
        position += 4 + size


def format_of(number: int, codes: Mapping[int, str]) -> str | int:
    """A workbook's own code, or else the number if spreadsheets have it built in."""
    return codes.get(number, number if number < 164 else 0)


def sheet_part(archive: zipfile.ZipFile, book: str, link: str) -> str:
    links = ElementTree.fromstring(archive.read(f"xl/_rels/{book}.rels"))
    target = next(e.attrib["Target"] for e in links if e.get("Id") == link)
    return target[1:] if target[0] == "/" else f"xl/{target}"


def xlsx_formats(archive: zipfile.ZipFile, sheet: str) -> SheetFormats:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(e for e in book.iterfind(".//{*}sheet") if e.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(e.attrib["numFmtId"]): e.attrib["formatCode"] for e in custom}
    numbers = [int(e.get("numFmtId", 0)) for e in styles.iterfind("{*}cellXfs/{*}xf")]
    by_style = {str(n): format_of(number, codes) for n, number in enumerate(numbers)}

    seen: list[tuple[int, str | int]] = []
    results: dict[str, str | None] = {}
    rows = _rows(archive, sheet_part(archive, "workbook.xml", link))
    for row in islice(rows, FORMAT_ROWS):
        column = -1
        for cell in row.iterfind("{*}c"):
            column = _column(cell.get("r", "")) if "r" in cell.attrib else column + 1
            value = cell.findtext("{*}v")
            if cell.get("t", "n") in ("n", "d"):
                if value:
                    seen.append((column, by_style.get(cell.get("s", "0"), 0)))
                if cell.find("{*}f") is not None:
                    results[cell.get("r", "A1")] = value
    # Programs that write formulas without calculating them leave nothing, or 0 and this request.
    asks = book.find("{*}calcPr[@fullCalcOnLoad]") is not None and set(results.values()) == {"0"}
    return SheetFormats(
        commonest(seen),
        next((cell for cell, value in results.items() if asks or not value), None),
    )


def _rows(archive: zipfile.ZipFile, name: str) -> Iterator[ElementTree.Element]:
    with archive.open(name) as part:
        parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser()
        while data := part.read(2**14):
            parser.feed(data)
            for *_, element in parser.read_events():
                if isinstance(element, ElementTree.Element) and element.tag.endswith("}row"):
                    yield element


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
