"""Find what holds in the real rows, and make new rows obey it."""

from .columns import Range
from .find import find_rules
from .rule import Parents, Rule
from .rulebook import Rulebook
from .sample import fingerprints

__all__ = ["Parents", "Range", "Rule", "Rulebook", "find_rules", "fingerprints"]
