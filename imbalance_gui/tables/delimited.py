"""Reads delimited text into a grid, block by block."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest
from typing import BinaryIO, TextIO

import pyarrow as pa
import pyarrow.csv

from imbalance_gui.api import Refusal, quoted
from imbalance_gui.api.messages import Level, Notice, Progress

from . import arrow
from .dialect import Dialect, learn_alignment, learn_quoting
from .grid import Grid, Layout, check_size, join_chunks
from .options import ReadOptions
from .records import QUOTED, SEPARATORS, cells_of, find_separator, is_padded, records
from .threads import each, in_order, part

_SMALL, _BLOCK, _LONGEST_LINE = 2**16, 2**22, 2**26
_MOST_STRAY_CELLS = 200
_SEPARATOR_NAMES = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "space": " "}


def read_delimited(file: BinaryIO, options: ReadOptions, progress: Progress) -> Grid:
    size = file.seek(0, io.SEEK_END)
    encoding = options.encoding or _encoding(file, partial(progress, 0))
    try:
        codec = codecs.lookup(encoding).name.removesuffix("-sig")
        if codec in ("utf-16", "utf-32"):
            # With its byte order spelled out, a codec leaves the mark for the export to repeat.
            file.seek(0)
            codec += "-be" if file.read(4).lstrip(b"\0").startswith(b"\xfe\xff") else "-le"
        file.seek(0)
        text = io.TextIOWrapper(file, codec, newline="")
    except (LookupError, ValueError) as error:
        raise Refusal(
            f"cannot be read as {quoted(encoding)}: no encoding has that name. Try utf-8 or cp1252."
        ) from error
    try:
        with text:
            return _read(
                text, replace(options, encoding=codec), progress, lambda: file.tell() / size
            )
    except UnicodeError as error:
        raise Refusal(
            f"is not all {_encoding_name(codec)} text. It is cut off or in another encoding."
        ) from error


def _encoding(file: BinaryIO, tick: Callable[[], None]) -> str:
    import chardet

    file.seek(0)
    # Plain ASCII says nothing about the encoding, and takes long to examine.
    sample = b""
    while len(sample) < 2**21 and (block := file.read(_SMALL) + file.readline(_SMALL)):
        tick()
        if not block.isascii() or b"\0" in block:
            sample += block
    encoding = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        prefer_superset=True,
        compat_names=False,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )["encoding"]
    if encoding is None:
        raise Refusal("holds binary data, not a table. Save the table as CSV or XLSX.")
    return encoding


def _encoding_name(codec: str) -> str:
    return re.sub(r"^CP(?=125)", "Windows-", re.sub("-[LB]E$", "", codec.upper()))


def _read(
    text: TextIO, options: ReadOptions, progress: Progress, done: Callable[[], float]
) -> Grid:
    head = _block(text, _SMALL)
    while head.count("\n") < 12 and len(head) < _BLOCK and (more := _block(text, _SMALL)):
        head += more
    if re.match(r"\W*<(\?xml|!doctype|html|table|meta)\b|\ufeff?\s*(\[\s*)?\{\s*\"", head, re.I):
        raise Refusal("is a web page, XML or JSON, not a table. Save the table as CSV or XLSX.")
    opening = re.match(r'\ufeff?(?:"?sep=(.)"?(\r\n?|\n))?', head, re.IGNORECASE)
    assert opening
    # The sep= line stays as an empty one, so that lines keep their numbers.
    head = (opening[2] or "") + head[opening.end() :]
    mark = _chosen(options.separator) or opening[1] or find_separator(head)
    lines = list(islice(records(head, mark), 1000))
    separator = mark + " " * (mark not in " \t" and is_padded(lines))
    widths = Counter(len(line) for line in lines if "".join(line).strip())
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    check_size(0, usual)

    chunks: list[list[pa.Array]] = []
    sizes: list[int] = []
    ending = ""
    for ending, pieces in in_order(  # noqa: B007
        lambda block: (block[-_SMALL:], _parse(block, separator, usual)),
        _blocks(text, head, separator, _BLOCK),
        lambda: progress(0.85 * done()),
    ):
        for piece in pieces:
            chunks += [list(map(arrow.blanks, sizes)) for _ in piece[len(chunks) :]]
            sizes.append(len(piece[0]))
            for column, cells in zip_longest(chunks, piece):
                column.append(arrow.blanks(sizes[-1]) if cells is None else cells)
        check_size(sum(sizes), len(chunks))

    newlines = Counter(re.findall(r"\r\n?|\n", re.sub(QUOTED, "", head[:_SMALL])))
    dialect = Dialect(
        encoding=options.encoding or "utf-8",
        preamble=opening[0],
        separator=separator,
        newline=max(newlines, key=lambda newline: newlines[newline], default="\n"),
    )
    return Grid(
        columns=each(join_chunks, chunks, part(progress, 0.85, 1)),
        options=replace(options, separator=mark, sheet=None),
        description=f"{_encoding_name(dialect.encoding)} · {SEPARATORS.get(mark, quoted(mark))}",
        unit="line",
        notices=_cut_off(ending, mark, usual, sum(sizes)),
        dialect=partial(_learned, dialect, lines),
    )


def _chosen(separator: str | None) -> str | None:
    mark = _SEPARATOR_NAMES.get(separator or "", separator)
    if mark and (len(mark) > 1 or mark in '"\r\n'):
        raise Refusal(f"cannot be split at {quoted(mark)}. Give one character, such as ; or tab.")
    return mark


def _block(text: TextIO, size: int) -> str:
    block, rest = text.read(size), text.readline(_LONGEST_LINE)
    if len(rest) == _LONGEST_LINE:
        raise Refusal(f"has a line of over {_LONGEST_LINE:,} characters, so it is not a table.")
    return block + rest


def _blocks(text: TextIO, head: str, separator: str, size: int) -> Iterator[str]:
    """Pieces of text that end with a line, and never inside a quoted cell."""
    for block in chain([head], iter(partial(_block, text, size), "")):
        while _ends_in_quotes(block, separator) and len(block) < _LONGEST_LINE:
            if not (more := _block(text, max(len(block), size))):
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


def _cut_off(block: str, separator: str, width: int, lines: int) -> list[Notice]:
    if block.endswith(("\n", "\r")):
        return []
    last = list(records(block, separator))[-1] if block else []
    unclosed = bool(last) and last[-1].lstrip().startswith('"') and last[-1].count('"') == 1
    if len(last) >= width and not unclosed:
        return []
    text = f"Line {lines:,}, the last, stops short. Check that the file is not cut off."
    return [Notice(text, Level.WARNING)] if "".join(last).strip() else []


def _learned(dialect: Dialect, lines: list[list[str]], layout: Layout) -> Dialect:
    """Add what the first rows show, now that it is known which lines are rows."""
    rows = [lines[row] for row in layout.rows[: len(lines)].tolist() if row < len(lines)]
    header = [] if layout.header is None else (lines[layout.header :] or [[]])[0]
    end = layout.columns[-1] + 1
    spaced = layout.columns if dialect.separator == " " else []
    return replace(
        dialect,
        trailing=max(min(map(len, rows), default=0) - end, 0),
        header_trailing=max(len(header) - end, 0),
        header=dict(enumerate(header)),
        quoting={n: learn_quoting(rows, n, dialect.separator) for n in layout.columns},
        alignment={n: learn_alignment(rows[:100], n) for n in spaced},
    )
