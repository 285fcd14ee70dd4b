"""Moves values between Python, numpy and Arrow.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, which takes longer than reading most files.
These go through buffers instead.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from imbalance_gui.api import BoolArray, IntArray


def from_numpy(values: NDArray[Any], valid: BoolArray | None = None) -> pa.Array:
    """An Arrow array of numbers or flags, null where `valid` is false."""
    data = _bits(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))
    buffers = [None if valid is None else _bits(valid), data]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _bits(flags: BoolArray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def to_numpy(array: pa.Array, null: float = 0) -> NDArray[Any]:
    """The numbers or flags of an Arrow array, with `null` in place of nulls. Do not write to it."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8()), null).view(bool)
    kind = "f" if pa.types.is_floating(array.type) else "i"
    dtype = np.dtype(f"{kind}{array.type.byte_width}")
    if not len(array):
        return np.empty(0, dtype)
    values = np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)
    if array.null_count:
        return np.where(to_numpy(array.is_valid()), values, null)
    return values


def strings(texts: Sequence[str]) -> pa.Array:
    """An Arrow array of Python strings."""
    whole = "".join(texts)
    sized = texts if whole.isascii() else [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(texts) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, sized), np.int32, len(texts)), out=offsets[1:])
    return from_octets(whole.encode(errors="replace"), offsets)


def from_octets(data: bytes | NDArray[np.uint8], offsets: IntArray) -> pa.Array:
    """The texts that lie between consecutive offsets in some UTF-8."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def pieces(data: NDArray[np.uint8], starts: IntArray, ends: IntArray) -> pa.Array:
    """The texts from each start to its end, which come in order and do not overlap."""
    cuts = np.full(2 * len(starts) + 1, len(data), np.int32)
    cuts[:-1:2], cuts[1::2] = starts, ends
    evens = from_numpy(np.arange(0, 2 * len(starts), 2, dtype=np.int32))
    return pc.take(from_octets(data, cuts), evens, boundscheck=False)


def blanks(count: int) -> pa.Array:
    return from_octets(b"", np.zeros(count + 1, np.int32))


def only(texts: pa.Array, valid: BoolArray) -> pa.Array:
    """The same texts, with nulls where `valid` is false."""
    buffers = [_bits(valid), pa.py_buffer(offsets(texts)), texts.buffers()[2]]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


@lru_cache(maxsize=256)
def scalar(text: str) -> pa.Scalar:
    return strings([text])[0]


def take(array: pa.Array, rows: IntArray) -> pa.Array:
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1 and (rows[1:] > rows[:-1]).all():
        return array.slice(int(rows[0]), len(rows))
    return array.take(from_numpy(rows))


def room(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """`np.empty` in Arrow's memory, which comes in larger pages and so is quicker to fill."""
    return np.frombuffer(pa.allocate_buffer(count * np.dtype(dtype).itemsize), dtype)


def picked(values: NDArray[Any], places: IntArray) -> NDArray[Any]:
    """`values[places]`, for which numpy would first widen all the places to 64 bits."""
    result = room(len(places), values.dtype)
    for start in range(0, len(places), 2**16):
        rows = slice(start, start + 2**16)
        values.take(places[rows], out=result[rows], mode="wrap")
    return result


def keep(array: pa.Array, wanted: BoolArray) -> pa.Array:
    return array if wanted.all() else array.filter(from_numpy(wanted))


def joined(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """Each row's parts, end to end. A string is the same in every row."""
    arrays = [scalar(part) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*arrays, scalar(between))


def where(flags: BoolArray, yes: pa.Array | str, no: pa.Array | str) -> pa.Array:
    choices = [scalar(choice) if isinstance(choice, str) else choice for choice in (yes, no)]
    return pc.if_else(from_numpy(flags), *choices)


def matches(texts: pa.Array, pattern: str) -> BoolArray:
    """Which texts have the regular expression somewhere in them."""
    return to_numpy(pc.match_substring_regex(texts, pattern))


def literal(text: str) -> str:
    """Escape a text for Arrow's regular expressions."""
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)


def offsets(texts: pa.Array) -> IntArray:
    """Where each text starts among the array's bytes, and where the last one ends."""
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, texts.offset * 4)


def lengths(texts: pa.Array) -> IntArray:
    """Each text's length in bytes."""
    return np.diff(offsets(texts))


def filled(texts: pa.Array) -> BoolArray:
    """Which texts are not empty."""
    ends = offsets(texts)
    return ends[1:] > ends[:-1]


def octets(texts: pa.Array) -> NDArray[np.uint8]:
    """The UTF-8 of all the texts, end to end."""
    ends = offsets(texts)
    return np.frombuffer(texts.buffers()[2] or b"", np.uint8)[ends[0] : ends[-1]]


def first_octets(texts: pa.Array) -> NDArray[np.uint8]:
    """Each text's first byte, or 0 if it is empty."""
    data = np.frombuffer(texts.buffers()[2] or b"\0", np.uint8)
    return picked(data, offsets(texts)[:-1]) * filled(texts)


def holds(texts: pa.Array, characters: str) -> bool:
    """Whether any text may have one of the characters: a quick test that spares a slow kernel."""
    data = octets(texts)
    blocks = (data[start : start + 2**20].tobytes() for start in range(0, len(data), 2**20))
    return any(character.encode()[0] in block for block in blocks for character in characters)
