"""What every rule has, and what it may know about a new row."""

from collections.abc import Callable
from dataclasses import dataclass

from imbalance_gui.api import IntArray


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    key: str
    columns: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Parents:
    parent: IntArray
    source: IntArray
    partner: IntArray
    donors: Callable[[str], IntArray]
