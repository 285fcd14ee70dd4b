"""One column: its cells as text, and the values that they stand for."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .options import Role


class Categories(NamedTuple):
    codes: IntArray
    levels: tuple[str, ...]


class Column:
    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name, self.cells = name, cells
        self.is_date = False
        self.numbers: FloatArray | None = None
        self.step = 0.0
        self._decimals = 0
        texts = pc.utf8_trim_whitespace(cells)
        valid = arrow.matches(texts, r"^-?\d+(\.\d+)?$")
        if valid.mean() > 0.5:
            self.numbers = np.full(len(cells), np.nan)
            self.numbers[valid] = arrow.to_numpy(arrow.keep(texts, valid).cast(pa.float64()))
            fractions = pc.replace_substring_regex(arrow.keep(texts, valid), r"^[^.]*\.?", "")
            self._decimals = int(arrow.lengths(fractions).max())
            self.step = 10.0**-self._decimals
        self.roles: tuple[Role, ...] = (Role.CATEGORY, Role.IDENTIFIER, Role.CARRIED, Role.DROPPED)
        self.role = Role.CATEGORY if 1 < self.distinct <= 50 else Role.CARRIED
        if self.numbers is not None:
            self.roles = (Role.NUMBER, *self.roles)
            self.role = Role.NUMBER if self.distinct > 2 else self.role

    @cached_property
    def distinct(self) -> int:
        return len(self.categories.levels)

    @cached_property
    def categories(self) -> Categories:
        texts = pc.utf8_trim_whitespace(self.cells)
        encoded = arrow.keep(texts, filled := arrow.lengths(texts) > 0).dictionary_encode()
        codes = np.full(len(texts), -1, np.int32)
        codes[filled] = arrow.to_numpy(encoded.indices)
        return Categories(codes, tuple(encoded.dictionary.to_pylist()))

    def spell(self, values: FloatArray) -> pa.Array:
        return arrow.strings([f"{value:.{self._decimals}f}" for value in values])

    def fresh(self, positions: IntArray) -> pa.Array:
        return arrow.joined("new-", arrow.from_numpy(positions).cast(pa.string()))
