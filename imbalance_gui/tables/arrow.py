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
from numpy.typing import NDArray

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
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int32)
    np.cumsum(np.fromiter(map(len, encoded), np.int32, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


@lru_cache(maxsize=256)
def scalar(text: str) -> pa.Scalar:
    return strings([text])[0]


def take(array: pa.Array, rows: IntArray) -> pa.Array:
    return array.take(from_numpy(rows))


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


def offsets(texts: pa.Array) -> IntArray:
    """Where each text starts among the array's bytes, and where the last one ends."""
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, texts.offset * 4)


def lengths(texts: pa.Array) -> IntArray:
    """Each text's length in bytes."""
    return np.diff(offsets(texts))


def raw(texts: pa.Array) -> memoryview:
    """The UTF-8 of all the texts, end to end."""
    ends = offsets(texts)
    return memoryview(texts.buffers()[2] or b"").cast("B")[ends[0] : ends[-1]]


def holds(texts: pa.Array, characters: str) -> bool:
    """Whether any text may have one of the characters: a quick test that spares a slow kernel."""
    data = raw(texts)
    blocks = (bytes(data[start : start + 2**20]) for start in range(0, len(data), 2**20))
    firsts = {character.encode()[0] for character in characters}
    return any(first in block for block in blocks for first in firsts)
