"""Reads delimited text into a grid, and finds its encoding and its dialect."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import BinaryIO, TextIO

import numpy as np

from imbalance_gui.messages import Fix, Level, Notice, Progress, Refusal, quoted

from . import aligned, arrow
from .blocks import Source, read_block, read_columns
from .dialect import Dialect, learn_alignment, learn_quoting
from .grid import Grid, Layout, check_size
from .numbers import is_number
from .options import ReadOptions
from .records import (
    QUOTED,
    SEPARATORS,
    doubled,
    find_separator,
    is_backslashed,
    is_padded,
    is_quoted,
    records,
)
from .roles import is_key_name
from .shapes import shape_of

_SAMPLE = 2**16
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
            grid = _read(text, replace(options, encoding=codec), size, progress)
    except UnicodeError as error:
        raise Refusal(
            f"is not all {_encoding_name(codec)} text. It is cut off or in another encoding."
        ) from error
    if not options.encoding and not codec.startswith("utf"):
        grid.notices += _encoding_notice(grid, codec)
    return grid


def _encoding_notice(grid: Grid, codec: str) -> list[Notice]:
    """Older encodings can only be guessed, so show a word by which to judge the guess."""
    for cells in grid.columns:
        if (data := arrow.octets(cells)).max(initial=0) > 127:
            row = int(np.searchsorted(arrow.offsets(cells), np.argmax(data > 127), "right")) - 1
            text = (
                f"The text was read as {_encoding_name(codec)}, so line {row + 1:,} has "
                f"{quoted(cells[row].as_py(), 30)}. If that looks wrong, choose another encoding."
            )
            fix = Fix("Read as Western European", ("read", "encoding"), "cp1252")
            return [Notice(text, fix=None if codec == "cp1252" else fix)]
    return []


def _encoding(file: BinaryIO, tick: Callable[[], None]) -> str:
    import chardet

    file.seek(0)
    # Lines of plain ASCII say nothing about the encoding, and would crowd out those that do.
    sample = b""
    while len(sample) < 2**18 and (block := file.read(4 * _SAMPLE)):
        tick()
        if np.frombuffer(block, np.int8).min() > 0:
            continue
        block += file.readline(_SAMPLE)
        if b"\0" in block:
            sample += block
        else:
            sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
    if b"\0" not in sample:
        # So would the numbers in those lines, and one word that comes again and again.
        cells = dict.fromkeys(re.split(rb"[\t\r\n,;]", sample))
        sample = b" ".join(cell for cell in cells if not cell.isascii())
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample) + 1,
        prefer_superset=True,
        compat_names=False,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )
    # A table has little prose, so a £ or an ñ fits many encodings. Most files are in this one.
    best = max(guesses, key=lambda g: g["confidence"] * (1.7 if g["encoding"] == "cp1252" else 1))
    encoding = best["encoding"]
    if encoding is None:
        raise Refusal("holds binary data, not a table. Save the table as CSV or XLSX.")
    return encoding


def _encoding_name(codec: str) -> str:
    return re.sub(r"^CP(?=125)", "Windows-", re.sub("-[LB]E$", "", codec.upper()))


def _read(text: TextIO, options: ReadOptions, size: int, progress: Progress) -> Grid:
    preamble, head, rest = _opened(text, options)
    named = re.search("=(.)", preamble)
    newlines = Counter(re.findall(r"\r\n?|\n", re.sub(QUOTED, "", head[:_SAMPLE])))
    if backslashed := is_backslashed(head):
        head, rest = doubled(head), _respelled(rest, doubled)
    mark = separator = _chosen(options.separator) or (named and named[1]) or find_separator(head)
    if edges := aligned.find_edges(head) if mark == " " else []:
        separator, head = aligned.MARK, aligned.marked(head, edges)
    lines = list(islice(records(head, separator), 1000))
    if edges:
        head = aligned.unpadded(head)
        rest = _respelled(rest, lambda text: aligned.unpadded(aligned.marked(text, edges)))
    padding = " " * (mark not in " \t" and is_padded(lines))
    widths = Counter(len(line) for line in lines if "".join(line).strip())
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    check_size(0, usual)
    notices = []
    if _lacks_first_name(lines, usual):
        notices.append(Notice("Line 1 is one name short, so the first column was left unnamed."))
        head = f'""{mark}{head}'
        lines[0] = next(records(head, mark))

    columns, count, ending = read_columns(
        rest, head.encode(), separator + padding, usual, size, progress
    )
    dialect = Dialect(
        encoding=options.encoding or "utf-8",
        preamble=preamble,
        separator=mark + padding,
        inner_quote='\\"' if backslashed else '""',
        is_lined_up=bool(edges),
        newline=max(newlines, key=lambda newline: newlines[newline], default="\n"),
    )
    return Grid(
        columns=columns,
        options=replace(options, separator=mark, sheet=None),
        description=f"{_encoding_name(dialect.encoding)} · {SEPARATORS.get(mark, quoted(mark))}",
        unit="line",
        notices=notices + _cut_off(ending, separator, usual, count),
        dialect=partial(_learned, dialect, lines),
    )


def _opened(text: TextIO, options: ReadOptions) -> tuple[str, str, Source]:
    """The byte-order mark and `sep=` line, the first lines after them, and the rest."""
    start, rest = b"", partial(read_block, text)
    while start.count(b"\n") < 12 and len(start) < 32 * _SAMPLE and (more := rest(_SAMPLE)):
        start += more
    head = start.decode()
    if re.match(r"\W*<(\?xml|!doctype|html|table|meta)\b|\ufeff?\s*(\[\s*)?\{\s*\"", head, re.I):
        raise Refusal("is a web page, XML or JSON, not a table. Save the table as CSV or XLSX.")
    if re.match(r"\ufeff?(\s|%.*\n)*+@relation\s", head, re.I):
        raise Refusal("is in the ARFF format of Weka or KEEL. Save the table as CSV.")
    # Decoding UTF-8 only to encode it again would take a tenth of the time.
    if options.encoding == "utf-8" and "\n" in head:
        text.buffer.seek(len(start))
        rest = partial(read_block, text.buffer)
    opening = re.match(r'\ufeff?(?:"?sep=."?(\r\n?|\n))?', head, re.IGNORECASE)
    assert opening
    # The sep= line stays as an empty one, so that lines keep their numbers.
    return opening[0], (opening[1] or "") + head[opening.end() :], rest


def _respelled(source: Source, respell: Callable[[str], str]) -> Source:
    return lambda size: (block := source(size)) and respell(block.decode()).encode()


def _lacks_first_name(lines: list[list[str]], width: int) -> bool:
    """R starts each row with its name, and the header without it."""
    if len(lines) < 3 or len(lines[0]) != width - 1 or not all(lines[0]):
        return False
    quoted_names = all(map(is_quoted, lines[0]))
    if not quoted_names and (
        width < 4 or is_key_name(lines[0][0]) or any(is_number(shape_of(f)) for f in lines[0])
    ):
        return False
    names = {
        line[0]
        for line in lines[1:]
        if len(line) == width and line[-1].strip() and is_quoted(line[0]) == quoted_names
    }
    # Without quotation marks, only names or the numbers 1, 2, 3 are sure to be no measure.
    if not quoted_names and not {"1", "2"} <= names:
        names = {name for name in names if re.match(r"[^\W\d]", name)}
    return len(names) >= len(lines) - 2


def _chosen(separator: str | None) -> str | None:
    mark = _SEPARATOR_NAMES.get((separator or "").lower(), separator)
    if mark and (len(mark) > 1 or mark in '"\r\n'):
        raise Refusal(f"cannot be split at {quoted(mark)}. Give one character, such as ; or tab.")
    return mark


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
        header={n: _as_written(name, dialect) for n, name in enumerate(header)},
        quoting={n: learn_quoting(rows, n, dialect.separator) for n in layout.columns},
        alignment={n: learn_alignment(rows, n) for n in spaced},
    )


def _as_written(field: str, dialect: Dialect) -> str:
    return re.sub(r'(?<=.)""(?=.)', lambda _: dialect.inner_quote, field)
