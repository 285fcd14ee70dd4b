"""Reads what the workbook library leaves out: XLSX's number formats and ODS's merged cells."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO
from xml.etree import ElementTree

_ROWS = 80
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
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


def sheet_formats(file: BinaryIO, sheet: str) -> SheetFormats:
    with zipfile.ZipFile(file) as archive:
        try:
            return _formats(archive, sheet)
        except (KeyError, ValueError, StopIteration, ElementTree.ParseError):
            # The cells are read already, and a workbook need not have any styles.
            return SheetFormats()


def _formats(archive: zipfile.ZipFile, sheet: str) -> SheetFormats:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = next(e for e in book.iterfind(".//{*}sheet") if e.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(e.attrib["Target"] for e in links if e.get("Id") == link)
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(e.attrib["numFmtId"]): e.attrib["formatCode"] for e in custom}
    numbers = [int(e.get("numFmtId", 0)) for e in styles.iterfind("{*}cellXfs/{*}xf")]
    by_style = {
        str(n): codes.get(number, number if number < 164 else 0) for n, number in enumerate(numbers)
    }

    seen: defaultdict[int, Counter[str | int]] = defaultdict(Counter)
    results: dict[str, str | None] = {}
    for row in islice(_rows(archive, target[1:] if target[0] == "/" else f"xl/{target}"), _ROWS):
        column = -1
        for cell in row.iterfind("{*}c"):
            column = _column(cell.get("r", "")) if "r" in cell.attrib else column + 1
            value = cell.findtext("{*}v")
            if cell.get("t", "n") in ("n", "d"):
                if value:
                    seen[column][by_style.get(cell.get("s", "0"), 0)] += 1
                if cell.find("{*}f") is not None:
                    results[cell.get("r", "A1")] = value
    # Programs that write formulas without calculating them leave nothing, or 0 and this request.
    asks = book.find("{*}calcPr[@fullCalcOnLoad]") is not None and set(results.values()) == {"0"}
    return SheetFormats(
        {column: code for column, counts in seen.items() if (code := counts.most_common(1)[0][0])},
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


def ods_merges(file: BinaryIO, sheet: str, tick: Callable[[], None]) -> list[Merge]:
    with zipfile.ZipFile(file) as archive, archive.open("content.xml") as content:
        blocks = iter(lambda: content.read(2**20) + content.readline(2**10), b"")
        if not any(b"covered-table-cell" in block for block in blocks):
            return []
        content.seek(0)
        merges: list[Merge] = []
        row = column = 0
        for _, element in ElementTree.iterparse(content):
            tag = element.tag.removeprefix(_ODS)
            if tag.endswith("table-cell"):
                if (span := int(element.get(_ODS + "number-rows-spanned", 1))) > 1:
                    merges.append(((row, column), (row + span - 1, column)))
                column += int(element.get(_ODS + "number-columns-repeated", 1))
            elif tag == "table-row":
                row, column = row + int(element.get(_ODS + "number-rows-repeated", 1)), 0
                element.clear()
                tick()
            elif tag == "table":
                if element.get(_ODS + "name") == sheet:
                    return merges
                merges, row = [], 0
    return []


def _column(reference: str) -> int:
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
