"""A table as it was read: its columns, and all that is needed to write it the same way."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from imbalance_gui.messages import Notice, Refusal, listed, quoted

from .column import Column
from .dialect import Dialect
from .options import ReadOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    name: str
    path: Path | None
    rows: int
    columns: tuple[Column, ...]
    options: ReadOptions
    """What the reader used, its own choices included."""
    description: str
    sheets: tuple[str, ...] = ()
    has_header: bool = True
    notices: tuple[Notice, ...] = ()
    dialect: Dialect = field(default_factory=Dialect)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def header(self, name: str) -> str:
        """An output column's name as the source file spelled it."""
        return self.by_name[name].header if name in self.by_name else name

    def column(self, name: str) -> Column:
        """The column of that name, ignoring letter case and spaces if none has it exactly."""
        if name in self.by_name:
            return self.by_name[name]
        for column in self.columns:
            if column.name.casefold().split() == name.casefold().split():
                return column
        names = listed((quoted(column.name) for column in self.columns), most=40)
        raise Refusal(f"{quoted(self.name)} has no column {quoted(name)}. It has {names}.")
