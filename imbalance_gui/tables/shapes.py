"""Groups cells by shape: their text with every digit turned into 0.

A million numbers or dates have a few dozen shapes, so each shape is understood once, in Python,
and the cells themselves are only touched by array operations.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from imbalance_gui.api import FloatArray, IntArray

from . import arrow
from .repeats import Repeats, encoded, repeats_itself

_ZEROS = str.maketrans("123456789", "000000000")
LONGEST_SHAPE = 400
"""Longer shapes are cut, as they are neither numbers nor dates."""

ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
_BLANKS = {
    *("", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "(null)", "none", "nil", "missing"),
    *("?", "-", "--", "---", "–", "—", ".", "..", "\\n"),
    *(error.lower() for error in ERRORS),
}


def shape_of(text: str) -> str:
    return text[:LONGEST_SHAPE].translate(_ZEROS)


def means_blank(text: str) -> bool:
    """Whether the text, among numbers or dates, is a way of saying that there is none."""
    return text.strip(" \t\r\n\xa0$€£").lower() in _BLANKS


@dataclass(frozen=True, eq=False)
class Shapes:
    cells: pa.Array
    """The column's cells or, where a long column repeats itself, each different cell once."""
    texts: list[str]
    codes: IntArray
    """Each cell's position in `texts`."""
    counts: IntArray
    """The rows that have each shape. In a long column this is an estimate, and at least 1."""
    places: IntArray | None
    """Each row's position in `cells`, where they are not the column's."""

    @classmethod
    def of(cls, cells: pa.Array) -> "Shapes":
        # A prime step does not fall in with rows that come in cycles, such as quarters.
        step = 31 if len(cells) > 2**16 else 1
        cells, places = encoded(cells) if repeats_itself(cells) else (cells, None)
        shapes, codes = encoded(_zeroed(cells))
        texts = pc.utf8_slice_codeunits(shapes, 0, LONGEST_SHAPE).to_pylist()
        counted = codes[::step] if places is None else codes[places[::step]]
        counts = np.maximum(np.bincount(counted, minlength=len(texts)) * step, 1)
        return cls(cells, texts, codes, counts, places)

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each of `cells` to one for each row of the column."""
        return values if self.places is None else arrow.picked(values, self.places)

    def few(self) -> Repeats | None:
        """The repeats, if they are known and take a byte a row, to spare finding them again."""
        if self.places is None or len(self.cells) > 127:
            return None
        return self.cells, self.places.astype(np.int8)

    def first_row(self, cell: int | None) -> int | None:
        if cell is None or self.places is None:
            return cell
        return int(np.argmax(self.places == cell))

    def rows(self, shape: int) -> IntArray:
        return np.flatnonzero(self.codes == shape)

    def digits(self, rows: IntArray, shape: int, start: int, end: int) -> IntArray:
        """The whole number between two character positions, in rows that have one shape."""
        data, ends = arrow.octets(self.cells), arrow.offsets(self.cells)
        first = ends.take(rows) + np.intp(len(self.texts[shape][:start].encode()) - ends[0])
        values = np.zeros(len(rows), np.int64)
        for place in range(end - start):
            values *= 10
            values += data[place:].take(first) - np.uint8(ord("0"))
        return values

    def strays(self, values: FloatArray) -> IntArray:
        """The column's rows that have no value although their cell does not say blank."""
        stray = np.isnan(values)
        if stray.any():
            stray[stray] = ~np.array(list(map(means_blank, self.texts)))[self.codes[stray]]
        return np.flatnonzero(self.by_row(stray) if stray.any() else stray)


def _zeroed(cells: pa.Array) -> pa.Array:
    data, ends = arrow.octets(cells), arrow.offsets(cells)
    zeroed = arrow.room(len(data), np.uint8)
    for start in range(0, len(data), 2**18):
        some = slice(start, start + 2**18)
        digits = data[some] - np.uint8(ord("0"))
        digits *= (digits < 10).view(np.uint8)
        np.subtract(data[some], digits, out=zeroed[some])
    return arrow.from_octets(zeroed, ends - ends[0])
