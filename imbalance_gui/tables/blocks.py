"""Cuts a long text into blocks, and the blocks into columns on threads."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain, zip_longest
from typing import TextIO

import pyarrow as pa
import pyarrow.csv

from imbalance_gui.messages import Progress, Refusal
from imbalance_gui.threads import in_order

from . import arrow
from .grid import GrowingColumn, check_size
from .records import QUOTED, cells_of, records

_SMALL, _BLOCK, _LONGEST_LINE = 2**16, 2**21, 2**26
_MOST_STRAY_CELLS = 200


def read_columns(
    text: TextIO, head: str, separator: str, width: int, size: int, progress: Progress
) -> tuple[list[pa.Array], int, str]:
    """The text's columns, its number of lines, and how it ends. `head` is read already.

    `size` is that of the file, which has at least a byte for each character.
    """

    def parse(block: str) -> tuple[list[list[pa.Array]], int, str]:
        return _parse(block, separator, width), len(block), block[-_SMALL:]

    columns: list[GrowingColumn] = []
    count, done, ending = 0, 0.0, ""
    # Each column of each block costs some time in Python, so wide tables get larger blocks.
    blocks = _blocks(text, head, separator, min(max(_BLOCK, width * 2**13), 8 * _BLOCK))

    def tick() -> None:
        progress(done)

    for pieces, length, end in in_order(parse, blocks, tick):
        done, ending = done + length / size, end
        for piece in pieces:
            check_size(count + len(piece[0]), len(piece))
            columns += [GrowingColumn(count) for _ in piece[len(columns) :]]
            for column, cells in zip_longest(columns, piece, fillvalue=arrow.blanks(len(piece[0]))):
                column.add(cells, done)
            count += len(piece[0])
    return [column.finish() for column in columns], count, ending


def read_block(text: TextIO, size: int) -> str:
    block, rest = text.read(size), text.readline(_LONGEST_LINE)
    if len(rest) == _LONGEST_LINE:
        raise Refusal(f"has a line of over {_LONGEST_LINE:,} characters, so it is not a table.")
    return block + rest


def _blocks(text: TextIO, head: str, separator: str, size: int) -> Iterator[str]:
    """Pieces of text that end with a line, and never inside a quoted cell."""
    for block in chain([head], iter(partial(read_block, text, size), "")):
        while _ends_in_quotes(block, separator) and len(block) < _LONGEST_LINE:
            if not (more := read_block(text, max(len(block), size))):
                break
            block += more
        if block:
            yield block


def _marks(separator: str) -> str:
    return arrow.literal(separator[0] + "\r\n" + "\t" * (separator == " "))


def _ends_in_quotes(block: str, separator: str) -> bool:
    if '"' not in block:
        return False
    opened = rf'(?:^|[{_marks(separator)}]) *"(?:[^"]|"")*$'
    data = arrow.strings([block])
    return bool(arrow.matches(data, opened)[0]) and not _is_well_quoted(data, separator)


def _is_well_quoted(data: pa.Array, separator: str) -> bool:
    """Whether every field that starts with a quotation mark is enclosed in a pair of them."""
    marks = _marks(separator)
    field = rf'(?:{QUOTED}| *(?:[^" {marks}][^{marks}]*)?)'
    return bool(arrow.matches(data, rf"^(?:{field}[{marks}])*{field}$")[0])


def _parse(block: str, separator: str, width: int) -> list[list[pa.Array]]:
    """A block's columns, in one or more pieces. Arrow reads regular lines, and Python the rest."""
    # Short lines are filled up with blank cells, which take memory that the file does not.
    if width > 50 and max(map(block.count, "\n\r")) * width > 20 * max(len(block), _BLOCK):
        raise Refusal(f"has {width:,} columns, but most of its lines are nearly empty.")
    if columns := _parse_regular(block, separator, width):
        return [columns]
    pieces = []
    for small in _blocks(io.StringIO(block, newline=""), "", separator, _SMALL):
        pieces.append(
            _parse_regular(small, separator, width) or _parse_any(small, separator, width)
        )
    return pieces


def _parse_regular(block: str, separator: str, width: int) -> list[pa.Array] | None:
    if separator == " " or not separator.isascii():
        return None
    if '"' in block and (
        len(separator) > 1 or not _is_well_quoted(arrow.strings([block]), separator)
    ):
        return None
    data = (block.replace(separator, separator[0]) if len(separator) > 1 else block).encode()
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(data) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator[0], newlines_in_values='"' in block, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [c.chunk(0) if c.num_chunks == 1 else pa.concat_arrays(c.chunks) for c in table.columns]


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
