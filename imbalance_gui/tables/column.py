"""One column: its cells as text, and the values that they stand for."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa

from imbalance_gui.api import FloatArray, IntArray

from . import arrow, identifiers
from .cached import cached
from .categories import Categories, Groups, group
from .dates import Dates
from .numbers import Numbers
from .options import Role
from .repeats import encoded
from .roles import infer_role

__all__ = ["Categories", "Column", "Kind", "SheetCells"]

_HEAD = 4096
_NO_ROWS = np.empty(0, int)


class Kind(IntEnum):
    """What a workbook stores in a cell."""

    TEXT = 0
    NUMBER = 1
    DATE = 2
    FLAG = 3
    ERROR = 4


@dataclass(frozen=True, eq=False)
class SheetCells:
    """What a column had in its workbook besides its text."""

    kinds: IntArray
    number_format: str | int | None = None
    """A format code, or the number of one that is built into spreadsheets."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: pa.Array
    """The exact text, without nulls."""
    reading: Numbers | Dates | None = None
    header: str = ""
    """The name as the file spells it."""
    position: int = 0
    """From 0, among the file's columns, empty ones included."""
    merge_spellings: bool = True
    stored: "SheetCells | pa.Array | None" = None
    """The cells as a workbook or a Parquet file held them."""

    @property
    def numbers(self) -> FloatArray | None:
        """NaN where there is no finite value. Dates and times are seconds from 1970."""
        return self.reading.values if self.reading else None

    @property
    def is_date(self) -> bool:
        return isinstance(self.reading, Dates)

    @property
    def is_code(self) -> bool:
        """Whether the cells are digits that would not survive as numbers, such as 00853."""
        return isinstance(self.reading, Numbers) and self.reading.is_code

    @property
    def held_values(self) -> bool:
        """Whether the file stored numbers, which were then spelled here, rather than their text."""
        if isinstance(self.stored, SheetCells):
            return not self.is_date and bool((self.stored.kinds == Kind.NUMBER).any())
        return self.stored is not None and not self.held_text

    @property
    def held_text(self) -> bool:
        """Whether a Parquet file declared the column to be text."""
        return isinstance(self.stored, pa.Array) and "string" in str(self.stored.type)

    @property
    def held_objects(self) -> bool:
        """Whether a Parquet file stored bytes, lists or records, of which no new ones are made."""
        if not isinstance(self.stored, pa.Array):
            return False
        kind = self.stored.type
        return pa.types.is_nested(kind) or any(s in str(kind) for s in ("binary", "extension"))

    @property
    def doubt(self) -> int | None:
        """A row that another decimal mark, or order of day and month, would read differently."""
        return self.reading.doubt if self.reading and not self.held_values else None

    @property
    def step(self) -> float:
        """The smallest difference that the column's spelling shows; 0 at full precision."""
        return self.reading.spelling.step if self.reading else 0.0

    @cached
    def role(self) -> Role:
        return infer_role(self)

    @cached
    def roles(self) -> tuple[Role, ...]:
        """The roles that the user may choose."""
        possible = {Role.NUMBER: isinstance(self.reading, Numbers), Role.DATE: self.is_date}
        return tuple(role for role in Role if possible.get(role, True))

    @cached
    def groups(self) -> Groups:
        known = self.reading.repeats if isinstance(self.reading, Numbers) else None
        repeats = known or encoded(self.cells)
        if not self.reading or self.is_code:
            return group(repeats, None, _NO_ROWS, self.merge_spellings)
        return group(repeats, self.reading.values, self.reading.strays, self.merge_spellings)

    @cached
    def categories(self) -> Categories:
        return Categories(self.groups.codes, tuple(self.groups.levels.to_pylist()))

    @cached
    def distinct(self) -> int:
        """How many different values there are, blanks aside."""
        if self.reading and not self.is_code and not len(self.reading.strays):
            return _count_values(self.reading.seen)
        return len(self.groups.levels)

    def has_at_most(self, count: int) -> bool:
        """Whether `distinct` <= `count`. The first rows usually settle it."""
        return self._distinct_at_first <= count and self.distinct <= count

    @cached
    def _distinct_at_first(self) -> int:
        """Never more than `distinct`."""
        if self.reading:
            return _count_values(self.reading.values[:_HEAD])
        if len(self.cells) <= 4 * _HEAD:
            return self.distinct
        return len(group(encoded(self.cells[:_HEAD]), None, _NO_ROWS, self.merge_spellings).levels)

    def spell(self, values: FloatArray) -> pa.Array:
        """Finite values as text, written the way that the column's real cells are.

        A number that is finer than `step` keeps its digits. A date is rounded to `step`.
        """
        if not self.reading:
            raise ValueError(f"{self.name} holds neither numbers nor dates")
        return self.reading.spelling.spell(values)

    def fresh(self, positions: IntArray) -> pa.Array:
        """The n-th fresh identifier for each n: unlike every real one, and every other n's."""
        return self._maker(np.asarray(positions, np.int64))

    @cached
    def _maker(self) -> identifiers.Maker:
        if isinstance(self.reading, Numbers) and not self.is_code:
            plain = not arrow.matches(self.cells, r"\d\D+\d|[-(]").any()
            highest = np.floor(np.nanmax(self.reading.values))
            if not plain and abs(highest) < 1e14 and not self.reading.spelling.exponent:
                # As text 5.10 is not 5.1, so only a higher number is sure to be fresh.
                return lambda positions: self.spell(highest + 1 + positions)
        return identifiers.maker(self.cells)


def _count_values(values: FloatArray) -> int:
    ordered = np.sort(values)
    return int(not np.isnan(ordered[0])) + int((ordered[1:] > ordered[:-1]).sum())
