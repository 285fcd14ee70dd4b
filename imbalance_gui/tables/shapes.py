"""Groups cells by shape: their text with every digit turned into 0.

A million numbers or dates have a few dozen shapes, so each shape is understood once, in Python,
and the cells themselves are only touched by array operations.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import IntArray

from . import arrow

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
    texts: list[str]
    codes: IntArray
    """Each cell's position in `texts`."""
    counts: IntArray

    @classmethod
    def of(cls, cells: pa.Array) -> "Shapes":
        data = arrow.octets(cells)
        zeroed = data - np.uint8(ord("0"))
        zeroed *= zeroed < 10
        np.subtract(data, zeroed, out=zeroed)
        ends = arrow.offsets(cells)
        encoded = arrow.from_octets(zeroed, ends - ends[0]).dictionary_encode()
        texts = pc.utf8_slice_codeunits(encoded.dictionary, 0, LONGEST_SHAPE).to_pylist()
        codes = arrow.to_numpy(encoded.indices)
        return cls(cells, texts, codes, np.bincount(codes, minlength=len(texts)))

    def rows(self, shape: int) -> IntArray:
        return np.flatnonzero(self.codes == shape)

    def digits(self, rows: IntArray, shape: int, start: int, end: int) -> IntArray:
        """The whole number between two character positions, in rows that have one shape."""
        data, ends = arrow.octets(self.cells), arrow.offsets(self.cells)
        first = ends[rows] + (len(self.texts[shape][:start].encode()) - ends[0])
        values = np.zeros(len(rows), np.int64)
        for place in range(end - start):
            values *= 10
            values += data[first + place] - np.uint8(ord("0"))
        return values

    def strays(self, values: np.ndarray) -> IntArray:
        """The rows that have no value although their cell does not say blank."""
        missing = np.flatnonzero(np.isnan(values))
        if not len(missing):
            return missing
        return missing[~np.array([means_blank(text) for text in self.texts])[self.codes[missing]]]
