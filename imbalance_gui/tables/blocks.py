"""Cuts a long text into blocks, and the blocks into columns on threads."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import IO, Any, AnyStr

import numpy as np
import pyarrow as pa

from imbalance_gui.messages import Progress, Refusal
from imbalance_gui.threads import in_order

from . import arrow
from .cutting import cut
from .grid import GrowingColumn, check_size
from .limits import check_filling
from .records import QUOTED, cells_of, records

_SMALL, _BLOCK, _LONGEST_LINE = 2**16, 3 * 2**19, 2**26
_MOST_STRAY_CELLS = 200
Source = Callable[[int], bytes]
"""Gives about so many more bytes of UTF-8, in whole lines."""


def read_columns(
    rest: Source, head: bytes, separator: str, width: int, size: int, progress: Progress
) -> tuple[list[pa.Array], int, str]:
    """The columns, the number of lines and the ending of `head` followed by `rest`.

    `size` is that of the file.
    """

    def parse(block: bytes) -> tuple[list[list[pa.Array]], int, bytes]:
        return _parse(block, separator, width), len(block), block[-_SMALL:]

    columns: list[GrowingColumn] = []
    count, done, ending = 0, 0.0, b""
    # Each column of each block costs some time in Python, so wide tables get larger blocks.
    blocks = _blocks(rest, head, separator, min(max(_BLOCK, width * 2**13), 16 * _BLOCK))

    def tick() -> None:
        progress(done)

    for pieces, length, end in in_order(parse, blocks, tick):
        done, ending = min(done + length / size, 1), end
        for piece in pieces:
            rows = len(piece[0])
            check_size(count + rows, len(piece))
            columns += [GrowingColumn(count) for _ in piece[len(columns) :]]
            piece.extend(arrow.blanks(rows) for _ in columns[len(piece) :])
            for column, cells in zip(columns, piece, strict=True):
                column.add(cells, done)
            count += rows
    return [column.finish() for column in columns], count, ending.decode(errors="ignore")


def read_block(file: IO[Any], size: int) -> bytes:
    """Whole lines as UTF-8, from text or from bytes that are UTF-8 already."""
    if isinstance(file, io.TextIOBase):
        return (file.read(size) + _rest_of_line(file)).encode()
    start = file.seek(size, io.SEEK_CUR) - size
    size += len(_rest_of_line(file))
    file.seek(start)
    return file.read(size)


def _rest_of_line(file: IO[AnyStr]) -> AnyStr:
    if len(rest := file.readline(_LONGEST_LINE)) == _LONGEST_LINE:
        raise Refusal(f"has a line of over {_LONGEST_LINE:,} characters, so it is not a table.")
    return rest


def _blocks(rest: Source, head: bytes, separator: str, size: int) -> Iterator[bytes]:
    """Pieces of UTF-8 that end with a line, and never inside a quoted cell."""
    for block in chain([head], iter(partial(rest, size), b"")):
        while _ends_in_quotes(block, separator) and len(block) < _LONGEST_LINE:
            if not (more := rest(max(len(block), size))):
                break
            block += more
        if block:
            yield block


def _marks(separator: str) -> str:
    return arrow.literal(separator[0] + "\r\n" + "\t" * (separator == " "))


def _matches(block: bytes, pattern: str) -> bool:
    return bool(arrow.matches(arrow.from_octets(block, np.array([0, len(block)])), pattern)[0])


def _ends_in_quotes(block: bytes, separator: str) -> bool:
    opened = rf'(?:^|[{_marks(separator)}]) *"(?:[^"]|"")*$'
    return b'"' in block and _matches(block, opened) and not _is_well_quoted(block, separator)


def _is_well_quoted(block: bytes, separator: str) -> bool:
    """Whether every field that starts with a quotation mark is enclosed in a pair of them."""
    marks = _marks(separator)
    field = rf'(?:{QUOTED}| *(?:[^" {marks}][^{marks}]*)?)'
    return _matches(block, rf"^(?:{field}[{marks}])*{field}$")


def _parse(block: bytes, separator: str, width: int) -> list[list[pa.Array]]:
    """A block's columns, in one or more pieces. Only the oddest lines are left to Python."""
    if np.frombuffer(block, np.uint8).max() > 127:
        block.decode()  # Raises if the file is not all UTF-8.
    if width > 50:
        check_filling(max(map(block.count, b"\n\r")), width, len(block))
    if columns := _parse_quickly(block, separator, width):
        return [columns]
    lines = partial(read_block, io.StringIO(block.decode(), newline=""))
    return [
        _parse_quickly(small, separator, width) or _parse_any(small.decode(), separator, width)
        for small in _blocks(lines, b"", separator, _SMALL)
    ]


def _parse_quickly(block: bytes, separator: str, width: int) -> list[pa.Array] | None:
    if not separator.isascii():
        return None
    columns = cut(block, separator, width + min(width, _MOST_STRAY_CELLS))
    while columns and len(columns) > width and not len(arrow.octets(columns[-1])):
        columns.pop()
    return columns


def _parse_any(block: str, separator: str, width: int) -> list[pa.Array]:
    rows = [cells_of(line, separator) for line in records(block, separator[0])]
    for row in rows:
        while len(row) > width and not row[-1]:
            row.pop()
        if len(row) > width + _MOST_STRAY_CELLS:
            raise Refusal(
                f"has a line with {len(row):,} cells where most have {width:,}. "
                "Check its separator and its quotation marks."
            )
    columns = [arrow.strings(column) for column in zip_longest(*rows, fillvalue="")]
    return columns or [arrow.blanks(len(rows))]
