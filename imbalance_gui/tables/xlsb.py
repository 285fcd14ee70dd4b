"""Reads the number formats of an XLSB file, whose records are laid down in [MS-XLSB]."""

import zipfile
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from .sheet_formats import FORMAT_ROWS, SheetFormats, commonest, format_of, sheet_part

_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES, _CELL_STYLES_END = 0, 44, 47, 156, 617, 618
_NUMBERS = (2, 5, 9)
"""A short number, a full one, and a formula's."""


def xlsb_formats(archive: zipfile.ZipFile, sheet: str) -> SheetFormats:
    sheets = (body for kind, body in _records(archive, "xl/workbook.bin") if kind == _SHEET)
    link = next(link for link, name in (_texts(body, 8) for body in sheets) if name == sheet)
    styles = list(_records(archive, "xl/styles.bin"))
    codes = {_number(body, 0, 2): next(_texts(body, 2)) for kind, body in styles if kind == _FORMAT}
    of_cells = takewhile(
        lambda record: record[0] != _CELL_STYLES_END,
        dropwhile(lambda record: record[0] != _CELL_STYLES, styles),
    )
    formats = [format_of(_number(body, 2, 2), codes) for kind, body in of_cells if kind == _STYLE]

    seen, rows = [], 0
    for kind, body in _records(archive, sheet_part(archive, "workbook.bin", link)):
        if (rows := rows + (kind == _ROW)) > FORMAT_ROWS:
            break
        if kind in _NUMBERS:
            seen.append((_number(body, 0, 4), formats[_number(body, 4, 3)]))
    return SheetFormats(commonest(seen))


def _records(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, bytes]]:
    with archive.open(name) as part:

        def count() -> int:
            """Seven bits to a byte, the lowest first. The eighth says that more follow."""
            total = 0
            for shift in range(0, 28, 7):
                [byte] = part.read(1)
                total |= (byte & 127) << shift
                if byte < 128:
                    break
            return total

        while part.tell() < archive.getinfo(name).file_size:
            yield count(), part.read(count())


def _number(body: bytes, start: int, size: int) -> int:
    return int.from_bytes(body[start : start + size], "little")


def _texts(body: bytes, start: int) -> Iterator[str]:
    """The texts that fill the rest of a record, each after its length."""
    while start < len(body):
        end = start + 4 + 2 * _number(body, start, 4)
        yield body[start + 4 : end].decode("utf-16-le")
        start = end
