"""Cuts lines into columns where every separator divides, whatever the lines' lengths.

Arrow's parser is slower at this, and takes neither ragged lines nor runs of spaces.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from imbalance_gui.api import IntArray

from . import arrow

_LINE_FEED, _RETURN, _QUOTE, _SPACE, _TAB = b'\n\r" \t'


def cut(text: bytes, separator: str, most: int) -> list[pa.Array] | None:
    """The columns, as many as the longest line has cells, with blanks where a line is short.

    None if that is over `most`, or a quotation mark does more than enclose the text between two
    separators.
    """
    data = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
    cuts, lasts = _cuts(data, separator)
    starts, ends = cuts[:-2:2], cuts[1:-2:2]
    if _RETURN in text:
        returns = data.take(ends[lasts] - 1) == _RETURN
        if np.count_nonzero(returns) != np.count_nonzero(data == _RETURN):
            return cut(text.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), separator, most)
        ends[lasts] -= returns
    if separator == " ":
        filled = np.flatnonzero(ends > starts)
        lasts = np.searchsorted(filled, lasts, "right") - 1
        cuts = np.append(cuts.reshape(-1, 2).take(filled, 0), cuts[-2:])
        starts, ends = cuts[:-2:2], cuts[1:-2:2]
    elif len(separator) > 1:
        padded = data.take(starts) == _SPACE
        padded[0] = padded[lasts[:-1] + 1] = False
        starts += padded
    if _QUOTE in text:
        enclosed = (data.take(starts) == _QUOTE) & (data.take(ends - 1) == _QUOTE)
        enclosed &= ends - starts > 1
        if 2 * np.count_nonzero(enclosed) != np.count_nonzero(data == _QUOTE):
            return None
        starts += enclosed
        ends -= enclosed
    counts = np.diff(lasts, prepend=-1).astype(np.int32)
    return _columns(arrow.from_octets(data, cuts), counts) if counts.max() <= most else None


def _cuts(data: NDArray[np.uint8], separator: str) -> tuple[IntArray, IntArray]:
    """Each cell's start and end by turns, a blank's last of all, and the cells that end a line."""
    divides = data == _LINE_FEED
    lines = np.count_nonzero(divides)
    for mark in (_SPACE, _TAB) if separator == " " else separator.encode()[:1]:
        divides |= data == mark
    ends = np.flatnonzero(divides)
    lasts = np.arange(1, lines + 1) * (len(ends) // lines) - 1
    if (data.take(ends[lasts]) != _LINE_FEED).any():
        lasts = np.flatnonzero(data.take(ends) == _LINE_FEED)
    # Each cell ends one byte before the next starts. Writing both as one number is quicker.
    pairs = np.empty(len(ends) + 2, "<i8")
    np.multiply(ends, 2**32 + 1, out=pairs[1:-1])
    pairs[1:-1] += 2**32
    pairs[0], pairs[-1] = 0, len(data)
    return pairs.view("<i4")[1:-1], lasts


def _columns(texts: pa.Array, counts: IntArray) -> list[pa.Array]:
    """Every second text is a cell, and `counts` is how many each line has."""
    rows, places = len(counts), np.arange(max(counts.max(), 1), dtype=np.int32)[:, None]
    order = 2 * (np.cumsum(counts, dtype=np.int32) - counts) + 2 * places
    if counts.min() < len(places):
        order[places >= counts] = len(texts) - 1
    cells = pc.array_take(texts, arrow.from_numpy(order.ravel()), boundscheck=False)
    return [cells.slice(start, rows) for start in range(0, len(cells), rows)]
