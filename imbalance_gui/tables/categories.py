"""Groups a column's cells into values, whatever their spacing and letter case."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import BoolArray, FloatArray, IntArray

from . import arrow
from .repeats import Repeats
from .shapes import ERRORS

_SPACES = " \t\r\n\x00\xa0\u200b\u202f\u3000\ufeff"


class Categories(NamedTuple):
    codes: IntArray
    """Each row's position in `levels`, −1 where blank."""
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Groups:
    """Categories that are still in Arrow's hands, so that a million of them cost little."""

    codes: IntArray
    levels: pa.Array
    merged: tuple[str, str] | None
    """Two spellings of a word that were taken for one value."""


def trimmed(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim(texts, _SPACES)


def has_text(texts: pa.Array) -> BoolArray:
    return arrow.filled(trimmed(texts))


def group(repeats: Repeats, numbers: FloatArray | None, strays: IntArray, merge: bool) -> Groups:
    """Values in sorted order, each named by its commonest spelling.

    Where `numbers` are given, equal numbers are one value, and only `strays` count as words.
    """
    spellings, rows = repeats
    names = trimmed(spellings)
    errors = arrow.to_numpy(pc.is_in(names, arrow.strings(ERRORS)))
    is_word = arrow.filled(names) & ~errors
    keys = np.full(len(spellings), -1)
    if numbers is not None:
        values = np.empty(len(spellings))
        values[rows] = numbers
        is_word &= np.bincount(rows[strays], minlength=len(spellings)) > 0
        keys[~np.isnan(values)] = np.unique(values[~np.isnan(values)], return_inverse=True)[1]
    words = arrow.keep(_folded(names) if merge else spellings, is_word)
    keys[is_word] = keys.max(initial=-1) + arrow.to_numpy(pc.rank(words, tiebreaker="dense"))

    # Counts only choose among the spellings of one value, and most columns have no such choice.
    shared = np.count_nonzero(keys >= 0) > keys.max(initial=-1) + 1
    order = np.lexsort((-np.bincount(rows if shared else rows[:0], minlength=len(keys)), keys))
    order = order[keys[order] >= 0]
    leads = np.diff(keys[order], prepend=-1) > 0
    levels = arrow.take(names, order[leads])
    if not merge and len(levels.unique()) < len(levels):
        levels = arrow.take(spellings, order[leads])
    others = order[~leads & is_word[order]]
    merged = None
    if len(others):
        usual = order[leads][keys[others[0]]]
        merged = (spellings[int(usual)].as_py(), spellings[int(others[0])].as_py())
    narrow = np.int16 if len(levels) < 2**15 else np.int32
    return Groups(arrow.picked(keys.astype(narrow), rows), levels, merged)


def _folded(names: pa.Array) -> pa.Array:
    """Single letters keep their case: grades and codes such as a and A often differ."""
    single = arrow.to_numpy(pc.utf8_length(names)) == 1
    if arrow.octets(names).max(initial=0) > 127:
        names = pc.utf8_normalize(names, "NFKD")
    return arrow.where(single, names, pc.utf8_lower(names))
