"""What a method returns: which rows stay, and how each new row derives from real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from .arrays import FloatArray, IntArray


@dataclass(frozen=True)
class Copies:
    """Verbatim copies of real rows."""

    rows: IntArray


@dataclass(frozen=True)
class Blends:
    """Rows at source + step × (partner − source), in the source's class. A step may be negative."""

    source: IntArray
    partner: IntArray
    step: FloatArray
    donors: IntArray | None = None
    """For each new row and category column, the row that gives it, if not the nearer parent."""


@dataclass(frozen=True)
class Jitters:
    """Real rows plus normal noise, which is drawn only for the cells that are looked at."""

    source: IntArray
    deviations: FloatArray
    """The noise's standard deviation in each numeric column, in the units of `points`."""
    seed: int


@dataclass(frozen=True)
class Points:
    """Rows at any place in `points`. Categories come from `source`, or the nearest real row."""

    values: FloatArray
    """A line per new row. With `source`, the numeric columns alone are enough."""
    labels: IntArray
    source: IntArray | None = None


NewRows = Copies | Blends | Jitters | Points


@dataclass(frozen=True)
class Tag:
    """Real rows to mark in the plot, with the words for its legend."""

    name: str
    rows: IntArray


@dataclass(frozen=True, kw_only=True)
class Plan:
    keep: IntArray | None = None
    """The real rows that stay, each once. None keeps them all."""
    new: Sequence[NewRows] = ()
    tags: Sequence[Tag] = ()
