"""Opens a file, or pasted cells, as a table."""

import csv
import io
from pathlib import Path

from imbalance_gui.api import Refusal, quoted
from imbalance_gui.api.messages import Progress, no_progress

from . import arrow
from .column import Column
from .options import ReadOptions
from .table import Table

_DEFAULTS = ReadOptions()


def read_table(
    path: Path, options: ReadOptions = _DEFAULTS, progress: Progress = no_progress
) -> Table:
    try:
        return _table(path.read_text("utf-8-sig"), ",", path)
    except (OSError, ValueError) as error:
        raise Refusal(f"{quoted(path.name)} cannot be read: {error}") from error


def read_pasted(
    text: str, options: ReadOptions = _DEFAULTS, progress: Progress = no_progress
) -> Table:
    return _table(text, "\t", None)


def _table(text: str, separator: str, path: Path | None) -> Table:
    header, *rows = csv.reader(io.StringIO(text), delimiter=separator)
    cells = map(arrow.strings, zip(*rows, strict=True))
    return Table(
        name=path.name if path else "Pasted cells",
        path=path,
        rows=len(rows),
        columns=tuple(map(Column, header, cells)),
        options=ReadOptions(encoding="utf-8", separator=separator, decimal=".", header_row=1),
        description="UTF-8 · comma",
    )
