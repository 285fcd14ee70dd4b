"""Cuts many lines into columns at once, whatever the lines' lengths.

Arrow's parser is slower at this, and takes neither ragged lines nor runs of spaces.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from imbalance_gui.api import BoolArray, IntArray

from . import arrow

Octets = NDArray[np.uint8]
_LINE_FEED, _RETURN, _QUOTE, _SPACE, _TAB = b'\n\r" \t'


def cut(text: bytes, separator: str, most: int) -> list[pa.Array] | None:
    """The columns, as many as the longest line has cells, with blanks where a line is short.

    None if that is over `most`, or a cell starts with a quotation mark but is not enclosed by it.
    """
    data = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
    breaks = data == _LINE_FEED
    if has_returns := _RETURN in text:
        breaks[:-1] |= (data[:-1] == _RETURN) & ~breaks[1:]
    divides = data == ord(separator[0])
    divides |= breaks
    if separator == " ":
        divides |= data == _TAB
    cuts, counts = _cells(data, divides, breaks, separator, has_returns)
    if _QUOTE in text and not _unquote_plain(data, cuts):
        if not (found := _quoted(data, divides, separator)):
            return None
        inside, doubled = found
        divides, breaks = divides & ~inside, breaks & ~inside
        if len(doubled):
            data, divides, breaks = (np.delete(a, doubled) for a in (data, divides, breaks))
        cuts, counts = _cells(data, divides, breaks, separator, has_returns)
        _unquote(cuts, data.take(cuts[:-2:2]) == _QUOTE)
    return _columns(arrow.from_octets(data, cuts), counts) if counts.max() <= most else None


def _cells(
    data: Octets, divides: BoolArray, breaks: BoolArray, separator: str, has_returns: bool
) -> tuple[IntArray, IntArray]:
    """Each cell's start and end by turns, a blank's last of all, and the cells in each line."""
    # Each cell ends one byte before the next starts. Writing both as one number is quicker.
    pairs = np.flatnonzero(np.concatenate([[True], divides, [True]])).astype("<i8", copy=False)
    pairs *= 2**32 + 1
    pairs[1:] -= 1
    cuts = pairs.view("<i4")[1:-1]
    starts, ends = cuts[:-2:2], cuts[1:-2:2]

    lines = np.count_nonzero(breaks)
    lasts = np.arange(1, lines + 1) * (len(ends) // lines) - 1
    if not breaks.take(ends[lasts]).all():
        lasts = np.flatnonzero(breaks.take(ends))
    if has_returns:
        ends[lasts] -= (data.take(ends[lasts] - 1) == _RETURN) & (ends[lasts] > starts[lasts])
    if separator == " ":
        filled = np.flatnonzero(ends > starts)
        lasts = np.searchsorted(filled, lasts, "right") - 1
        cuts = np.append(cuts.reshape(-1, 2).take(filled, 0), cuts[-2:])
    elif len(separator) > 1:
        padded = data.take(starts) == _SPACE
        padded[0] = padded[lasts[:-1] + 1] = False
        starts += padded
    return cuts, np.diff(lasts, prepend=-1).astype(np.int32)


def _unquote(cuts: IntArray, enclosed: BoolArray) -> None:
    cuts[:-2:2] += enclosed
    cuts[1:-2:2] -= enclosed


def _unquote_plain(data: Octets, cuts: IntArray) -> bool:
    """Unquote the cells if, as in most files, every quotation mark is at one of a cell's ends."""
    firsts, lasts = cuts[:-2:2], cuts[1:-2:2] - 1
    enclosed = (data.take(firsts) == _QUOTE) & (data.take(lasts) == _QUOTE) & (lasts > firsts)
    if is_plain := 2 * np.count_nonzero(enclosed) == np.count_nonzero(data == _QUOTE):
        _unquote(cuts, enclosed)
    return bool(is_plain)


def _quoted(data: Octets, divides: BoolArray, separator: str) -> tuple[BoolArray, IntArray] | None:
    """The bytes inside quoted cells, and the quotation marks there that only double another."""
    quotes = np.flatnonzero(data == _QUOTE)
    runs = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    starts, sizes = quotes[runs], np.diff(runs, append=len(quotes))
    leads = divides.take(starts - 1)
    if len(separator) > 1:
        leads |= (data.take(starts - 1) == _SPACE) & (data.take(starts - 2) == ord(separator[0]))
    # An even run changes nothing. An odd one opens or closes a cell where it follows a separator,
    # and elsewhere closes one or is an inch mark, so that what follows is outside either way.
    odd = (sizes & 1).astype(bool)
    turns = np.cumsum(odd & leads)
    after = ((turns - np.maximum.accumulate(turns * (odd & ~leads))) & 1).astype(bool)
    before = np.append(False, after[:-1])
    opens, closes = leads & ~before, (before | leads) & ~after
    follows = (starts + sizes)[closes]
    if after[-1] or not (divides.take(follows) | (data.take(follows) == _RETURN)).all():
        return None
    if len(strays := starts[~before & ~leads]) and separator != " ":
        # After nothing but padding, such a mark may open a cell after all.
        marks = np.append(-1, np.flatnonzero(divides))
        firsts = marks[np.searchsorted(marks, strays) - 1] + 1
        if np.isin(data.take(firsts), (_SPACE, _TAB)).any():
            return None
    inside = np.repeat(np.append(False, after), np.diff(starts, prepend=0, append=len(data)))
    pairs = (sizes - opens - closes) // 2 * (before | leads)
    doubled = np.repeat(starts + pairs - np.cumsum(pairs), pairs) + np.arange(pairs.sum())
    return inside, doubled


def _columns(texts: pa.Array, counts: IntArray) -> list[pa.Array]:
    """Every second text is a cell, and `counts` is how many each line has."""
    rows, places = len(counts), np.arange(max(counts.max(), 1), dtype=np.int32)[:, None]
    order = 2 * (np.cumsum(counts, dtype=np.int32) - counts) + 2 * places
    if counts.min() < len(places):
        order[places >= counts] = len(texts) - 1
    cells = pc.array_take(texts, arrow.from_numpy(order.ravel()), boundscheck=False)
    return [cells.slice(start, rows) for start in range(0, len(cells), rows)]
