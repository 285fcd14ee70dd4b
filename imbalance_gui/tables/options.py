"""The user's choices about a file and its columns. It imports nothing heavy."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    NUMBER = "number"
    DATE = "date"
    CATEGORY = "category"
    IDENTIFIER = "identifier"
    CARRIED = "carried"
    DROPPED = "dropped"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character; a space stands for runs of spaces."""
    decimal: str | None = None
    header_row: int | None = None
    """The line or sheet row, from 1, that holds the names; 0 when there is no header."""
    day_first: bool | None = None
    merge_spellings: bool = True
    """Treat values that differ only in letter case or surrounding spaces as one."""
