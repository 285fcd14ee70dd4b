"""The values that a column can take: the multiples of a step, or a list."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

import numpy as np

from imbalance_gui.api import FloatArray, IntArray
from imbalance_gui.messages import listed, quoted
from imbalance_gui.tables.features import Features

from .rule import Rule
from .sample import Sample
from .wording import DAY, duration, number, shown

Rounding = Literal["nearest", "up", "down"]

_EXACT_INTEGERS = 2.0**52
_EXACT_DECIMALS = 22
_EVIDENCE = 9.0
_FEW, _MOST_LISTED = 20, 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid(Rule):
    @property
    def step(self) -> float:
        """The smallest distance between two of its values."""
        raise NotImplementedError

    def snap(self, values: FloatArray, rounding: Rounding = "nearest") -> FloatArray:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False)
class Step(Grid):
    """The values (origin + i × units) ÷ 10^decimals, which are the floats nearest to decimals."""

    kind = "step"
    decimals: int
    units: float
    origin: float = 0
    whole_from: float = math.inf
    """The size from which values are whole, as ages are after infancy."""

    @property
    def step(self) -> float:
        return float(f"{self.units:.0f}e-{self.decimals}")

    def snap(self, values: FloatArray, rounding: Rounding = "nearest") -> FloatArray:
        snapped = self._multiples(values, np.rint)
        to_whole = {"nearest": np.rint, "up": np.ceil, "down": np.floor}[rounding]
        if rounding != "nearest":
            snapped = np.where(snapped == values, snapped, self._multiples(values, to_whole))
        if self.whole_from < math.inf:
            snapped = np.where(np.abs(values) >= self.whole_from, to_whole(values), snapped)
        return snapped

    def _multiples(self, values: FloatArray, to_whole: np.ufunc) -> FloatArray:
        scale = 10.0**self.decimals
        counts = values * (scale / self.units)
        if self.origin:
            counts -= self.origin / self.units
        to_whole(counts, out=counts)
        if self.units != 1:
            counts *= self.units
        # Adding a zero origin also turns −0 into 0.
        counts += self.origin
        if self.decimals <= _EXACT_DECIMALS:
            return np.divide(counts, scale, out=counts)
        finite = np.isfinite(counts)
        counts[finite] = [float(f"{n:.0f}e-{self.decimals}") for n in counts[finite].tolist()]
        return counts


@dataclass(frozen=True, kw_only=True, eq=False)
class Values(Grid):
    kind = "values"
    values: FloatArray

    @property
    def step(self) -> float:
        return float(np.diff(self.values).min())

    def snap(self, values: FloatArray, rounding: Rounding = "nearest") -> FloatArray:
        if rounding == "nearest":
            middles = self.values[:-1] / 2 + self.values[1:] / 2
            places = np.searchsorted(middles, values)
            # An exact tie goes to the even place, so that ties pull neither way.
            places += (places & 1) & (middles.take(places, mode="clip") == values)
        elif rounding == "up":
            places = np.searchsorted(self.values, values)
        else:
            places = np.searchsorted(self.values, values, "right") - 1
        return np.where(np.isnan(values), np.nan, self.values.take(places, mode="clip"))


def find_step(sample: Sample, name: str, distinct: FloatArray | None) -> Step | None:
    """The coarsest step that the column's values support. `distinct` may hold them all."""
    real = sample.real
    seen = np.unique(np.append(sample.ordered[name], sample.ranges[name]))
    step = _step_of(real, name, seen if distinct is None else distinct)
    if distinct is None and step and _is_finding(step, real.steps.get(name, 0)):
        values = real.numbers[name]
        if (np.abs(step.snap(values) - values) > 0).any():
            return _step_of(real, name, np.unique(values[~np.isnan(values)]))
    return step


def _is_finding(step: Step, spelled: float) -> bool:
    return step.step != spelled or step.whole_from < math.inf


def _step_of(real: Features, name: str, distinct: FloatArray) -> Step | None:
    spelled = real.steps.get(name, 0) or _last_place(distinct)
    if not spelled or spelled < 1e-290:
        return None
    exact = Decimal(repr(float(spelled))).normalize()
    decimals = max(0, -int(exact.as_tuple().exponent))
    units, origin = float(exact.scaleb(decimals)), 0.0
    counts = np.rint(distinct * 10.0**decimals)
    if np.abs(counts).max() < _EXACT_INTEGERS:
        units, origin = _coarsest(counts.astype(np.int64), units)
    elif np.abs(counts).min() >= _EXACT_INTEGERS or not np.isfinite(counts).all():
        return None
    size = units / 10.0**decimals
    whole_from = math.inf
    if size < 1 and not origin and name not in real.dates and 10.0**decimals % units == 0:
        last = np.abs(distinct[distinct % 1 != 0]).max(initial=0)
        if np.count_nonzero(np.abs(distinct) > last) * -math.log(size) >= 4 * _EVIDENCE and last:
            whole_from = math.ceil(last)
    words = _step_words(real, name, size, decimals, float(distinct[0]) if origin else None)
    if whole_from < math.inf:
        words += f", and is a whole number from {number(whole_from)} up"
    return Step(
        columns=(name,),
        text=f"{quoted(name)} {words}.",
        decimals=decimals,
        units=units,
        origin=origin,
        whole_from=whole_from,
    )


def _last_place(distinct: FloatArray) -> float:
    """The last decimal place in use, or 0 if the values use all of a float's precision."""
    largest = np.abs(distinct).max()
    for decimals in range(_EXACT_DECIMALS + 1):
        scale = 10.0**decimals
        if largest * scale >= 1e13:
            break
        if (np.rint(distinct * scale) / scale == distinct).all():
            return float(f"1e-{decimals}")
    return 0


def _coarsest(counts: IntArray, units: float) -> tuple[float, float]:
    """A common divisor of the values or of their differences, unless it may be chance."""
    for origin, trials in ((counts[0], len(counts) - 1), (0, np.count_nonzero(counts))):
        divisor = int(np.gcd.reduce(counts - origin))
        # Any few values are evenly spaced from the first, given a large enough step.
        if origin and origin % max(divisor, 1) and trials < 5:
            continue
        coarser = divisor > units and divisor % units == 0
        likely = coarser and trials > 1 and trials * math.log(divisor / units) >= _EVIDENCE
        if likely and (origin % divisor or _is_borne_out(counts, divisor)):
            return float(divisor), float(origin % divisor)
    return units, 0.0


def _is_borne_out(counts: IntArray, divisor: int) -> bool:
    """False for an odd step such as 8, when all but a value or two are just rounder than it."""
    digits = str(divisor).rstrip("0")
    place = divisor // int(digits) * 10
    telling = int(np.count_nonzero(counts % place))
    return 100 % int(digits) == 0 or telling * math.log(int(digits)) >= _EVIDENCE / 2


def _step_words(real: Features, name: str, size: float, decimals: int, start: float | None) -> str:
    if name in real.dates or start is not None:
        words = f"moves in steps of {duration(size) if name in real.dates else number(size)}"
        return words if start is None else f"{words} from {shown(real, name, start)}"
    if size == 1:
        return "is a whole number"
    if decimals and math.isclose(size, 10.0**-decimals):
        return f"has at most {decimals} decimal{'s' * (decimals > 1)}"
    return f"is a multiple of {number(size)}"


def may_be_listed(seen: FloatArray, rows: int) -> bool:
    """Whether a sample's distinct values are few enough to count them over all rows."""
    return len(seen) <= min(_MOST_LISTED, max(_FEW, rows // 2))


def find_values(
    real: Features, name: str, distinct: FloatArray, counts: IntArray, step: Step | None
) -> Values | None:
    """The column's few values, if so many rows repeat them that no others are to be expected."""
    filled = len(distinct) / (round(np.ptp(distinct) / step.step) + 1) if step else 0
    # The share of values seen once estimates the chance of an unseen one (Good and Turing).
    once = np.count_nonzero(counts == 1)
    rest = counts.sum() - counts.max()
    if len(distinct) <= _FEW:
        repeated = rest >= 3 * (len(distinct) - 1) or (len(distinct) == 2 and counts.sum() >= 20)
        few = filled < 1 and repeated and once <= max(1, rest / 15)
        if step and len(distinct) > 2 and counts.sum() < 200:
            # Among few rows, a gap means something only between values that are common.
            missing = np.minimum(np.rint(np.diff(distinct) / step.step) - 1, 3)
            few &= missing @ np.minimum(counts[1:], counts[:-1]) >= 6
    else:
        few = filled < 0.25 and rest >= 8 * len(distinct) and once <= rest / 100
    if not few or len(distinct) > _MOST_LISTED:
        return None
    if len(distinct) <= 8:
        words = "one of " + listed((shown(real, name, value) for value in distinct), most=8)
    else:
        words = f"one of the {len(distinct):,} values that the real rows have"
    return Values(columns=(name,), text=f"{quoted(name)} is {words}.", values=distinct)


def find_calendar(sample: Sample, name: str) -> Values | None:
    """Dates that keep to the start or end of a month, or to the working week."""
    low, high = sample.ranges[name]
    seen = np.unique(sample.ordered[name])
    if (seen % DAY).any() or high - low > 200_000 * DAY:
        return None
    days = np.arange(round(low / DAY), round(high / DAY) + 1).astype("datetime64[D]")
    morrows = days + np.timedelta64(1, "D")
    for words, allowed, share in (
        ("the first day of a month", days == days.astype("datetime64[M]"), 1 / 30),
        ("the last day of a month", morrows == morrows.astype("datetime64[M]"), 1 / 30),
        ("a day from Monday to Friday", np.is_busday(days), 5 / 7),
    ):
        values = days[allowed].astype(np.float64) * DAY
        if len(seen) * -math.log(share) >= _EVIDENCE and np.isin(seen, values).all():
            column = sample.real.numbers[name]
            if np.isin(column[~np.isnan(column)], values).all():
                return Values(columns=(name,), text=f"{quoted(name)} is {words}.", values=values)
    return None
