"""Spells new numbers like a column's real ones."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from imbalance_gui.api import FloatArray, IntArray

from . import arrow

_FOUR_DIGITS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + ord("0")).astype(np.uint8)
_QUADS = _FOUR_DIGITS.view(np.uint32).ravel()


@dataclass(frozen=True, kw_only=True)
class Notation:
    decimal: str = "."
    decimals: int | None = None
    """The most that a value needs; None at a float's full precision."""
    fewest: int = 0
    """Zeros fill a value up to this many decimals."""
    whole: bool = False
    """Every value is whole, even if it is written as 7.0."""
    width: int = 1
    """Zeros fill the whole part up to this many digits."""
    group: str = ""
    lakhs: bool = False
    """Groups above the thousands have two digits, as in India: 12,34,567."""
    exponent: str = ""
    """The shape of the exponent, such as e+00, if the column is in scientific notation."""
    positive: str = "0"
    """The signs and units around a number, which 0 stands for: $0, (0), 0%."""
    negative: str = "-0"

    @property
    def step(self) -> float:
        if self.whole:
            return 1.0
        return 0.0 if self.decimals is None else float(f"1e-{self.decimals}")

    @property
    def is_percent(self) -> bool:
        return "%" in self.positive

    def spell(self, values: FloatArray) -> pa.Array:
        """Give finite values as text. One that is finer than `step` keeps all its digits."""
        values = np.asarray(values, np.float64)
        sizes = np.abs(values)
        scaled = sizes * 10.0 ** (self.decimals or 0)
        units = np.rint(scaled)
        on_step = (np.abs(scaled - units) <= scaled * 2e-15) & (units < 2.0**53)
        bare = (self.positive, self.negative, self.group) == ("0", "-0", "")
        if self.exponent:
            rounded = on_step | (self.decimals is None)
            texts = arrow.strings(list(map(self._scientific, sizes.tolist(), rounded.tolist())))
        elif self.decimals is None:
            texts = self._in_full(sizes)
        elif on_step.all():
            if bare:
                return self._fixed(units.astype(np.int64), np.flatnonzero(values < 0))
            texts = self._fixed(units.astype(np.int64))
        else:
            fixed = self._fixed(np.where(on_step, units, 0).astype(np.int64))
            texts = arrow.where(on_step, fixed, self._in_full(sizes))
        return self._framed(self._grouped(texts), values)

    def _fixed(self, units: IntArray, minus: IntArray | None = None) -> pa.Array:
        """Lay the digits out in a grid, a row for each value, and cut each row to its length.

        This is three times as fast as Arrow's own casts, and it is most of an export's work.
        """
        decimals, count = self.decimals or 0, len(units)
        digits = max(len(str(units.max(initial=0))), decimals + self.width)
        quads = np.empty((count, -(-digits // 4)), np.uint32)
        rest = units
        for place in reversed(range(quads.shape[1])):
            higher = rest // 10_000
            quads[:, place] = _QUADS[rest - higher * 10_000]
            rest = higher
        figures, whole = quads.view(np.uint8)[:, -digits:], digits - decimals
        grid = np.empty((count, digits + 2), np.uint8)
        grid[:, 1 : whole + 1] = figures[:, :whole]
        grid[:, whole + 1] = ord(self.decimal)
        grid[:, whole + 2 :] = figures[:, whole:]

        rows = np.arange(count, dtype=np.int32) * np.int32(digits + 2)
        starts = rows + np.int32(whole + 1 - self.width)
        for power in range(decimals + self.width, digits):
            starts -= units >= 10**power
        ends = rows + np.int32(digits + 2)
        zeros = np.arange(count)
        for shown in range(decimals, min(self.fewest, decimals), -1):
            zeros = zeros[grid[zeros, whole + 1 + shown] == ord("0")]
            ends[zeros] -= 1
        if not min(self.fewest, decimals):
            ends[zeros] -= 1
        if minus is not None:
            starts[minus] -= 1
            grid.ravel()[starts[minus]] = ord("-")
        return arrow.pieces(grid.ravel(), starts, ends)

    def _in_full(self, sizes: FloatArray) -> pa.Array:
        texts = arrow.from_numpy(sizes).cast(pa.string())
        # Arrow writes an exponent from 1e10 up, which nobody expects among plain numbers.
        if arrow.holds(texts, "e"):
            odd = arrow.matches(texts, "e") & (sizes > 1e-20) & (sizes < 1e21)
            plain = [np.format_float_positional(size, trim="-") for size in sizes[odd]]
            texts = pc.replace_with_mask(texts, arrow.from_numpy(odd), arrow.strings(plain))
        return texts if self.decimal == "." else pc.replace_substring(texts, ".", self.decimal)

    def _scientific(self, size: float, rounded: bool) -> str:
        full = np.format_float_scientific
        text = f"{size:.{self.fewest}e}" if rounded else full(size, trim="-")
        mantissa, power = text.split("e")
        sign = "-" if int(power) < 0 else "+" * ("+" in self.exponent)
        figures = str(abs(int(power))).zfill(min(self.exponent.count("0"), 2))
        return mantissa.replace(".", self.decimal) + self.exponent[0] + sign + figures

    def _grouped(self, texts: pa.Array) -> pa.Array:
        while self.group and arrow.matches(texts, r"^\d{4}").any():
            texts = pc.replace_substring_regex(texts, r"^(\d+)(\d{3})", rf"\1{self.group}\2")
            while self.lakhs and arrow.matches(texts, r"^\d{3,},").any():
                texts = pc.replace_substring_regex(texts, r"^(\d+)(\d\d),", r"\1,\2,")
        return texts

    def _framed(self, texts: pa.Array, values: FloatArray) -> pa.Array:
        sides = zip(self.negative.split("0"), self.positive.split("0"), strict=True)
        lead, tail = (a if a == b else arrow.where(values < 0, a, b) for a, b in sides)
        return arrow.joined(lead, texts, tail)

    @property
    def excel_format(self) -> str:
        """The number format with which a spreadsheet shows values the same way."""
        framed = self.positive != "0" or "(" in self.negative
        shown = 2 if self.decimals is None else self.decimals
        if self.exponent:
            return "0" + ("." + "0" * min(self.fewest, 14)).rstrip(".") + "E+00"
        if not (framed or self.group) and self.fewest != self.decimals:
            return "General"
        body = ("#,##0" if self.group else "0" * self.width) + ("." + "0" * shown).rstrip(".")

        def section(frame: str) -> str:
            sides = ("%".join(p and f'"{p}"' for p in side.split("%")) for side in frame.split("0"))
            return body.join(sides)

        return f"{section(self.positive)};{section(self.negative)}" if framed else body
