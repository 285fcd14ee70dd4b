"""Makes identifiers that look like a column's real ones and equal none of them."""

import math
import re
import string
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import IntArray

from . import arrow
from .categories import trimmed

Maker = Callable[[IntArray], pa.Array]
"""Gives the n-th fresh identifier for each n."""
_PART = 2**16


def maker(cells: pa.Array) -> Maker:
    is_padded = any(not trimmed(part).equals(part) for part in _parts(cells))
    real = trimmed(cells) if is_padded else cells
    real = arrow.keep(real, arrow.filled(real))
    if not len(real):
        return lambda positions: _padded(positions + 1, 1)
    some = arrow.take(real, np.arange(0, len(real), len(real) // _PART + 1))
    sizes = arrow.lengths(some)
    usual = arrow.keep(some, sizes == np.bincount(sizes).argmax())
    example = usual[len(usual) // 2].as_py()
    return _counter(real, example) or _odometer(real, example)


def _parts(cells: pa.Array) -> list[pa.Array]:
    """Identifiers are made when memory is at its fullest, so a long column is not copied whole."""
    return [cells[start : start + _PART] for start in range(0, len(cells), _PART)]


def _padded(numbers: IntArray, width: int) -> pa.Array:
    return pc.ascii_lpad(arrow.from_numpy(numbers).cast(pa.string()), width, "0")


def _free(taken: IntArray, start: int, end: int) -> Callable[[IntArray], IntArray]:
    """Gives the n-th number below `end` that is not taken, counting from `start` and then from 0.

    Once there is none left, counting goes on from `end`. `taken` is sorted and below `end`.
    """
    room, first = end - len(taken), start - int(np.searchsorted(taken, start))
    free_below = np.arange(0, -len(taken), -1)
    free_below += taken

    def free(positions: IntArray) -> IntArray:
        ranks = (positions + first) % max(room, 1)
        numbers = ranks + np.searchsorted(free_below, ranks, side="right")
        return np.where(positions < room, numbers, end + positions - room)

    return free


def _distinct(numbers: IntArray) -> IntArray:
    """Sorts `numbers` on the way."""
    numbers.sort()
    return numbers[np.append(True, numbers[1:] > numbers[:-1])]


def _counter(real: pa.Array, example: str) -> Maker | None:
    """Count on from the highest, where identifiers are one number in a fixed frame: INV-0042."""
    found = re.fullmatch(r"([^0-9]*)([0-9]{1,18})([^0-9]*)", example)
    if not found:
        return None
    lead, _, tail = found.groups()
    pattern = rf"(?i)^{arrow.literal(lead)}0*[0-9]{{1,18}}{arrow.literal(tail)}$"
    taken, count, widths = np.empty(len(real), np.int64), 0, set()
    for part in _parts(real):
        if arrow.lengths(part).max() > 18 and arrow.matches(part, "[1-9][0-9]{18}").any():
            return None
        framed = arrow.keep(part, arrow.matches(part, pattern))
        figures = pc.utf8_slice_codeunits(framed, len(lead), -len(tail) or None)
        widths.update(np.flatnonzero(np.bincount(arrow.lengths(figures))).tolist())
        taken[count : count + len(framed)] = arrow.to_numpy(figures.cast(pa.int64()))
        count += len(framed)
    if count * 2 < len(real):
        return None
    taken = _distinct(taken[:count])
    low, high, width = int(taken[0]), int(taken[-1]), min(widths)
    taken -= low
    # Identifiers of one width keep it for as long as there are gaps to fill.
    free = _free(taken, high + 1 - low, 10 ** min(width, 18) - low) if len(widths) == 1 else None

    def fresh(positions: IntArray) -> pa.Array:
        numbers = low + free(positions) if free else high + 1 + positions
        return arrow.joined(lead, _padded(numbers, width), tail)

    return fresh


def _odometer(real: pa.Array, example: str) -> Maker:
    """Turn an example's last letters and digits like the wheels of a mileage counter."""
    model = np.frombuffer(example.encode(), np.uint8)
    alike = arrow.keep(real, arrow.lengths(real) == len(model))
    grid = arrow.octets(alike).reshape(len(alike), len(model))
    wheels = _wheels(grid[:: max(len(grid) // 2000, 1)], model)
    room = math.prod(map(len, wheels.values()))

    def readings(rows: np.ndarray) -> IntArray:
        """The odometer's reading for each row that it could show, in either letter case."""
        numbers, possible = np.zeros(len(rows), np.int64), np.ones(len(rows), bool)
        for place in range(len(model)):
            wheel = wheels.get(place, bytes(model[place : place + 1]))
            turns = np.full(256, -1)
            for spelling in (wheel.lower(), wheel.upper()):
                turns[list(spelling)] = range(len(wheel))
            possible &= turns[rows[:, place]] >= 0
            numbers = numbers * len(wheel) + turns[rows[:, place]]
        return numbers[possible]

    taken = np.concatenate([*map(readings, np.array_split(grid, len(grid) // 2**14 + 1))])
    free = _free(_distinct(taken), int(readings(model[None])[0]), room)
    # Past the last reading, a tail makes an identifier longer than any real one.
    tail_width = int(arrow.lengths(real).max()) - len(model)

    def fresh(positions: IntArray) -> pa.Array:
        laps, numbers = np.divmod(free(positions), room)
        rows = np.tile(model, (len(positions), 1))
        for place in sorted(wheels, reverse=True):
            numbers, turn = np.divmod(numbers, len(wheels[place]))
            rows[:, place] = np.frombuffer(wheels[place], np.uint8)[turn]
        texts = arrow.from_octets(rows.ravel(), np.arange(len(rows) + 1) * len(model))
        tails = arrow.where(laps > 0, arrow.joined("-", _padded(laps, tail_width)), "")
        return arrow.joined(texts, tails)

    return fresh


def _wheels(sample: np.ndarray, model: np.ndarray) -> dict[int, bytes]:
    """For the last places at which identifiers differ, the characters that may stand there."""
    hexadecimal = re.fullmatch(rb"[0-9a-fA-F{}-]*", sample.tobytes()) is not None
    letters = 6 if hexadecimal else 26
    alphabets = (string.digits, string.ascii_uppercase[:letters], string.ascii_lowercase[:letters])
    wheels: dict[int, bytes] = {}
    for place in reversed(range(len(model))):
        wheel = next((a.encode() for a in alphabets if chr(model[place]) in a), None)
        if wheel and (sample[:, place] != model[place]).any():
            if math.prod(map(len, wheels.values())) * len(wheel) > 2**60:
                break
            wheels[place] = wheel
    return wheels
