"""Finds the rows that only add up other rows."""

import numpy as np
import pyarrow as pa

from imbalance_gui.api import IntArray

from . import arrow
from .numbers import Numbers, form_of, read_numbers
from .shapes import shape_of

_SUBTOTAL = r"(?i)tota+l|summe|ergebnis|소계|합계|요약|小計|小计|集計|汇总"


def ends_in_sums(columns: list[pa.Array], rows: IntArray) -> bool:
    """Whether the last row adds up a column, whatever it calls itself."""

    def digits(text: str) -> int:
        form = form_of(shape_of(text), ".") or form_of(shape_of(text), ",")
        return form.digits if form else 0

    def is_summed(cells: pa.Array) -> bool:
        # A sum is far larger than its terms, which spares reading nearly every column in full.
        *others, last = map(digits, arrow.take(cells, rows[-9:]).to_pylist())
        if last <= max(others):
            return False
        for some in (rows[-500:], rows):
            if not (numbers := read_numbers(arrow.take(cells, some), ".")):
                return False
            terms, total = np.nan_to_num(numbers.values[:-1]), numbers.values[-1]
            if not abs(total) > 3 * np.abs(terms).max():
                return False
        assert numbers
        return bool(np.isclose(terms.sum(), total, 1e-12, _rounding(numbers, len(terms))))

    return len(rows) > 5 and any(map(is_summed, columns))


def without_subtotals(words: list[pa.Array], numbers: list[pa.Array], rows: IntArray) -> IntArray:
    """Leave out rows that have gaps, one text such as “East Total”, and the sum of those above."""
    if not words or not numbers:
        return rows
    texts = np.sum([arrow.filled(cells) for cells in words], 0, np.uint8)
    found = np.flatnonzero(texts == 1)
    if len(words) == 1:
        found = found[~np.all([arrow.filled(cells) for cells in numbers], 0)[found]]
    found = found[arrow.matches(arrow.joined(*(arrow.take(c, found) for c in words)), _SUBTOTAL)]
    if not len(found) or not len(places := np.flatnonzero(np.isin(rows, found))):
        return rows

    def is_summed(cells: pa.Array) -> bool:
        if not (read := read_numbers(arrow.take(cells, rows), ".")):
            return False
        terms, counts = np.nan_to_num(read.values), np.diff(places, prepend=-1) - 1
        terms[places] = 0
        sums = np.diff(np.cumsum(terms)[places], prepend=0)
        fits = np.isclose(sums, read.values[places], 1e-9, _rounding(read, counts.max()))
        return bool(fits.mean() > 0.5 and (fits & (counts > 1) & (np.abs(sums) > 9)).any())

    return np.delete(rows, places) if any(map(is_summed, numbers)) else rows


def _rounding(numbers: Numbers, terms: int) -> float:
    """How far a sum may be from that of its terms, when these are shown rounded."""
    return 0 if numbers.spelling.step == 1 else numbers.spelling.step * np.sqrt(terms) / 2
