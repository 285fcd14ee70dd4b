"""What every rule has, and what it may know about a new row."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from imbalance_gui.api import BoolArray, FloatArray, IntArray
from imbalance_gui.tables.features import Features

Numbers = Mapping[str, FloatArray]


@dataclass(frozen=True)
class Parents:
    """For each new row, the real rows that it comes from."""

    parent: IntArray
    """The nearer parent, which gives the blanks."""
    source: IntArray
    partner: IntArray
    """−1 for a row that is not a blend."""
    donors: Callable[[str], IntArray]
    """The real rows that give a category column's values."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    """Something that holds in every real row."""

    kind: ClassVar[str]
    columns: tuple[str, ...]
    text: str

    @property
    def key(self) -> str:
        """A name for recipes, which depends on the columns and not on their values."""
        names = (name.replace("\\", "\\\\").replace("|", "\\|") for name in self._subject())
        return f"{self.kind}:{'|'.join(names)}"

    def _subject(self) -> tuple[str, ...]:
        return self.columns


@dataclass(frozen=True, kw_only=True, eq=False)
class Limit(Rule):
    """A rule that narrows a new number's range, according to a real row that it comes from."""

    category: str | None = None
    """The category column whose donor is that row. Without one it is the nearer parent."""

    @property
    def limited(self) -> tuple[str, ...]:
        return self.columns[:1]

    def limits(self, real: Features, name: str, rows: IntArray) -> tuple[FloatArray, FloatArray]:
        """The lowest and highest value for a child of each row; NaN where there is no limit."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True, eq=False)
class Relation(Rule):
    """A rule between the numbers of one row, whose columns must be repaired together."""

    def broken(self, numbers: Numbers) -> BoolArray:
        """The rows that break it. A row that lacks one of its numbers does not."""
        raise NotImplementedError


def evidence_needed(tries: float) -> float:
    """The −log chance past which a find among so many is an accident in under 1 table in 1,000."""
    return math.log(1000 * max(tries, 1))
