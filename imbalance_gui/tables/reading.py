"""Opens a file, or pasted cells, as a table."""

import io
import stat
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from imbalance_gui.messages import Level, Notice, Progress, Refusal, no_progress, portion, quoted

from .delimited import read_delimited
from .dialect import Dialect
from .grid import Grid
from .interpret import interpret
from .layout import find_layout
from .layout_notices import layout_notices
from .limits import MAX_FILE_BYTES
from .options import ReadOptions
from .table import Table

PASTED = "Pasted cells"
_DEFAULTS = ReadOptions()
_NOT_TABLES = {
    (b"%PDF-",): "a PDF document",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "a picture",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "a packed archive",
    (b"SQLite format 3\0",): "a database",
    (b"{\\rtf",): "a text document",
}


def read_table(
    path: Path, options: ReadOptions = _DEFAULTS, progress: Progress = no_progress
) -> Table:
    """Read a file by what it holds, whatever its extension. Every failure is a Refusal."""

    def read(stage: Progress) -> Grid:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Refusal("is a folder. Choose a file in it.")
        if not stat.S_ISREG(status.st_mode):
            raise Refusal("is not an ordinary file. Save the table to a file first.")
        if status.st_size > MAX_FILE_BYTES:
            size, limit = status.st_size / 2**30, MAX_FILE_BYTES / 2**30
            raise Refusal(f"takes {size:,.1f} GB, and the limit is {limit:g} GB. Split it first.")
        with path.open("rb") as file:
            return _grid(file, options, stage)

    return _table(read, path.name or str(path), path, progress)


def read_pasted(
    text: str, options: ReadOptions = _DEFAULTS, progress: Progress = no_progress
) -> Table:
    """Read cells copied from a spreadsheet. They are exported like a workbook's."""

    def read(stage: Progress) -> Grid:
        file = io.BytesIO(text.encode(errors="replace") or b"\n")
        grid = read_delimited(file, replace(options, encoding="utf-8"), stage)
        grid.description = grid.description.partition(" · ")[2]
        return grid

    table = _table(read, PASTED, None, progress)
    return replace(table, dialect=Dialect(separator=";" if table.options.decimal == "," else ","))


def _grid(file: BinaryIO, options: ReadOptions, progress: Progress) -> Grid:
    start = file.read(16)
    file.seek(0)
    if not start:
        raise Refusal("is empty.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        from .workbook import read_workbook

        return read_workbook(file, options, progress)
    # A header could start with these letters too, but not go on with a control character.
    if start.startswith((b"PAR1", b"PARE")) and not start[4:8].decode("latin-1").isprintable():
        from .parquet import read_parquet

        return read_parquet(file, options, progress)
    for signatures, what in _NOT_TABLES.items():
        if start.startswith(signatures):
            raise Refusal(f"is {what}, not a table. Save the table as CSV or XLSX.")
    return read_delimited(file, options, progress)


def _table(
    read: Callable[[Progress], Grid], name: str, path: Path | None, progress: Progress
) -> Table:
    """The readers' refusals are the rest of a sentence that starts with the file's name."""
    subject = quoted(name) if path else "The pasted text"
    try:
        grid = read(portion(progress, 0, 0.55))
        if grid.options.decimal not in (None, ".", ","):
            raise Refusal("cannot be read with that decimal mark. Give a point or a comma.")
        if len(grid.sheets) > 1:
            subject = f"The {grid.description} of {subject}"
        layout = grid.layout or find_layout(grid)
        dialect = grid.dialect(layout)
        notices = [*grid.notices, *layout_notices(grid, layout, dialect)]
        found = interpret(grid, layout, portion(progress, 0.6, 1))
    except Refusal as refusal:
        raise Refusal(f"{subject} {refusal}") from refusal
    except FileNotFoundError as error:
        raise Refusal(f"{subject} was not found. It may have been moved or renamed.") from error
    except OSError as error:
        raise Refusal(f"{subject} cannot be opened: {error.strerror or error}.") from error
    except MemoryError as error:
        raise Refusal(f"{subject} does not fit in this computer's memory.") from error
    finally:
        pa.default_memory_pool().release_unused()
    progress(1)

    notices += found.notices
    if len(found.columns) == 1:
        text = "Only one column was found. If there should be more, choose the separator."
        if (grid.options.separator or ",") in found.columns[0].header.strip():
            text = (
                "Only one column was found, as each row is a single cell with separators in it. "
                "Split it in a spreadsheet with Text to Columns, and save it again."
            )
        notices.append(Notice(text, Level.WARNING))
    header_row = 0 if layout.header is None else layout.header + 1
    extras = ["decimal comma"] * (found.options.decimal == ",") + ["no header"] * (not header_row)
    return Table(
        name=name,
        path=path,
        rows=len(layout.rows),
        columns=tuple(found.columns),
        options=replace(found.options, header_row=header_row),
        description=" · ".join([grid.description, *extras]),
        sheets=grid.sheets,
        has_header=layout.header is not None,
        notices=tuple(notices),
        dialect=dialect,
    )
