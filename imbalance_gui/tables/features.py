"""The part of a table that methods, rules and models see: plain arrays, no cell text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Self

from imbalance_gui.api import FloatArray, IntArray

EPOCH = datetime(1970, 1, 1)


def as_datetime(seconds: float) -> datetime:
    """The moment that a date column's value stands for."""
    return EPOCH + timedelta(seconds=seconds)


@dataclass(frozen=True, kw_only=True, eq=False)
class Features:
    """The number, date and category columns of the rows that take part, with their classes."""

    labels: IntArray
    classes: tuple[str, ...]
    numbers: Mapping[str, FloatArray] = field(default_factory=dict)
    """Number and date columns in their own units, NaN where blank. Dates are seconds from 1970."""
    categories: Mapping[str, IntArray] = field(default_factory=dict)
    """Positions in `levels`, −1 where blank."""
    carried: Mapping[str, IntArray] = field(default_factory=dict)
    """Likewise, for carried columns whose values repeat. Only the rules look at them."""
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    dates: frozenset[str] = frozenset()
    steps: Mapping[str, float] = field(default_factory=dict)
    """The smallest difference that a column's spelling can show; absent or 0 at full precision."""

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: IntArray) -> Self:
        return replace(
            self,
            labels=self.labels[rows],
            numbers={name: values[rows] for name, values in self.numbers.items()},
            categories={name: codes[rows] for name, codes in self.categories.items()},
            carried={name: codes[rows] for name, codes in self.carried.items()},
        )
