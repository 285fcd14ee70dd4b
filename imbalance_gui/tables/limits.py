"""The sizes past which work is refused."""

from imbalance_gui.messages import Refusal

MAX_ROWS = 50_000_000
MAX_COLUMNS = 16_384
MAX_CLASSES = 500
MAX_RESULT_ROWS = 100_000_000

MAX_FILE_BYTES = 8 * 2**30
MAX_COLUMN_BYTES = 2**31 - 2
"""The text that one Arrow string array can hold."""
MAX_UNPACKED_BYTES = 2 * 2**30
"""A workbook's size once unzipped."""
MAX_SHEET_CELLS = 100_000_000
"""From a sheet's first filled cell to its last, empty ones included."""

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_LENGTH = 32_767


def check_filling(lines: int, columns: int, size: int) -> None:
    """Short lines are filled up with blank cells, which take memory that their text does not."""
    if columns > 50 and lines * columns > 20 * max(size, 2**21):
        raise Refusal(f"has {columns:,} columns, but most of its lines are nearly empty.")
