"""Finds a column's different cells, so that each is understood once."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from imbalance_gui.api import IntArray

from . import arrow

_SAMPLE, _CHUNK = 2**13, 2**16
_SHORT = 12
"""Arrow's view of a text of up to this many bytes is 16 bytes that hold all of it."""
Repeats = tuple[pa.Array, IntArray]
"""A column's different texts as they first appear, and each row's position among them."""
_ODD = np.uint64(0x9E3779B97F4A7C15)


def repeats_itself(cells: pa.Array) -> bool:
    if len(cells) < 4 * _SAMPLE:
        return False
    sample = arrow.take(cells, np.arange(0, len(cells), len(cells) // _SAMPLE))
    return len(sample.unique()) < 0.85 * len(sample)


def encoded(texts: pa.Array) -> Repeats:
    """Short texts that earlier rows had too are looked up as numbers, in half of Arrow's time."""
    if len(texts) < 8 * _SAMPLE or (arrow.lengths(texts[:_SAMPLE]) > _SHORT).mean() > 0.25:
        return _hashed(texts)
    codes = arrow.room(len(texts), np.int32)
    known, codes[:_SAMPLE] = _hashed(texts[:_SAMPLE])
    start = _SAMPLE
    while start < len(texts):
        some, found = texts[start : 12 * start], codes[start : 12 * start]
        if len(missed := _look_up(some, known, found)):
            count = len(known)
            known, places = _hashed(pa.concat_arrays([known, arrow.take(some, missed)]))
            found[missed] = places[count:]
        start *= 12
    return known, codes


def _hashed(texts: pa.Array) -> Repeats:
    found = texts.dictionary_encode()
    return found.dictionary, arrow.to_numpy(found.indices)


def _look_up(texts: pa.Array, known: pa.Array, codes: IntArray) -> IntArray:
    """Fill `codes` with each text's position in `known`, and give the rows where that failed."""
    bits = min(max(len(known).bit_length() + 3, 14), 22)

    def slots(views: NDArray[np.uint64]) -> IntArray:
        mixed = views[:, 0] + views[:, 1]
        mixed *= _ODD
        mixed >>= np.uint64(64 - bits)
        return mixed.view(np.int64)

    # Where two texts want one slot, the earlier is likely to be the commoner.
    short = np.flatnonzero(arrow.lengths(known) <= _SHORT)[::-1]
    keys, table = _views(known), np.full(2**bits, short[-1], np.int32)
    table[slots(keys[short])] = short
    missed = []
    for start in range(0, len(texts), _CHUNK):
        views = _views(texts[start : start + _CHUNK])
        found = table.take(slots(views), out=codes[start : start + _CHUNK], mode="wrap")
        differs = keys.take(found, axis=0, mode="wrap") != views
        missed.append(start + np.flatnonzero(differs.view(np.uint16) != 0))
    return np.concatenate(missed)


def _views(texts: pa.Array) -> NDArray[np.uint64]:
    # Cast as a slice, the texts would get a view for each row before them too.
    views = arrow.from_octets(texts.buffers()[2], arrow.offsets(texts)).cast(pa.string_view())
    return np.frombuffer(views.buffers()[1], np.uint64, 2 * len(views)).reshape(-1, 2)
